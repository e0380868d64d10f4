import fs from 'node:fs';
import { expect, test } from 'vitest';
import { AWAIT_GO, FIX, runsProject } from '../../support/runs.ts';
import { eventually, isAlive, writeFiles } from '../../support/scratch.ts';

const ticket = (name: string) =>
  JSON.stringify({
    statement: `Make ${name}`,
    criteria: [{ description: 'It exists', verify_command: `grep -q made ${name}.txt` }],
  });
const tickets = (...names: string[]) => Object.fromEntries(names.map((name) => [`tickets/${name}.json`, ticket(name)]));
const MAKE = 'echo made > "$GOALD_RUN.txt"';

const NOTIFY = { notify: { command: ['sh', '-c', 'echo "$GOALD_NOTICE_KIND" >> "$HOME/notices"'] } };

test('tickets run side by side up to --jobs, their checks take turns, and the user is called once at the end', async () => {
  const exclusive =
    '#!/bin/sh\nmkdir "$HOME/lock" || echo overlap >> "$HOME/overlaps"\nsleep 0.1\nrmdir "$HOME/lock"\n';
  const project = runsProject({ files: { ...tickets('a', 'b', 'c'), 'alone.sh': exclusive }, userConfig: NOTIFY });
  await project.start(
    `${AWAIT_GO}; ${MAKE}`,
    'tickets/a.json',
    'tickets/b.json',
    '--check',
    './alone.sh',
    '--jobs',
    '2',
    '--detach',
  );
  await eventually(() => project.turns().length === 2);
  const runner = project.runnerPid();
  await project.start(MAKE, 'tickets/c.json', '--detach');
  expect((await project.list()).map(({ state }) => state)).toEqual(['working', 'working', 'queued']);
  expect(project.runnerPid()).toBe(runner);
  writeFiles(project.home, { go: '' });
  await eventually(() => project.homeFile('notices') && !isAlive(runner));
  expect((await project.list()).map(({ state }) => state)).toEqual(['proven', 'proven', 'proven']);
  expect(project.homeFile('overlaps')).toBe('');
  expect(project.homeFile('notices')).toBe('achieved\n');
  expect((await project.start(MAKE, 'tickets/a.json')).err).toContain('has a run already');
});

test('in order, a run waits for its predecessor, and starts from its work', async () => {
  const project = runsProject({ files: tickets('a', 'b'), userConfig: NOTIFY });
  const script = `[ $GOALD_RUN$TURN = a1 ] && exec goalctl block "Really?"; ${MAKE}`;
  expect((await project.start(script, 'tickets', '--in-order')).code).toBe(1);
  expect(await project.list()).toMatchObject([{ state: 'needs_you' }, { state: 'queued', reason: 'Waiting for a' }]);
  expect(await eventually(() => project.homeFile('notices'))).toBe('blocked\n');
  // As the page or a phone would: straight to the run's daemon.
  await project.ctl('answer', 'Yes', '-C', (await project.list())[0].worktree);
  await project.untilRun('proven', 'b');
  expect(project.git('diff', '--name-only', 'main', 'goald/b')).toBe('a.txt\nb.txt\n');
});

test('a base that fails the shared check is named before several tickets start', async () => {
  const project = runsProject();
  project.write({
    'tickets/a.md': '# Make a\n\nDo it.\n\n## Aside\n\nA remark that only the whole text has.\n',
    'tickets/b.md': '# Make b\n',
  });
  const { out } = await project.start(`${FIX}; ${MAKE}`, 'tickets', '--check', './check.sh');
  expect(out).toMatch(/already fail on the base:\n +\.\/check\.sh/);
  expect(project.turns()).toEqual(['a', 'b']);
  expect(project.prompt(1, 'a')).toContain('A remark that only the whole text has.');
});

test('exit 75 is waited out and a crash is tried again, and the user hears of neither', async () => {
  const project = runsProject({ userConfig: NOTIFY });
  await project.start('[ $TURN = 1 ] && kill -9 $$; exit 75', '--detach');
  const waiting = await eventually(async () => (await project.list()).find(({ reason }) => /again later/.test(reason)));
  expect(waiting).toMatchObject({ state: 'waiting', attempts: 2, until: expect.any(String) });
  expect((await project.status({ cwd: waiting.worktree })).goal.timer.stopped_at).toBeTruthy();
  await project.ctl('runs', 'stop', 'fix-app');
  expect(project.homeFile('notices')).toBe('');
});

test('Ctrl-C ends every process of the agent and commits its work, and the run can be resumed', async () => {
  const project = runsProject();
  const lingering = `setsid sleep 600 & echo $! > "$HOME/pid"; echo half > half.txt; ${AWAIT_GO}`;
  const { child, ended } = project.spawnRun(`[ $TURN = 1 ] && { ${lingering}; }; ${FIX}`);
  await eventually(() => fs.existsSync(`${project.home}/waiting`));
  await project.untilRun('working');
  child.kill('SIGINT');
  expect((await ended)[0]).toBe(1);
  expect(isAlive(Number(project.homeFile('pid')))).toBe(false);
  expect(await project.list()).toMatchObject([{ state: 'stopped', next_command: 'goalctl runs resume fix-app' }]);
  expect(project.git('show', 'goald/fix-app:half.txt')).toBe('half\n');
  expect((await project.ctl('runs', 'resume')).code).toBe(0);
});

