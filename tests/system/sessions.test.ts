import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { report } from '../../client/connection/session.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

const MINUTE = 60_000;

/** A process that stands for a host. */
function host() {
  const child = spawn('sleep', ['600']);
  onTestFinished(() => void child.kill());
  return { pid: child.pid as number, die: () => Promise.all([once(child, 'exit'), child.kill('SIGKILL')]) };
}

async function working(options = {}, pid?: number) {
  const project = await openProject(options);
  await project.set();
  return { project, agent: await project.worker('worker', pid) };
}

const isHeld = async (session: any) => !!(await session.stop()).hold;

describe('FR-015: whose stop is held', () => {
  test("a second session sees the goal, stops freely and spends none of the worker's strikes", async () => {
    const { project } = await working();
    const other = project.session('other');
    const { context, notice } = await other.start();
    expect(context).toMatch(/Fix the app[\s\S]*Do not work on it/);
    expect(notice).toContain('/goal start');
    expect(await isHeld(other)).toBe(false);
    expect((await project.goal()).usage.stops).toBe(0);
  });

  test('the first open session to act takes a goal from the terminal, and is told it', async () => {
    const project = await openProject();
    await project.set();
    const [first, second] = [project.session('first'), project.session('second')];
    expect(await first.prompt()).toMatchObject({
      context: expect.stringContaining('## Active Goal'),
      notice: expect.stringContaining('/goal leave'),
    });
    expect([await isHeld(second), await isHeld(first)]).toEqual([false, true]);
  });

  test('a session that stood by keeps standing by when the worker ends; a new one takes over', async () => {
    const { project, agent } = await working();
    const other = project.session('other');
    await other.start();
    await agent.end();
    await other.start('resume');
    expect(await isHeld(other)).toBe(false);
    expect((await project.ctl('status')).out).toContain('No session works on it');
    expect(await isHeld(await project.worker('new'))).toBe(true);
  });

  test('/clear keeps each window in its part', async () => {
    const [a, b] = [host(), host()];
    const { project, agent } = await working({}, a.pid);
    const other = await project.worker('other', b.pid);
    await agent.end('clear');
    await other.end('clear');
    const [nextOther, nextWorker] = [project.session('other2', b.pid), project.session('worker2', a.pid)];
    await nextOther.start('clear');
    await nextWorker.start('clear');
    expect([await isHeld(nextOther), await isHeld(nextWorker)]).toEqual([false, true]);
  });

  test("the day after a crash a new session takes it, and the user sees the goal's age and how to leave", async () => {
    const crashed = host();
    const { project } = await working({}, crashed.pid);
    await project.stopDaemon();
    await crashed.die();
    project.clock.jump(24 * 60 * MINUTE);
    await project.restart();
    const next = project.session('next');
    expect((await next.start()).notice).toMatch(/set 1d ago[\s\S]*\/goal leave/);
    expect(await isHeld(next)).toBe(true);
  });

  test('a worker with no pid lapses after half an hour of silence', async () => {
    const { project } = await working();
    await project.pass(32 * MINUTE);
    expect(await isHeld(await project.worker('next'))).toBe(true);
  });

  test('leave frees one session; after the last, only start assigns a worker', async () => {
    const { project, agent } = await working();
    const second = await project.worker('second');
    await second.slash('start');
    await agent.slash('leave');
    expect([await isHeld(agent), await isHeld(second)]).toEqual([false, true]);
    await second.slash('leave');
    const third = await project.worker('third');
    expect(await isHeld(third)).toBe(false);
    expect((await project.ctl('start')).err).toContain('--session');
    await project.ctl('start', '--session', 'third');
    expect(await isHeld(third)).toBe(true);
  });

  test('guard "all" holds every session but those that left', async () => {
    const { project } = await working({ config: { guard: 'all' } });
    const other = project.session('other');
    expect(await isHeld(other)).toBe(true);
    await other.slash('leave');
    expect(await isHeld(other)).toBe(false);
  });

  test("a session's own goal guards it instead of the project's", async () => {
    const { project, agent } = await working();
    const other = await project.worker('other');
    await other.slash('set Write the notes --check "test -f notes.txt" --session');
    expect((await other.stop()).hold).toContain('Write the notes');
    expect((await agent.stop()).hold).toContain('Fix the app');
    expect((await project.ctl('status')).out).toContain("Session's goal active: Write the notes");
    expect((await agent.ctl('block', 'not mine', '--session', 'other')).code).toBe(3);
    await other.edit({ 'notes.txt': '' });
    expect((await other.stop()).notice).toContain('Goal achieved: Write the notes');
    expect((await project.goal()).status).toBe('active');
  });

  test('a payload with no session holds nobody, and says so', async () => {
    const { project } = await working();
    expect(await project.session('').stop()).toMatchObject({
      exit: 0,
      hold: undefined,
      notice: expect.stringContaining('no session_id'),
    });
  });

  test('a branch switch pauses the goal, unless a worker made it', async () => {
    const { project, agent } = await working();
    await agent.shell('git switch -c fix', () => project.git('switch', '-qc', 'fix'));
    expect(await project.goal()).toMatchObject({ status: 'active', branch: 'fix' });
    project.git('switch', '-q', 'main');
    expect((await agent.stop()).notice).toContain('The branch changed from fix to main');
    expect((await project.goal()).status).toBe('paused');
    await project.ctl('resume');
    expect(await isHeld(agent)).toBe(true);
  });

  test('passing checks on a branch that no worker switched to achieve nothing', async () => {
    const project = await openProject();
    await project.set();
    project.git('checkout', '-qb', 'other');
    project.write({ 'app.txt': 'fixed' });
    await project.rpc('goal.evaluate');
    expect((await project.goal()).status).toBe('paused');
  });

  test('what a session was doing when the last goal ended does not hold up the next', async () => {
    const { project, agent } = await working();
    await agent.shell('make', () => project.ctl('abandon', '--yes'));
    await agent.stop();
    await agent.slash('set Fix the app --check ./check.sh');
    await project.until(({ evaluating }) => !evaluating);
    project.write({ 'app.txt': 'fixed' });
    project.scheduleAhead();
    await project.pass(2_000);
    expect((await project.goal()).status).toBe('achieved');
  });

  test.each(['clear', 'abandon', 'check', 'note hello'])(
    '%s for a session with no goal of its own says so, and leaves the project alone',
    async (words) => {
      const { project } = await working();
      const { code, err } = await project.ctl(...words.split(' '), '--session', 'worker', '--yes');
      expect([code, err]).toEqual([3, expect.stringContaining('no goal of its own')]);
      expect((await project.goal()).status).toBe('active');
    },
  );

  test("when a bystander's edits keep outdating the checks, the user is told to give it a worktree", async () => {
    const project = await openProject({ files: GATE_FILES, config: { runAhead: true } });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'x', verify_command: GATE }] });
    (await gate.started()).finish(1);
    await project.until(({ evaluating }) => !evaluating);
    const [agent, other] = [await project.worker(), await project.worker('other')];
    await other.edit({ 'a.txt': '0' });
    for (let round = 1; round <= 3; round++) {
      await project.clock.advance(300);
      await gate.started();
      await other.edit({ 'a.txt': `${round}` });
      await project.aheadIdle();
    }
    await project.settle();
    expect((await agent.shell('ls')).notice).toMatch(/Session other keeps outdating.*worktree/);
  });
});

