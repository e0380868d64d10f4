import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { PROGRAMS, SAMPLE, writeFiles } from '../support/scratch.ts';

const PRE_APPROVED = { permissions: { allow: ['Bash(goalctl check *)'] } };

/** A project as `init` leaves it, with goalctl on the PATH. */
async function connected(files = {}, more = {}) {
  const settings = { '.claude/settings.local.json': JSON.stringify(PRE_APPROVED) };
  const project = await openProject({ files: { ...SAMPLE, ...GATE_FILES, ...settings, ...files }, ...more });
  symlinkSync(`${PROGRAMS}/goalctl.cjs`, `${project.home}/bin/goalctl`);
  return project;
}

/** The agent's Bash call, up to the moment at which its shell would start. */
async function announce(agent: ReturnType<Project['session']>, command: string, input = {}, payload = {}) {
  const call = { tool_name: 'Bash', tool_use_id: String(Math.random()), tool_input: { command, ...input } };
  const { output } = await agent.hook('PreToolUse', { ...call, ...payload });
  return {
    output,
    line: output.hookSpecificOutput?.updatedInput?.command,
    end: () => agent.hook('PostToolBatch', { tool_calls: [call] }),
  };
}

/** A goal on the gate, whose first round has failed, and its worker. */
async function atTheGate() {
  const project = await connected({}, { config: { runAhead: true } });
  const gate = await openGate(project);
  const setting = project.set('Fix the app', '--check', GATE);
  (await gate.started()).finish(1);
  await setting;
  const agent = await project.worker('worker', process.pid);
  const follow = (more = {}) =>
    goalctl(project, ['check', '--only', GATE], { env: { CLAUDE_CODE_SESSION_ID: agent.id }, ...more });
  return { project, gate, agent, follow };
}

describe("the agent's own run of a check", () => {
  test("is goald's run: the same streams and exit code, and the Stop runs nothing", async () => {
    const project = await connected({
      'check.sh': `${SAMPLE['check.sh'].replace('exit 1', 'echo oh >&2; exit 3')}echo ok`,
    });
    await project.set();
    const agent = await project.worker('worker', process.pid);
    await agent.edit({ 'app.txt': 'worse\n' });
    const first = await announce(agent, './check.sh 2>&1 | tail -5', { timeout: 9_000 });
    expect(first.output).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        updatedInput: { command: 'goalctl check --only ./check.sh 2>&1 | tail -5', timeout: 9_000 },
      },
    });
    const run = () => agent.ctl('check', '--only', './check.sh');
    expect(await run()).toEqual({ code: 3, out: 'FAIL: app.txt says worse\n', err: 'oh\n' });
    await first.end();

    await agent.edit({ 'app.txt': 'fixed\n' });
    const second = await announce(agent, './check.sh');
    expect(await run()).toEqual({ code: 0, out: 'ok\n', err: '' });
    await second.end();
    expect((await agent.stop()).hold).toBeUndefined();
    expect([(await project.goal()).status, project.runs()]).toEqual(['achieved', 3]);
  });

  test('joins a run ahead that is under way, but not one that has ended', async () => {
    const { project, gate, agent, follow } = await atTheGate();
    await agent.edit({ 'app.txt': 'better\n' });
    await project.clock.advance(300);
    const ahead = await gate.started();
    const call = await announce(agent, GATE);
    const joined = follow({ onOutput: () => ahead.finish(2, 'last\n') });
    ahead.print('first\n');
    expect(await joined).toEqual({ code: 2, out: 'first\nlast\n', err: '' });
    await call.end();
    await project.aheadIdle();
    expect(gate.runs).toBe(2);

    const again = follow();
    (await gate.started()).finish(4, 'anew\n');
    expect(await again).toMatchObject({ code: 4, out: 'anew\n' });
  });

  test('joins no run that began before a change, even one that no hook reported', async () => {
    const { project, gate, agent, follow } = await atTheGate();
    await agent.edit({ 'app.txt': 'better\n' });
    await project.clock.advance(300);
    const stale = await gate.started();
    stale.print('stale\n');
    project.write({ 'app.txt': "a person's save\n" });
    await announce(agent, GATE);
    const following = follow();
    await stale.ended;
    (await gate.started()).finish(1, 'current\n');
    expect(await following).toMatchObject({ code: 1, out: 'current\n' });
  });

  test("outlasts another session's command, and ends when the agent ends its own", async () => {
    const { project, gate, follow } = await atTheGate();
    const stop = new AbortController();
    const following = follow({ signal: stop.signal });
    const run = await gate.started();
    await project.session('other').shell('make docs');
    const nextPoll = project.requested('check.follow').then(project.arrival);
    run.print('still here\n');
    await nextPoll;
    stop.abort();
    expect((await following).out).toBe('still here\n');
    await run.ended;
  });

  test('that never reaches goald runs the check itself, counts as a command, and is the last one rewritten', async () => {
    const project = await connected();
    await project.set();
    const agent = await project.worker('worker', process.pid);
    await agent.edit({ 'app.txt': 'fixed\n' });
    await agent.ctl('check');
    const call = await announce(agent, './check.sh');
    expect(call.line).toBeDefined();
    mkdirSync(`${project.base}/elsewhere`, { mode: 0o700 });
    const env = { GOALD_RUNTIME_DIR: `${project.base}/elsewhere` };
    const only = (command: string) => project.run('goalctl', ['check', '--only', command], { env });
    expect(await only('./check.sh')).toEqual({ code: 0, out: '', err: '' });
    expect(await only('./check.sh && touch made')).toMatchObject({ code: 2, err: expect.stringContaining('not run') });
    await call.end();
    expect(project.runs()).toBe(3);
    await agent.stop();
    expect(project.runs()).toBe(4);

    await project.set('Break it', '--check', './check.sh', '--manual', 'It is broken');
    await agent.prompt();
    expect((await announce(agent, './check.sh')).line).toBeUndefined();
  });

  test('is left alone where rewriting could get round a rule, raise a question, or wait for ever', async () => {
    const project = await connected();
    await project.set();
    const agent = await project.worker('worker', process.pid);
    async function lineFor(input = {}, payload = {}, session = agent) {
      const call = await announce(session, './check.sh', input, payload);
      if (call.line) await session.ctl('check', '--only', './check.sh');
      await call.end();
      return call.line;
    }
    for (const settings of [
      { permissions: { deny: ['Bash(./check.sh)'] } },
      { permissions: { ask: ['Bash(goalctl:*)'] } },
      { sandbox: { enabled: true } },
      'not JSON',
    ]) {
      writeFiles(project.home, { '.claude/settings.json': JSON.stringify(settings).replace('"not', '') });
      expect(await lineFor(), JSON.stringify(settings)).toBeUndefined();
    }
    writeFiles(project.home, { '.claude/settings.json': '{"permissions": {"deny": ["Bash(rm *)"]}}' });
    expect(await lineFor({ run_in_background: true })).toBeUndefined();
    expect(await lineFor({}, { agent_id: 'helper' })).toBeUndefined();
    expect(await lineFor({}, {}, project.session('observer', process.ppid))).toBeUndefined();
    const sameBatch = await announce(agent, './check.sh --fast');
    expect(await lineFor()).toBeUndefined();
    await sameBatch.end();
    expect(await lineFor()).toBeDefined();
    project.write({ '.claude/settings.local.json': '{}' });
    expect(await lineFor()).toBeUndefined();
  });
});
