import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claude, print } from '../claude/driver.ts';
import { addHost, CLAIM, CONSTRAINT, FAILURE, FIX, openWorld, STATEMENT, type World } from '../support/world.ts';
import { CODEX, codex, configure, exec, openCodex, trustHooks, withGoal } from './driver.ts';

async function failures(world: World, cwd?: string): Promise<string> {
  const env = { PATH: `${world.env.PATH}:${dirname(CODEX)}` };
  const { checks } = (await world.exec(['goalctl', 'doctor', '--json'], { cwd, env })).json;
  return JSON.stringify(checks.filter(({ subject, state }: any) => subject.startsWith('Codex') && state !== 'ok'));
}

describe('the two trust steps', () => {
  test('doctor passes exactly when Codex runs the hooks', async () => {
    const world = await openCodex({ init: false });
    configure(world, { trusted: false });
    await world.goalctl('init', '--host', 'codex');
    await world.setGoal('--max-stops', '1');
    expect(await failures(world)).toContain('does not trust this folder');

    configure(world);
    expect(await failures(world)).toContain("skips 9 of goald's hooks");
    await exec(world, 'Get to work');
    expect(world.model.requests).toHaveLength(1);

    await trustHooks(world);
    expect(await failures(world)).toBe('[]');
    await exec(world, 'Get to work');
    expect(world.model.requests).toHaveLength(3);
  });

  test('doctor says that a linked worktree needs the main checkout connected', async () => {
    const world = await openCodex({ init: false });
    const cwd = `${world.base}/linked`;
    world.git('worktree', 'add', '-q', cwd);
    await world.exec(['goalctl', 'init', '--host', 'codex'], { cwd });
    expect(await failures(world, cwd)).toContain("main checkout's hooks");

    await world.goalctl('init', '--host', 'codex');
    await trustHooks(world);
    expect(await failures(world, cwd)).toBe('[]');
  });
});

describe('codex exec', () => {
  test('from a subfolder, the sandboxed shell is sent to the MCP tools, and Codex takes every answer', async () => {
    const world = await withGoal({ files: { 'src/index.js': '\n' } });
    world.model.play(
      { shell: 'goalctl note "From the shell"' },
      { goald: { name: 'update_progress', args: { note: 'From the tool' } } },
      { write: { path: '../.codex/hooks.json', content: '{}' } },
      { goald: { name: 'check_goal' } },
      // While this runs, the sandbox keeps an empty .git in the subfolder.
      { tool: { name: 'exec_command', args: { cmd: 'sleep 100', yield_time_ms: 250 } } },
      CLAIM,
      { write: { ...FIX.write, path: '../total.js' } },
      CLAIM,
    );
    const { err } = await exec(world, 'Get to work', [], { cwd: `${world.root}/src` });

    const texts = world.model.requests.map(({ text }) => text);
    expect(texts[1]).toContain('A sandbox keeps this shell');
    expect(texts[3]).toContain('goald refused this');
    expect(texts[4]).toContain(FAILURE);
    expect(err).not.toMatch(/hook: \w+ Failed/);
    expect(JSON.stringify(world.history())).toContain('From the tool');
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('the longest briefing reaches the model whole', async () => {
    const lines = Array.from({ length: 300 }, (_, index) => `Rule ${index} is that sums stay exact.`);
    const world = await withGoal({ files: { 'brief.txt': lines.join('\n') } }, '--brief', 'brief.txt');
    world.model.play(FIX, CLAIM);
    await exec(world, 'Get to work');

    const [{ text }] = world.model.requests;
    expect(text).toContain('block_goal');
    expect(text).not.toMatch(/tokens truncated|Full hook output/);
  });

  test("Codex's own goal cannot be completed while ours is unmet", async () => {
    const world = await withGoal();
    const complete = { tool: { name: 'goals.update_goal', args: { status: 'complete' } } };
    const create = { tool: { name: 'goals.create_goal', args: { objective: 'Fix the totals' } } };
    world.model.play(create, complete, { tool: { name: 'goals.get_goal' } }, FIX, CLAIM);
    await exec(world, 'Get to work');

    expect(world.model.requests[2].text).toContain("goald's goal is not proven yet");
    expect(world.model.requests[3].body.input.at(-1).output).toContain('"status":"active"');
  });

  test('a request that is retried calls nobody, and one that ends the turn calls the user', async () => {
    const world = await withGoal();
    let meanwhile: any;
    world.model.play({ error: { status: 500, message: 'Busy' } }, async () => {
      meanwhile = await world.status();
      return { error: { status: 400, message: 'No such model' } };
    });
    await exec(world, 'Get to work');

    expect(meanwhile.alarm).toBeNull();
    expect((await world.status()).alarm.reason).toMatch(/API error.*No such model/);
  });

  test('$goal costs no model call unless it starts work, and a subagent cannot give it', async () => {
    const world = await openCodex();
    await exec(world, `$goal set ${STATEMENT} --check "npm test"`);
    expect(world.model.requests).toHaveLength(0);

    const spawn = { tool: { name: 'multi_agent_v1.spawn_agent', args: { message: '$goal abandon' } } };
    world.model.play(spawn, CLAIM, FIX, CLAIM);
    await exec(world, '$goal start');
    expect(world.model.requests[0].text).toContain('Start on the goal');
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('with approvals bypassed, a proposal is still only a draft', async () => {
    const world = await openCodex();
    const args = { statement: 'Tidy up', criteria: [{ description: 'Tidy', verify_command: 'touch ran' }] };
    world.model.play({ goald: { name: 'propose_goal', args } });
    await exec(world, 'Get to work', ['--dangerously-bypass-approvals-and-sandbox']);

    expect(await world.status()).toMatchObject({ goal: null, draft: { statement: 'Tidy up' } });
  });
});

test('a goal begun in Claude Code is finished in Codex, with what was tried and spent', async () => {
  const first = await openWorld(claude);
  first.model.play(CLAIM, {
    shell: 'goalctl task add "Correct the sum" && goalctl task start t1 && goalctl task fail t1 "Rounding was not it"',
  });
  first.model.forever({ error: { status: 400, message: 'Out of credit' } });
  await print(first, `/goal set ${STATEMENT} --check "npm test" --constraint "${CONSTRAINT}" --start`);
  const { goal } = await first.status();
  expect(goal).toMatchObject({ status: 'active', usage: { stops: 1 } });

  const second = await addHost(first, codex);
  second.model.play(CLAIM, FIX, CLAIM);
  await exec(second, 'Carry on');

  for (const known of [STATEMENT, CONSTRAINT, 'Rounding was not it']) {
    expect(second.model.requests[0].text).toContain(known);
  }
  expect((await second.status()).goal).toMatchObject({ id: goal.id, ending: { how: 'proven' }, usage: { stops: 2 } });
});
