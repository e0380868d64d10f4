import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { openProject } from '../../support/project.ts';
import { eventually, isAlive, SAMPLE } from '../../support/scratch.ts';

const LOCKING = `#!/bin/sh\nmkdir lock || exit 9\ntrap 'rmdir lock' EXIT\n${GATE}\n`;
const FILES = { ...GATE_FILES, ...SAMPLE, '.gitignore': 'lock\n', 'locking.sh': LOCKING };

/** A goal on a check that the test steers. Its first run is under way. */
async function started(command: string, config = {}) {
  const project = await openProject({ files: FILES, config });
  const gate = await openGate(project);
  await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'gate', verify_command: command }] });
  return { project, gate, first: await gate.started() };
}

async function working(command: string, config = {}) {
  const { project, gate, first } = await started(command, config);
  first.finish(1);
  await project.until(({ evaluating }) => !evaluating);
  return { project, gate, agent: await project.worker() };
}

/** Whether the promise is still open once the daemon has answered a later request. */
async function isPending(project: any, promise: Promise<unknown>) {
  let isOpen = true;
  void promise.then(() => (isOpen = false));
  await project.status();
  await project.settle();
  return isOpen;
}

/** Announces a tool call, and resolves with its answer to come, once the daemon has the request. */
async function announce(project: any, agent: any, tool_name: string, tool_input: object) {
  const arrived = project.arrival();
  const answer = agent.hook('PreToolUse', { tool_name, tool_input, tool_use_id: 'call' });
  await arrived;
  await project.settle();
  return { answer };
}

describe('a command that is not known to be safe to interrupt', () => {
  test('does not run ahead while an agent is at work, and runs at its Stop', async () => {
    const { project, gate, agent } = await working('./locking.sh');
    await agent.edit({ 'app.txt': 'fixed' });
    await project.pass(1_000);
    expect(gate.runs).toBe(1);
    const stop = agent.stop();
    (await gate.started()).finish(0);
    expect((await stop).hold).toBeUndefined();
  });

  test('runs ahead with nobody at work, and an action then waits for it and does not cancel it', async () => {
    const { project, gate, agent } = await working('./locking.sh');
    await agent.hook('PostToolUseFailure', { is_interrupt: true });
    project.write({ 'app.txt': 'other' });
    project.scheduleAhead();
    await project.clock.advance(1_000);
    const run = await gate.started();
    const { answer } = await announce(project, agent, 'Bash', { command: 'npm run build' });
    expect(await isPending(project, answer)).toBe(true);
    expect(isAlive(run.pid)).toBe(true);
    run.finish(1);
    expect((await answer).denied).toBeUndefined();
    expect(existsSync(`${project.root}/lock`)).toBe(false);
  });

  test('is not cancelled in the first round either: an edit that has waited too long is sent back', async () => {
    const { project, first } = await started('./locking.sh');
    const agent = await project.worker();
    const { answer } = await announce(project, agent, 'Write', { file_path: `${project.root}/app.txt` });
    await project.clock.advance(21_000);
    expect(await isPending(project, answer)).toBe(true);
    await project.clock.advance(30_000);
    expect((await answer).denied).toMatch(/running «.\/locking.sh».*same call again/);
    expect(isAlive(first.pid)).toBe(true);
  });

  test('gets to clean up when the user pauses the goal', async () => {
    const { project, first } = await started('./locking.sh');
    await project.ctl('pause');
    await first.ended;
    await project.until(({ evaluating }) => !evaluating);
    expect(existsSync(`${project.root}/lock`)).toBe(false);
  });

  test('runAhead: false treats every command so', async () => {
    const project = await openProject({ config: { runAhead: false } });
    await project.set();
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed' });
    await project.pass(1_000);
    expect(project.runs()).toBe(1);
  });
});

describe("no check overlaps the agent's own tests", () => {
  test('a command waits for the first round, and a read does not', async () => {
    const { project, first } = await started(GATE, { runAhead: true });
    const agent = await project.worker();
    await agent.shell('cat app.txt');
    const { answer } = await announce(project, agent, 'Bash', { command: GATE });
    expect(await isPending(project, answer)).toBe(true);
    first.finish(1);
    await answer;
    expect((await project.goal()).start).toBe('red');
  });

  test('a cancelled run has ended before the command starts', async () => {
    const { project, gate, agent } = await working(GATE, { runAhead: true });
    await agent.edit({ 'app.txt': 'other' });
    await project.clock.advance(1_000);
    const run = await gate.started();
    let wasAlive: boolean | undefined;
    await agent.shell('npm test', () => (wasAlive = isAlive(run.pid)));
    expect(wasAlive).toBe(false);
  });

  async function inBackground(line: string, args: string[]) {
    const { project, gate, agent } = await working(GATE, { runAhead: true });
    await agent.shell(line, async () => {
      const child = spawn('node', args, { cwd: project.root, env: project.env, stdio: 'ignore' });
      onTestFinished(() => void child.kill('SIGKILL'));
      await once(child, 'spawn');
    });
    return { project, gate, agent, own: await gate.started() };
  }

  test.each([
    [`${GATE} > out.log 2>&1 &`, ['gate.cjs']],
    ['vitest run &', ['gate.cjs', '/lib/vitest.mjs', '--color', 'run']],
    ['vitest run &', ['--title=vitest', 'gate.cjs']],
  ])('a Stop waits for its %s in the background, which shows as %s', async (line, args) => {
    const { project, gate, agent, own } = await inBackground(line, args);
    const stop = agent.stop();
    await project.until(({ evaluating }) => evaluating);
    await project.status();
    expect(gate.runs).toBe(2);
    own.finish(0);
    const run = await gate.started();
    expect(isAlive(own.pid)).toBe(false);
    run.finish(1);
    expect((await stop).hold).toContain('c1 failed');
  });

  test("that wait ends at the check's timeout", async () => {
    const { project, gate, agent, own } = await inBackground(`${GATE} &`, ['gate.cjs']);
    await project.clock.advance(1_000);
    await project.until(({ evaluating }) => evaluating);
    await eventually(() => project.clock.advance(4 * 60_000).then(() => gate.runs > 2));
    expect(isAlive(own.pid)).toBe(true);
    await agent.end();
  });

  test.each([
    ['a watcher', `${GATE} --watch &`, ['gate.cjs', '--watch']],
    ['a watcher with a short flag', 'mocha -w &', ['gate.cjs', 'mocha', '-w']],
    ['a server', 'npm run dev &', ['./gate.cjs', '--serve']],
  ])('%s delays nothing', async (_kind, line, args) => {
    const { gate, agent, own } = await inBackground(line, args);
    const stop = agent.stop();
    (await gate.started()).finish(1);
    expect((await stop).hold).toContain('c1 failed');
    expect(isAlive(own.pid)).toBe(true);
  });
});

test('one save by a person during a run does not stop the command from running ahead', async () => {
  const { project, gate, agent } = await working(GATE, { runAhead: true });
  const checked = project.rpc('goal.evaluate', { wait_ms: 1e6 });
  const disturbed = await gate.started();
  project.write({ 'app.txt': 'saved by hand' });
  disturbed.finish(1);
  (await gate.started()).finish(1);
  await checked;
  await agent.edit({ 'app.txt': 'fixed' });
  await project.clock.advance(1_000);
  (await gate.started()).finish(0);
  await project.until(({ goal }) => goal.criteria[0].status === 'met');
});
