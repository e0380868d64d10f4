import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { builtProject } from '../support/built.ts';
import { folderWith } from '../support/folder-with.ts';
import { eventually, isAlive, PROGRAMS, removeFolder, SAMPLE, writeFiles } from '../support/scratch.ts';
import { daemonsOf, sabotagedDaemon } from './rig.ts';

async function atWork(options?: Parameters<typeof builtProject>[0]) {
  const project = builtProject(options);
  await project.set();
  await project.startWork();
  return project;
}

const HELD = 'app.txt says broken';

describe('starting', () => {
  test('20 cold hooks at once get one daemon and 20 right answers', async () => {
    const project = await atWork();
    await project.kill();
    const starts = Array.from({ length: 20 }, (_, each) =>
      project.hook('SessionStart', { source: 'startup', session_id: `session-${each}` }),
    );
    for (const { context, notice } of await Promise.all(starts)) {
      expect(context).toContain('Fix the app');
      expect(notice).toContain('stands by');
    }
    expect(daemonsOf(project)).toHaveLength(2);
  });

  test('a stale socket is replaced, and a process that has the old pid is left alone', async () => {
    const project = await atWork();
    await project.kill();
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => void bystander.kill());
    fs.writeFileSync(project.paths.pid, `${bystander.pid}\n`);
    expect((await project.ctl('daemon', 'stop')).out).toContain('not running');
    expect((await project.stop()).hold).toContain(HELD);
    expect(isAlive(bystander.pid as number)).toBe(true);
  });

  test('no goal means no daemon', async () => {
    const project = builtProject();
    await project.startWork();
    await project.edit({ 'app.txt': 'changed' });
    await project.stop();
    expect((await project.status()).daemon.running).toBe(false);
    expect([project.paths.runtimeHome, project.paths.state, project.paths.folder].filter(fs.existsSync)).toEqual([]);
  });

  test('with GOALD_NO_DAEMON, hooks inject from disk, hold once and never achieve', async () => {
    const project = await atWork();
    await project.kill();
    project.write({ 'app.txt': 'fixed' });
    const offline = { env: { GOALD_NO_DAEMON: '1' } };
    expect((await project.hook('SessionStart', { source: 'compact' }, offline)).context).toContain('Fix the app');
    expect((await project.stop({}, offline)).hold).toContain('Goal not achieved');
    expect((await project.stop({ stop_hook_active: true }, offline)).hold).toBeUndefined();
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, daemon: { running: false } });
  });

  test('hooks with a long or different TMPDIR, or through a symlink, find the same daemon', async () => {
    const project = await atWork({ name: `deep-${'x'.repeat(150)}` });
    const long = `${project.base}/${'t'.repeat(200)}`;
    fs.mkdirSync(long);
    fs.symlinkSync(project.root, `${project.base}/link`);
    for (const more of [{ env: { TMPDIR: long, XDG_RUNTIME_DIR: long } }, { cwd: `${project.base}/link` }]) {
      expect((await project.stop({}, more)).hold).toContain(HELD);
    }
    expect(daemonsOf(project)).toHaveLength(1);
  });

  test("a hook with a minimal PATH starts a daemon that runs the checks with the approver's", async () => {
    const project = await atWork();
    await project.kill();
    const bare = { env: { PATH: '/nowhere' } };
    expect((await project.stop({}, bare)).hold).toContain(HELD);
    project.write({ 'app.txt': 'fixed' });
    expect((await project.stop({}, bare)).notice).toContain('Goal achieved');
  });

  test('each worktree has its own goal and daemon, and runs its checks in itself', async () => {
    const project = await atWork();
    const cwd = `${project.root}/.worktrees/side`;
    project.git('worktree', 'add', '-q', '-b', 'side', cwd);
    expect((await project.status({ cwd })).goal).toBeNull();
    expect((await project.stop({ session_id: 'other' }, { cwd })).hold).toBeUndefined();
    await project.run('goalctl', ['set', 'Fix the side', '--check', './check.sh'], { cwd });
    await project.run('goalctl', ['check'], { cwd });
    writeFiles(cwd, { 'app.txt': 'fixed' });
    expect((await project.run('goalctl', ['check'], { cwd })).code).toBe(0);
    expect((await project.status({ cwd })).daemon.pid).not.toBe(project.pid());
    expect((await project.stop()).hold).toContain(HELD);
  });
});