describe('the watchdog calls the user, once for each cause', () => {
  const calls = (project: any) =>
    project
      .history()
      .filter(({ action }: any) => action === 'stalled')
      .map(({ note }: any) => note);

  test('ten minutes of silence, also after a hold; the call ends when the agent works again', async () => {
    const { project, agent } = await working();
    await agent.stop();
    await project.pass(9 * MINUTE);
    expect(calls(project)).toEqual([]);
    await project.pass(15 * MINUTE);
    expect(calls(project)).toEqual([expect.stringContaining('silent for 10m')]);
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });
    await agent.shell('ls');
    await project.until(({ alarm }) => !alarm);
  });

  test('a subagent that never ends cannot park the goal', async () => {
    const { project, agent } = await working();
    await agent.stop({ background_tasks: [{ id: 'a1', type: 'subagent', status: 'running' }] });
    await project.pass(11 * MINUTE);
    expect(calls(project)).toHaveLength(1);
  });

  test('a scheduled wake-up is waited for', async () => {
    const { project, agent } = await working({}, host().pid);
    await agent.stop({
      session_crons: [{ id: 'cron', prompt: 'again', next_fire_at: project.clock.now() + 20 * MINUTE }],
    });
    await project.pass(29 * MINUTE);
    expect(calls(project)).toEqual([]);
    await project.pass(2 * MINUTE);
    expect(calls(project)).toHaveLength(1);
  });

  test('a running command is not silence, until it has run an hour', async () => {
    const { project, agent } = await working({}, host().pid);
    await agent.shell('make', async () => {
      await project.pass(59 * MINUTE);
      expect(calls(project)).toEqual([]);
      await project.pass(2 * MINUTE);
    });
    expect(calls(project)).toEqual([expect.stringContaining('A command has been running')]);
  });

  test('a snooze that ends with nothing resuming', async () => {
    const { project, agent } = await working();
    await agent.ctl('snooze', '15m', 'CI is running');
    await agent.stop();
    await project.pass(15 * MINUTE);
    expect(calls(project)).toEqual([]);
    await project.pass(2 * MINUTE);
    expect(calls(project)).toEqual([expect.stringMatching(/snooze is over.*CI is running/)]);
  });

  test('also when the worker has gone meanwhile', async () => {
    const { project, agent } = await working();
    await agent.ctl('snooze', '5m', 'CI is running');
    await agent.stop();
    await agent.end('other');
    await project.pass(7 * MINUTE);
    await project.pass(MINUTE);
    expect(calls(project)).toEqual([expect.stringMatching(/snooze is over.*CI is running/)]);
  });

  test('a headless run that ends while it waits for a subagent', async () => {
    const { project, agent } = await working();
    await agent.stop({ background_tasks: [{ id: 'a1', type: 'subagent', status: 'running' }] });
    await agent.end('other');
    expect(calls(project)).toEqual([expect.stringContaining('session ended')]);
  });

  test('a second stall, before the agent that resumed has finished any tool', async () => {
    const { project, agent } = await working({}, host().pid);
    await project.pass(11 * MINUTE);
    await agent.prompt('<task-notification>done</task-notification>');
    await project.pass(11 * MINUTE);
    expect(calls(project)).toHaveLength(2);
    expect((await project.status()).alarm.kind).toBe('stalled');
  });

  test.each([
    ['a frozen daemon', 1_400, 1],
    ['Escape, for which nobody is called', 150, 0],
  ])('a Stop hook that was ended by %s', async (_name, frozenMs, count) => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'gate', verify_command: GATE }] });
    const run = await gate.started();
    await project.worker();
    const hook = new AbortController();
    const isWaiting = new Promise<void>((resolve) => project.onceStopHasLooked(resolve));
    const session = { host: 'claude', id: 'worker', cwd: project.root, env: project.env } as const;
    const answer = report(session, { event: { type: 'stop' } }, hook.signal);
    await isWaiting;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, frozenMs);
    hook.abort();
    await answer;
    await eventually(() => project.stopsWaiting('worker') === 0);
    run.finish(1);
    await project.until(({ evaluating }) => !evaluating);
    await project.pass(11 * MINUTE);
    expect(calls(project)).toHaveLength(count);
  });

  test("a secret in a permission prompt's text is masked", async () => {
    const secret = ['hunter', 'two', '0123456789'].join('-');
    const { project, agent } = await working({ env: { DB_PASSWORD: secret } });
    await agent.hook('Notification', { notification_type: 'permission_prompt', message: `Run psql -W ${secret}?` });
    await project.pass(3 * MINUTE);
    expect(calls(project)).toEqual([expect.stringContaining('psql')]);
    expect(calls(project).join()).not.toContain(secret);
  });

  test('a permission prompt left unanswered', async () => {
    const { project, agent } = await working({}, host().pid);
    await agent.shell('rm -rf build', async () => {
      await agent.hook('Notification', {
        notification_type: 'permission_prompt',
        message: 'Claude needs your permission',
      });
      await project.pass(3 * MINUTE);
      await project.pass(3 * MINUTE);
    });
    expect(calls(project)).toEqual([expect.stringContaining('permission prompt')]);
  });

  test('an API error, which is neither a strike nor a continuation', async () => {
    const { project, agent } = await working();
    for (let errors = 0; errors < 2; errors++) {
      expect((await agent.hook('StopFailure', { error: 'rate_limit' })).output).toEqual({});
    }
    await project.pass(20 * MINUTE);
    expect(calls(project)).toEqual([expect.stringContaining('rate_limit')]);
    expect(await project.goal()).toMatchObject({ status: 'active', usage: { stops: 0 } });
  });

  test('a host that died, or ended in the middle of a turn', async () => {
    const crashed = host();
    const { project } = await working({}, crashed.pid);
    await crashed.die();
    await project.pass(2_000);
    await (await project.worker('next')).end('other');
    expect(calls(project)).toEqual([expect.stringContaining('process died'), expect.stringContaining('session ended')]);
  });

  test.each<[string, (project: any, agent: any) => unknown]>([
    [
      'Escape',
      (_project, agent) =>
        appendFileSync(
          agent.transcript,
          '{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}\n',
        ),
    ],
    [
      'an interrupted tool',
      (_project, agent) => agent.hook('PostToolUseFailure', { tool_name: 'Bash', is_interrupt: true }),
    ],
    ['quitting', (_project, agent) => agent.end()],
    ['a pause', (project) => project.ctl('pause')],
    [
      'a sleep of the machine',
      (project) => [project.clock.jump(600 * MINUTE), project.pass(2_000)][1].then(() => project.ctl('pause')),
    ],
  ])("but not after the user's own %s", async (_name, act) => {
    const { project, agent } = await working();
    await act(project, agent);
    await project.pass(2_000);
    await project.pass(20 * MINUTE);
    expect(calls(project)).toEqual([]);
    expect(project.sounds).toEqual([]);
  });
});