test('a run outlives its terminal and a kill of the runner, and keeps its variables', async () => {
  const project = runsProject({ env: { ANTHROPIC_API_KEY: 'dummy-key-for-the-agent' } });
  const { child, ended } = project.spawnRun(
    `echo $$ > "$HOME/pid-$TURN"; [ $TURN = 1 ] && { ${AWAIT_GO}; }; [ "$ANTHROPIC_API_KEY" ] && ${FIX}`,
  );
  await eventually(() => fs.existsSync(`${project.home}/waiting`));
  child.kill('SIGHUP');
  await ended;
  process.kill(project.runnerPid(), 'SIGKILL');
  expect(await project.untilRun('proven')).toMatchObject({ attempts: 2 });
  expect(isAlive(Number(project.homeFile('pid-1')))).toBe(false);
});

test('the machine is kept awake only while a run can go on', async () => {
  const project = runsProject();
  const inhibitor = '#!/bin/sh\necho $$ > "$HOME/inhibitor"\nexec cat\n';
  writeFiles(project.home, { 'bin/systemd-inhibit': inhibitor, 'bin/caffeinate': inhibitor });
  await project.start(`${AWAIT_GO}; goalctl block "Which?"`, '--detach');
  const pid = Number(await eventually(() => project.homeFile('inhibitor')));
  expect(isAlive(pid)).toBe(true);
  writeFiles(project.home, { go: '' });
  await project.untilRun('needs_you');
  await eventually(() => !isAlive(pid));
  expect(isAlive(project.runnerPid())).toBe(true);
});

test('an agent that never ends is cut off by --max-time', async () => {
  const project = runsProject();
  expect((await project.start(AWAIT_GO, '--max-time', '1s')).code).toBe(1);
  expect(await project.list()).toMatchObject([{ state: 'needs_you', reason: 'The time budget of 1s is spent' }]);
});

test('a failing set-up starts no agent, and the run goes on once it is mended', async () => {
  const project = runsProject();
  writeFiles(project.home, {
    'bin/make': '#!/bin/sh\ntest -e "$HOME/mended" || { echo "error: no registry"; exit 1; }\n',
  });
  const { code, out } = await project.start(FIX, '--setup', 'make deps', '--allow');
  expect([code, project.turns()]).toEqual([1, []]);
  expect(out).toMatch(/failed in the worktree[\s\S]*no registry[\s\S]*Next: goalctl runs resume fix-app/);
  writeFiles(project.home, { mended: '' });
  expect((await project.ctl('runs', 'resume', 'fix-app')).code).toBe(0);
});

test('bad input says what to do, and makes nothing', async () => {
  const project = runsProject();
  project.git('branch', 'goald/taken');
  project.write({
    'prd.json': JSON.stringify({
      tasks: [1, 2].map((id) => ({
        id,
        title: `Task ${id}`,
        description: 'Do it',
        status: 'pending',
        dependencies: [3 - id],
      })),
    }),
  });
  const agent = ['--agent', project.agent(FIX), '--yes'];
  const cases: [string[], RegExp][] = [
    [['X', '--host', 'nobody'], /not a host/],
    [['X', '--base', 'nowhere', ...agent], /names no commit/],
    [['Taken', ...agent], /goald\/taken exists.*git branch -m/],
    [['X', '--after', 'x', ...agent], /cycle/],
    [['prd.json', ...agent], /depend on each other/],
    [['tickets/*.md', ...agent], /no file tickets/],
    [['X', '--max-cost', '5', ...agent], /reports no dollars/],
    [['X', '--until', '25:00', ...agent], /time of day/],
    [['X', '--pr', ...agent], /needs a remote/],
    [['X', '--agent', 'true'], /Add --yes/],
    [agent, /Say what to work on/],
  ];
  for (const [args, message] of cases) {
    const { code, err } = await project.ctl('run', ...args);
    expect([args, code > 1, err]).toEqual([args, true, expect.stringMatching(message)]);
  }
  expect([await project.list(), project.turns(), project.git('worktree', 'list').trim().split('\n').length]).toEqual([
    [],
    [],
    1,
  ]);

  const plain = runsProject({ git: false });
  expect((await plain.start(FIX)).err).toContain('git init');
  plain.git('init', '-q');
  expect((await plain.start(FIX)).err).toContain('no commit');
});

test('uncommitted tickets bring no warning, and an agent beside the project is found', async () => {
  const project = runsProject();
  project.write({ 'tickets/app.md': '# Fix the app\n\nIt is broken.\n' });
  const agent = project.agent(FIX).replace(project.base, '..');
  const { code, out } = await project.ctl('run', 'tickets/app.md', '--check', './check.sh', '--agent', agent, '--yes');
  expect([code, out.includes('uncommitted')]).toEqual([0, false]);
  expect(project.git('log', '-1', '--format=%s', 'goald/app')).toBe('Fix the app\n');
  expect((await project.ctl('status')).out).toContain('This repository has 1 run');
});