describe('out of reach', () => {
  test('a frozen daemon leaves hooks and status to answer from the file', async () => {
    const project = await atWork();
    process.kill(project.pid(), 'SIGSTOP');
    const told = expect.stringContaining(`(pid ${project.pid()}) does not answer`);
    const [start, first, second, status] = await Promise.all([
      project.hook('SessionStart', { source: 'compact' }),
      project.stop(),
      project.stop({ stop_hook_active: true }),
      project.status(),
    ]);
    expect(start.context).toContain('Fix the app');
    expect(first).toMatchObject({ hold: expect.stringContaining('Goal not achieved'), notice: told });
    expect(second).toMatchObject({ hold: undefined, notice: told });
    expect(status).toMatchObject({ goal: { status: 'active' }, problems: [told] });

    process.kill(project.pid(), 'SIGCONT');
    await project.rpc('goal.status');
    expect((await project.stop()).hold).toContain(HELD);
    expect(daemonsOf(project)).toHaveLength(1);
  });

  test('where the socket is forbidden, status answers from the file and block names the tool', async () => {
    const project = await atWork();
    fs.chmodSync(project.paths.socket, 0);
    const sandboxed = (...args: string[]) =>
      execFileSync('setpriv', ['--bounding-set=-dac_override', process.execPath, `${PROGRAMS}/goalctl.cjs`, ...args], {
        cwd: project.root,
        env: project.env,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    expect(JSON.parse(sandboxed('status', '--json')).goal.statement).toBe('Fix the app');
    expect(() => sandboxed('block', 'Which wording?')).toThrow('block_goal');
    expect(daemonsOf(project)).toHaveLength(1);
  });
});

describe('an upgrade', () => {
  function install(build: string, folder = `${folderWith({})}/dist`) {
    execFileSync(process.execPath, ['scripts/build.mjs', folder], { env: { ...process.env, GOALD_BUILD: build } });
    return { programs: folder };
  }

  test('hands the goal over once, and two installs do not replace each other in turn', async () => {
    const newer = install('99.0.0+1');
    const project = await atWork();
    const first = project.pid();
    for (const more of [newer, {}, newer, {}]) {
      await project.run('goalctl', ['note', 'kept'], more);
      expect((await project.hook('SessionStart', { source: 'compact' }, more)).context).toContain('Fix the app');
    }
    expect(daemonsOf(project)).toEqual([first, project.pid()]);
    await eventually(() => !isAlive(first));
    expect(project.history().filter(({ note }) => note === 'kept')).toHaveLength(4);

    // Installed over the running daemon's files, even an older build takes over.
    install('0.0.1+1', newer.programs);
    project.write({ 'app.txt': 'fixed' });
    expect((await project.stop({}, newer)).notice).toContain('Goal achieved');
    expect(daemonsOf(project)).toHaveLength(3);
  });
});

describe('deleted from under the daemon', () => {
  test.for(['socket', 'runtimeHome'] as const)('its %s: one successor carries on at once', async (path) => {
    const project = await atWork();
    const first = project.pid();
    fs.rmSync(project.paths[path], { recursive: true });
    expect((await project.ctl('note', 'kept')).code).toBe(0);
    await eventually(() => !isAlive(first));
    expect((await project.stop()).hold).toContain(HELD);
    expect(daemonsOf(project)).toEqual([first, project.pid()]);
    expect(project.history().filter(({ note }) => note === 'kept')).toHaveLength(1);
  });

  test('its state folder: the goal is written again, and cannot be proven without its baseline', async () => {
    const project = await atWork();
    fs.rmSync(project.paths.state, { recursive: true });
    await eventually(() => fs.existsSync(project.paths.approved));
    await project.kill();
    expect((await project.stop()).hold).toContain(HELD);
    await project.edit({ 'app.txt': 'fixed' });
    if ((await project.stop()).hold) await project.stop({ stop_hook_active: true });
    expect((await project.status()).goal).toMatchObject({ status: 'blocked', blocked_kind: 'review' });
    expect((await project.ctl('accept')).code).toBe(0);
    expect((await project.until(({ goal }) => goal.status === 'achieved')).goal.ending.how).not.toBe('overridden');
  });

  test('its project: it exits, and does not make the folder again', async () => {
    const project = await atWork();
    const pid = project.pid();
    await removeFolder(project.root);
    await eventually(() => !isAlive(pid));
    expect([project.root, project.paths.socket].filter(fs.existsSync)).toEqual([]);
  });

  test.for(['running', 'killed'])('its project, then cloned again: the goal waits as a draft (%s)', async (daemon) => {
    const project = await atWork();
    project.git('clone', '-q', '--bare', '.', '../origin');
    if (daemon === 'killed') await project.kill();
    const runs = project.runs();
    await removeFolder(project.root);
    execFileSync('git', ['clone', '-q', 'origin', project.root], { cwd: project.base, env: project.env });

    const { context, notice } = await project.hook('SessionStart', { source: 'startup', session_id: 'next' });
    expect(context).not.toContain('Fix the app');
    expect(notice).toContain('Fix the app');
    expect((await project.stop()).hold).toBeUndefined();
    expect(await project.status()).toMatchObject({ goal: null, draft: { source: 'earlier_checkout' } });
    expect(project.runs()).toBe(runs);
  });
});

describe('a daemon that ends while the agent waits', () => {
  const WAKE_UP = { session_crons: [{ id: 'cron', prompt: 'look again' }] };
  const calls = (project: any) =>
    project.history().flatMap(({ action, note }: any) => (action === 'stalled' ? note : []));

  test.for(['SIGTERM', 'SIGHUP'] as const)('calls the user as it leaves on %s, and stays down', async (signal) => {
    const project = await atWork({ userConfig: { notify: { command: 'cat > "$HOME/notice"' } } });
    await project.stop(WAKE_UP);
    await project.kill(signal);
    expect(project.read('../home/notice')).toContain(`was ended (${signal}) while the agent waited`);
    expect(await project.status()).toMatchObject({ alarm: { kind: 'stalled' }, daemon: { running: false } });
  });

  test('is started again after a kill, and the call ends when the agent resumes', async () => {
    const project = await atWork();
    await project.ctl('snooze', '1h', 'CI is running');
    await project.stop();
    await project.kill();
    await eventually(() => calls(project).length > 0);
    expect(calls(project)).toEqual([expect.stringContaining('was killed while the agent waited')]);
    expect(await project.status()).toMatchObject({ alarm: { kind: 'stalled' }, daemon: { running: true } });
    await project.edit({ 'notes.txt': 'back' });
    await project.until(({ alarm }) => !alarm);
  });

  test('calls nobody if the user stopped it, or once the agent is at work again', async () => {
    const project = await atWork();
    await project.stop(WAKE_UP);
    await project.ctl('daemon', 'stop');
    await project.stop(WAKE_UP);
    await project.edit({ 'notes.txt': 'back' });
    await project.kill('SIGTERM');
    expect(calls(project)).toEqual([]);
    expect(daemonsOf(project)).toHaveLength(2);
  });
});

describe('time', () => {
  const HOUR = 3_600_000;

  async function onTheClock() {
    const project = builtProject();
    const order = await sabotagedDaemon(project);
    await project.set('Fix the app', '--check', './check.sh', '--max-time', '2m');
    await project.startWork();
    return { project, order };
  }

  test.for([
    { event: 'a night of sleep', wall: 9 * HOUR },
    { event: 'a night of sleep on macOS', wall: 9 * HOUR, steady: 9 * HOUR },
    { event: 'a clock set back a year', wall: -365 * 24 * HOUR },
  ])('$event spends no budget and raises no alarm, and the checks run again', async ({ wall, steady }) => {
    const { project, order } = await onTheClock();
    const runs = project.runs();
    await order({ wall, steady });
    expect((await project.stop()).hold).toContain(HELD);
    expect(project.runs()).toBeGreaterThan(runs);
    const isDiscounted = ({ goal }: any) => Math.abs(Date.parse(goal.active_since) - Date.now() - wall) < HOUR;
    expect(await project.until(isDiscounted)).toMatchObject({ alarm: null, goal: { status: 'active' } });
  });

  test('time that really passes does spend the budget', async () => {
    const { project, order } = await onTheClock();
    await order({ speed: 50 });
    await eventually(() => project.history().some(({ action }) => action === 'wrap up'));
    await project.stop();
    expect((await project.status()).goal.blocked_kind).toBe('budget');
  });

  test('a daemon with no goal left exits when idle', async () => {
    const { project, order } = await onTheClock();
    const pid = project.pid();
    await project.ctl('abandon', '--yes');
    await order({ speed: 50 });
    await eventually(() => !isAlive(pid));
    expect((await project.status()).goal.status).toBe('abandoned');
  });
});

describe('over a long run', () => {
  const descriptorsOf = (pid: number) => fs.readdirSync(`/proc/${pid}/fd`);

  test('1,000 checks leave no zombie, no descriptor and a bounded state', async () => {
    const project = builtProject();
    await project.set('Fix the app', ...Array.from({ length: 50 }, (_, each) => `--check=./check.sh ${each}`));
    const pid = project.pid();
    await project.rpc('goal.check');
    const before = { descriptors: descriptorsOf(pid).length, entries: project.context().state.goal.progress.length };
    while (project.runs() < 1_000) await project.rpc('goal.check');
    await project.until(({ evaluating }) => !evaluating);

    await eventually(() => descriptorsOf(pid).length <= before.descriptors);
    await eventually(() => fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8') === '');
    expect(project.context().state.goal.progress).toHaveLength(before.entries);
  });

  test('node_modules is never watched, even by a glob that starts anywhere', async () => {
    const packages = Array.from({ length: 500 }, (_, each) => [`node_modules/p${each}/reports/junit.xml`, '']);
    const files = { ...SAMPLE, ...Object.fromEntries(packages), '.gitignore': 'node_modules\n', 'out/keep': '' };
    const project = await atWork({ files, config: { watch: ['**/junit.xml'] } });
    const pid = project.pid();
    const watches = () => execFileSync('sh', ['-c', `cat /proc/${pid}/fdinfo/* 2>/dev/null; true`]).toString();
    await eventually(() => watches().includes(` ino:${fs.statSync(`${project.root}/out`).ino.toString(16)} `));
    await project.stop();
    expect(watches().match(/^inotify /gm)?.length).toBeLessThan(10);
  });
});
