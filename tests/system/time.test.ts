import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { usageOf } from '../../shared/goal/queries.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject } from '../support/project.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

async function withBudget(...flags: string[]) {
  const project = await openProject();
  await project.set('x', '--check', './check.sh', ...flags);
  const minutes = async () => {
    const { goal } = (await project.ctl('status', '--json')).json;
    return Math.round(usageOf(goal, project.clock.now()).time_ms / MINUTE);
  };
  const calls = () => project.history().flatMap(({ action, note }) => (action === 'stalled' ? note : []));
  return { project, minutes, calls };
}

describe('time counts only', () => {
  test('while the goal is active and an agent is alive', async () => {
    const { project, minutes } = await withBudget('--max-time', '5m');
    await project.pass(6 * MINUTE);
    const first = await project.worker();
    await project.pass(2 * MINUTE);
    await project.ctl('pause');
    await project.pass(6 * MINUTE);
    await project.ctl('resume');
    await first.end();
    await project.pass(6 * MINUTE);
    expect(await minutes()).toBe(2);

    const second = await project.worker('second');
    expect((await second.stop()).hold).toContain('2m/5m');
    await second.stop({ permission_mode: 'plan' });
    await project.pass(3 * MINUTE + 2_000);
    expect((await project.goal()).blockers).toEqual(['The time budget of 5m is spent']);
  });

  test('until a host with no pid was last heard, once it is taken for gone', async () => {
    const { project, minutes } = await withBudget();
    const agent = await project.worker();
    await project.pass(2 * MINUTE);
    await agent.shell('ls');
    await project.pass(35 * MINUTE);
    expect(await minutes()).toBe(2);
  });

  test('with no agent for as long as a snooze lasts', async () => {
    const { project, minutes } = await withBudget();
    const agent = await project.worker();
    await agent.ctl('snooze', '4m', 'CI is running');
    await agent.stop();
    await agent.end();
    await project.pass(9 * MINUTE);
    expect(await minutes()).toBe(4);
  });

  test('while the daemon is up', async () => {
    const { project, minutes } = await withBudget('--max-time', '5m');
    const agent = await project.worker();
    await project.pass(2 * MINUTE);
    await project.stopDaemon();
    await project.clock.advance(20 * MINUTE);
    expect(await minutes()).toBe(2);
    await project.restart();
    await project.restart();
    await project.pass(MINUTE);
    expect((await agent.stop()).hold).toContain('3m/5m');
  });

  test.each(['jump', 'sleep'] as const)('while the machine is awake (a %s of the clock)', async (how) => {
    const { project, minutes, calls } = await withBudget('--max-time', '5m');
    const agent = await project.worker();
    await project.pass(2 * MINUTE);
    project.clock[how](8 * HOUR);
    await project.pass(MINUTE);
    project.clock[how](8 * HOUR);
    expect((await agent.stop()).hold).toBeDefined();
    expect([await minutes(), calls()]).toEqual([3, []]);
  });
});

test('a check that the machine slept through has not timed out', async () => {
  const project = await openProject({ files: GATE_FILES });
  const gate = await openGate(project);
  await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'x', verify_command: GATE }] });
  const run = await gate.started();
  project.clock.sleep(8 * HOUR);
  await project.clock.advance(4_000);
  run.finish(1);
  const { goal } = await project.until(({ evaluating }) => !evaluating);
  expect(goal.criteria[0].result).toMatchObject({ kind: 'unmet', exit_code: 1 });
});

describe('a turn that does not wrap up calls the user once', () => {
  test.each([
    ['at half as much again', '4m', 5, 2],
    ['or ten minutes past a long budget', '40m', 49, 2],
  ])('%s', async (_name, budget, quiet, more) => {
    const { project, calls } = await withBudget('--max-time', budget);
    const agent = await project.worker();
    const work = async (minutes: number) => {
      for (let left = minutes; left > 0; left--) await agent.useTool('Read', {}, () => project.pass(MINUTE));
    };
    await work(quiet);
    expect(calls()).toEqual([]);
    await work(more + 2);
    expect(calls()).toEqual([expect.stringContaining('runs on far past it')]);
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });
    await agent.stop();
    expect((await project.status()).alarms).toMatchObject([{ kind: 'blocked' }]);
  });

  test('far past its tokens', async () => {
    const { project, calls } = await withBudget('--max-tokens', '1000');
    const agent = await project.worker();
    for (const [id, count] of [
      [1, 0],
      [2, 1],
    ]) {
      const message = { id: `m${id}`, usage: { output_tokens: 1_100 } };
      appendFileSync(agent.transcript, `${JSON.stringify({ type: 'assistant', message })}\n`);
      await project.pass(4_000);
      await project.pass(2_000);
      expect(calls()).toHaveLength(count);
    }
  });
});