describe('US-004 FR-006 FR-016: the alarm', () => {
  test.each([
    ['achieved', 30_000, ['achieved', '--yes']],
    ['blocked', 60_000, ['block', 'help']],
  ])('%s repeats every %i ms until a person writes, who is shown why', async (kind, gap, args) => {
    const { project } = await working();
    await project.ctl(...args);
    await project.pass(2 * gap);
    expect(project.sounds).toEqual([kind, kind, kind]);
    expect((await project.session('other').prompt()).notice).toContain(`Goal ${kind}: Fix the app`);
    await project.pass(2 * gap);
    await project.restart();
    await project.pass(2 * gap);
    expect(project.sounds).toHaveLength(3);
  });

  test("a machine's prompt does not silence it", async () => {
    const { project, agent } = await working();
    await agent.stop({ session_crons: [{ id: 'cron', prompt: 'look again' }] });
    await agent.ctl('block', 'help');
    await agent.prompt('<task-notification>done</task-notification>');
    await agent.prompt('look again');
    expect((await agent.ctl('silence')).code).toBe(3);
    expect(await project.status()).toMatchObject({ alarm: { kind: 'blocked' }, goal: { status: 'blocked' } });
  });

  test('a reply to a blocked goal is reminded of unblock, once', async () => {
    const { project, agent } = await working();
    await agent.ctl('block', 'help');
    expect((await project.ctl('silence')).out).toContain('help');
    expect((await agent.prompt()).notice).toContain('/goal unblock');
    expect((await agent.prompt()).notice).toBeUndefined();
  });

  test('one that was not silenced goes on after a restart, and ends when its flag is removed', async () => {
    const { project } = await working();
    await project.ctl('block', 'help');
    await project.restart();
    await project.pass(10_000);
    expect(project.sounds).toEqual(['blocked', 'blocked']);
    project.remove(`../run/${project.paths.alarmFlag.split('/run/')[1]}`);
    await project.pass(2_000);
    expect((await project.status()).alarm).toBeNull();
  });

  test('with CI set it sounds once', async () => {
    const { project } = await working({ env: { CI: 'true' } });
    await project.ctl('block', 'help');
    await project.pass(5 * MINUTE);
    expect(project.sounds).toEqual(['blocked']);
  });

  test('ERR-004: with no player, the bell goes through the host', async () => {
    const { project, agent } = await working({ hasAudio: false });
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).output.terminalSequence).toBe('\u0007');
    expect(await project.ctl('alarm', 'test', 'met')).toMatchObject({
      code: 1,
      out: expect.stringContaining('ffplay: not found'),
    });
  });

  test('muted, the notice still goes out, naming the project, with the question as data', async () => {
    const command = 'cat > "$HOME/notice.json"';
    const { project, agent } = await working({
      name: 'my app',
      userConfig: { alarm: { mute: true }, notify: { command } },
    });
    await agent.ctl('block', 'Which $(touch hacked) database?');
    const notice = await eventually(() => {
      try {
        return JSON.parse(project.read('../home/notice.json'));
      } catch {}
    });
    expect(notice).toMatchObject({ project: 'my app', kind: 'blocked', reason: 'Which $(touch hacked) database?' });
    expect(project.sounds).toEqual([]);
    expect((await project.ctl('alarm', 'test')).out).toBe(
      'The alarm is muted in your config.\nSent a command notice.\n',
    );
  });

  test('a user config that cannot be read is named in the status, and the alarm still sounds', async () => {
    const { project } = await working();
    project.write({ '../home/.config/goald/config.json': '{"alarm": {"mutte": true}}' });
    expect((await project.ctl('status')).out).toMatch(/not in effect.*mutte/);
    await project.ctl('block', 'help');
    expect(project.sounds).toEqual(['blocked']);
  });
});
