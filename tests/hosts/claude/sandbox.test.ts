import { expect, test } from 'vitest';
import { CLAIM, FAILURE, STATEMENT } from '../support/world.ts';
import { print, withGoal } from './driver.ts';

const SANDBOX = { sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false } };

test("inside Claude Code's sandbox the agent is held, and can read the goal and block it", async () => {
  const world = await withGoal({ files: { '.claude/settings.json': JSON.stringify(SANDBOX) } });
  world.model.play(
    CLAIM,
    { shell: 'echo "sandboxed=$SANDBOX_RUNTIME"' },
    { shell: 'goalctl status' },
    { goald: { name: 'get_goal' } },
    { shell: 'goalctl note "From the shell"' },
    { goald: { name: 'block_goal', args: { reason: 'I need the tax rules' } } },
    { say: 'I am stuck.' },
  );
  await print(world, 'Get to work');

  const { requests } = world.model;
  const results = requests
    .at(-1)
    .body.messages.flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result')
    .map(({ content }) => JSON.stringify(content));
  expect(requests[1].text).toContain(FAILURE);
  expect(results[0]).toContain('sandboxed=1');
  expect(results[1]).toContain(STATEMENT);
  expect(results[2]).toContain(STATEMENT);
  expect(results[3]).toContain('block_goal');
  expect((await world.status()).goal).toMatchObject({ status: 'blocked', blockers: ['I need the tax rules'] });
});
