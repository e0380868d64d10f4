import { describe, expect, test } from 'vitest';
import type { Turn } from '../support/model.ts';
import { CLAIM, FAILURE, STATEMENT } from '../support/world.ts';
import { print, withGoal } from './driver.ts';

const WORKTREE = '.claude/worktrees/side';
const FIX_HERE: Turn = {
  shell: "echo 'exports.total = (a, b) => a + b;' > total.js && git -c user.name=a -c user.email=a@b commit -qam fix",
};
const BRING_BACK: Turn[] = [
  { tool: { name: 'ExitWorktree', args: { action: 'keep' } } },
  { shell: 'git merge -q worktree-side' },
];

describe.each<[string, Turn[], string[]]>([
  ['EnterWorktree', [{ tool: { name: 'EnterWorktree', args: { name: 'side' } } }], []],
  ['claude --worktree', [], ['--worktree', 'side']],
])('a fix in a worktree, after %s', (_name, enter, flags) => {
  test('holds the agent, which is told where the goal is checked, until it brings the fix there', async () => {
    const world = await withGoal();
    const seen: string[] = [];
    const noting =
      (turn: Turn) =>
      ({ body }) => {
        seen.push(JSON.stringify(body.messages.slice(-2)));
        return turn;
      };
    const look = [{ goald: { name: 'check_goal' } }, noting({ shell: 'goalctl status' }), noting(CLAIM)];
    world.model.play(...enter, FIX_HERE, ...look, noting(BRING_BACK[0]), BRING_BACK[1], CLAIM);
    const { code, out, err } = await print(world, 'Work on the goal', flags);
    expect(code, out + err).toBe(0);
    const [byTool, byShell, hold] = seen;
    expect(byTool).toContain(FAILURE);
    expect(byShell).toContain('npm test');
    expect(hold).toContain(`checks the goal in ${world.root} only`);
    expect((await world.status()).goal.ending?.how).toBe('proven');
  });

  test('blocks with the cause if it stays there', async () => {
    const world = await withGoal();
    world.model.play(...enter, FIX_HERE, CLAIM, CLAIM, CLAIM, CLAIM);
    const { out } = await print(world, 'Work on the goal', [...flags, '--output-format', 'stream-json', '--verbose']);
    expect(out).toContain(`but the goal is checked in ${world.root}`);
    expect((await world.status()).goal.blockers[0]).toContain(`worked in the git worktree ${world.root}/${WORKTREE}`);
  });
});

test("a goal that is typed after claude --worktree is the worktree's own", async () => {
  const world = await withGoal();
  world.model.play(FIX_HERE, CLAIM);
  await print(world, '/goal Fix the side --check "npm test"', ['--worktree', 'side']);
  const { code, out, err } = await print(world, 'Work on the goal', ['--worktree', 'side']);
  expect(code, out + err).toBe(0);
  const { goal } = (await world.goalctl('-C', WORKTREE, 'status', '--json')).json;
  expect(goal).toMatchObject({ statement: 'Fix the side', ending: { how: 'proven' } });
  expect((await world.status()).goal).toMatchObject({ statement: STATEMENT, status: 'active' });
});
