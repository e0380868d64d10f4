import { chmodSync, mkdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Tree } from '../../daemon/workspace/tree.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject } from '../support/project.ts';
import { eventually, SAMPLE, scratchProject, writeFiles } from '../support/scratch.ts';

const LOOSE = { limits: { idleStops: 99, sameFailureStops: 99 } };

async function working(options = {}) {
  const project = await openProject({ config: LOOSE, ...options });
  await project.set();
  return { project, agent: await project.worker() };
}

/** A goal on a check that the test steers, whose first run has failed. */
async function gated(files = {}) {
  const project = await openProject({
    files: { ...GATE_FILES, 'app.txt': 'a', ...files },
    config: { ...LOOSE, runAhead: true },
  });
  const gate = await openGate(project);
  await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'gate', verify_command: GATE }] });
  (await gate.started()).finish(1);
  await project.until(({ evaluating }) => !evaluating);
  return { project, gate, agent: await project.worker() };
}

describe('evidence is reused while it is current', () => {
  test.each<[string, number, (context: Awaited<ReturnType<typeof working>>) => unknown]>([
    ['nothing happens', 0, () => {}],
    ['a file is saved unchanged', 0, ({ project }) => project.write({ 'app.txt': 'broken\n' })],
    ['the worker only reads', 0, ({ agent }) => agent.shell('cat app.txt | grep x && git status; goalctl status')],
    ['a bystander runs a command', 1, ({ project }) => project.session('other').shell('make')],
    ['four minutes pass', 0, ({ project }) => project.clock.advance(240_000)],
    ['a file changes with no hook', 1, ({ project }) => project.write({ 'app.txt': 'BROKEN\n' })],
    ['a file appears', 1, ({ project }) => project.write({ 'new/file.txt': '' })],
    ['the worker runs a command', 1, ({ agent }) => agent.shell('docker compose up -d')],
    [
      'the worker edits a file that git ignores',
      1,
      ({ project, agent }) => {
        project.write({ '.git/info/exclude': '.env\n' });
        return agent.edit({ '.env': 'MODE=test' });
      },
    ],
    ['the worker edits a file outside the project', 1, ({ agent }) => agent.edit({ '../notes.md': '' })],
    ['five minutes pass', 1, ({ project }) => project.clock.advance(300_000)],
    ['the machine sleeps', 1, ({ project }) => project.clock.jump(3_600_000)],
    ['the clock goes back', 1, ({ project }) => project.clock.jump(-1_000)],
    ['the daemon restarts', 1, ({ project }) => project.restart()],
  ])('when %s, Stop runs the check %i times', async (_name, runs, happen) => {
    const context = await working();
    await happen(context);
    expect((await context.agent.stop()).hold).toContain('FAIL');
    expect(context.project.runs()).toBe(1 + runs);
  });

  test('check always runs, and identical evaluations share one entry', async () => {
    const { project } = await working();
    for (let run = 0; run < 3; run++) expect((await project.ctl('check')).code).toBe(1);
    expect(project.runs()).toBe(4);
    expect((await project.goal()).progress.at(-1)).toMatchObject({ action: 'evaluation', count: 3 });
  });

  test("inputs keep another package's edits from outdating a criterion", async () => {
    const project = await openProject({ files: { ...SAMPLE, 'other/a.txt': '' } });
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [{ description: 'x', verify_command: './check.sh', inputs: ['app.txt'] }],
    });
    const agent = await project.worker();
    await agent.stop();
    await agent.edit({ 'other/a.txt': 'changed' });
    await agent.stop();
    expect(project.runs()).toBe(1);
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).hold).toBeUndefined();
  });

  test('a bare pattern in inputs matches at any depth, and a bare exclusion only at the top', async () => {
    const project = await openProject({ files: { 'top.py': '', 'pkg/build/a.py': 'good', ...SAMPLE } });
    const nested = { description: 'y', verify_command: 'grep -q good pkg/build/a.py', inputs: ['*.py', '!build'] };
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [{ description: 'x', verify_command: './check.sh' }, nested],
    });
    await project.until(({ evaluating }) => !evaluating);
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'fixed', 'pkg/build/a.py': 'bad' });
    expect((await agent.stop()).hold).toContain('c2 failed');
  });

  test('inputs that match no file narrow nothing', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await project.ctl('criterion', 'add', 'Kept', '--check', 'grep -q broken app.txt', '--inputs', 'scr');
    await project.until(({ evaluating }) => !evaluating);
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).hold).toContain('c2 failed');
  });

  test('three sessions that stop at once share one run and one strike', async () => {
    const { project, gate, agent } = await gated();
    const sessions = [agent, project.session('b'), project.session('c')];
    for (const session of sessions) await session.slash('start');
    project.write({ 'app.txt': 'b' });
    const stops = sessions.map((session) => session.stop());
    const run = await gate.started();
    await eventually(() => sessions.every(({ id }) => project.stopsWaiting(id) > 0));
    run.finish(1, 'Error: no');
    for (const { hold } of await Promise.all(stops)) expect(hold).toContain('Error: no');
    expect(gate.runs).toBe(2);
    expect((await project.goal()).allowance.idle).toBe(1);
  });
});

describe('a verdict is about one tree', () => {
  test('a pass on a tree that changed under the check does not count', async () => {
    const { project, gate, agent } = await gated();
    project.write({ 'app.txt': 'b' });
    const stop = agent.stop();
    const first = await gate.started();
    project.write({ 'app.txt': 'c' });
    first.finish(0);
    (await gate.started()).finish(1);
    expect((await stop).hold).toBeDefined();
  });

  test('nor does one on a file that a session changed and changed back', async () => {
    const { project, gate, agent } = await gated();
    project.write({ 'app.txt': 'b' });
    const stop = agent.stop();
    const first = await gate.started();
    await project.session('other').edit({ 'app.txt': 'c' });
    await project.session('other').edit({ 'app.txt': 'b' });
    first.finish(0);
    (await gate.started()).finish(1);
    expect((await stop).hold).toBeDefined();
  });

  test("nor one during a person's edit of a file that git does not track yet", async () => {
    const { project, gate, agent } = await gated();
    project.write({ 'new.txt': 'a' });
    const stop = agent.stop();
    const first = await gate.started();
    project.write({ 'new.txt': 'b' });
    first.finish(0);
    (await gate.started()).finish(1);
    expect((await stop).hold).toBeDefined();
  });

  test.each([true, false])(
    'a check that writes files still gets a verdict, and its output is no progress (git: %s)',
    async (git) => {
      const check = `${SAMPLE['check.sh']?.replace('\n', '\necho $$ >> out.txt; echo > "run-$$.txt"\n')}`;
      const project = await openProject({ files: { ...SAMPLE, 'check.sh': check }, git });
      await project.set();
      const agent = await project.worker();
      for (let holds = 0; holds < 3; holds++) {
        await agent.shell('make');
        expect((await agent.stop()).hold).toContain('FAIL');
      }
      expect((await agent.stop()).notice).toContain('No progress');
      await project.ctl('unblock');
      await agent.edit({ 'app.txt': 'fixed' });
      expect((await agent.stop()).notice).toContain('Goal achieved');
    },
  );

  test('a formatter that rewrites a source gets its verdict on the next run, and never runs ahead', async () => {
    const format =
      '#!/bin/sh\necho run >> "$HOME/runs"\ntext=$(tr A-Z a-z < app.txt); echo "$text" > app.txt\ngrep -q fixed app.txt\n';
    const project = await openProject({ files: { 'app.txt': 'BROKEN\n', 'check.sh': format } });
    await project.set();
    expect((await project.goal()).criteria[0].result.kind).toBe('unmet');
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'FIXED\n' });
    await project.pass(1_000);
    expect(project.runs()).toBe(2);
    expect((await agent.stop()).notice).toContain('Goal achieved');
  });

  test('a tree that never holds still is "could not check", naming the path; outputs cures it', async () => {
    const files = { 'stamp.txt': '', 'check.sh': '#!/bin/sh\necho $$ >> stamp.txt\n' };
    const project = await openProject({ files });
    await project.set('x', '--check', './check.sh', '--green-is-done');
    expect((await (await project.worker()).stop()).hold).toMatch(/could not check.*files kept changing .*stamp\.txt/);
    project.write({ '.goald/config.json': '{"outputs": ["stamp.txt"]}' });
    await project.set('x', '--check', './check.sh', '--green-is-done', '--replace');
    expect((await project.goal()).status).toBe('achieved');
  });

  test('Stop holds as soon as one check fails, and the likeliest failure runs first', async () => {
    const project = await openProject({ files: { ...SAMPLE, ...GATE_FILES } });
    const gate = await openGate(project);
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [GATE, './check.sh'].map((verify_command) => ({ description: 'x', verify_command })),
    });
    (await gate.started()).finish(0);
    await project.until(({ evaluating }) => !evaluating);
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'still broken' });
    expect((await agent.stop()).hold).toContain('still broken');
    await gate.started();
    expect((await project.status()).checking).toEqual(['c1']);
  });

  test("a check that outlasts the Stop's wait runs on, and costs no strike", async () => {
    const { project, gate, agent } = await gated();
    project.write({ 'app.txt': 'b' });
    const stop = agent.stop();
    const run = await gate.started();
    await project.clock.advance(540_000);
    expect((await stop).hold).toContain('still running');
    expect((await project.goal()).allowance.idle).toBe(0);
    const next = agent.stop();
    run.finish(0);
    expect((await next).notice).toContain('Goal achieved');
    expect(gate.runs).toBe(2);
  });
});

describe('US-002 FR-003: evaluation with nobody asking', () => {
  test('a burst of edits shares one run, which Stop then finds ready; all-met waits for that Stop', async () => {
    const { project, agent } = await working();
    for (let edit = 0; edit < 50; edit++) await agent.edit({ 'app.txt': `fixed ${edit}` });
    await project.pass(1_000);
    expect(project.runs()).toBe(2);
    expect((await project.goal()).status).toBe('active');
    const told = await agent.shell('ls');
    expect(told.context).toMatch(/Criterion met[\s\S]*Every check passes/);
    expect(told.notice).toContain('criterion met');
    expect((await agent.shell('ls')).output).toEqual({});
    expect((await agent.stop()).notice).toContain('Goal achieved');
    expect(project.runs()).toBe(2);
  });

  test("no run starts during the worker's own command", async () => {
    const { project, agent } = await working();
    await agent.edit({ 'app.txt': 'b' });
    await agent.shell('npm test', async () => {
      await project.pass(5_000);
      expect(project.runs()).toBe(1);
    });
    await project.pass(1_000);
    expect(project.runs()).toBe(2);
  });

  test.each([
    ['an edit', (agent: any) => agent.edit({ 'app.txt': 'c' })],
    ['a command', (agent: any) => agent.shell('make')],
  ])('a run ahead is cancelled by %s', async (_name, act) => {
    const { project, gate, agent } = await gated();
    await agent.edit({ 'app.txt': 'b' });
    await project.clock.advance(1_000);
    const run = await gate.started();
    await act(agent);
    await run.ended;
    expect((await project.goal()).criteria[0].result.exit_code).toBe(1);
  });

  test('runs ahead take at most half the time', async () => {
    const { project, gate, agent } = await gated();
    await agent.edit({ 'app.txt': 'b' });
    await project.clock.advance(300);
    const run = await gate.started();
    await project.clock.advance(60_000);
    run.finish(1);
    await project.aheadIdle();
    await agent.edit({ 'app.txt': 'c' });
    await project.pass(55_000);
    expect(gate.runs).toBe(2);
    await project.clock.advance(5_000);
    await gate.started();
  });

  test('a tool that goald does not know brings a run, since it may have changed anything', async () => {
    const { project, agent } = await working();
    for (const text of ['broken\n', 'b']) {
      await agent.useTool('mcp__editor__save', {}, () => project.write({ 'app.txt': text }));
      await project.pass(1_000);
    }
    expect(project.runs()).toBe(3);
  });

  test("a person's edit during a run does not end the runs of a snooze", async () => {
    const { project, gate, agent } = await gated();
    const check = project.rpc('goal.evaluate');
    const outdated = await gate.started();
    project.write({ 'app.txt': 'b' });
    outdated.finish(1);
    (await gate.started()).finish(1);
    await check;
    await agent.ctl('snooze', '1h', 'CI is running');
    await agent.stop();
    void gate.started().then(({ finish }) => finish(0));
    for (const ms of [2_000, 60_000, 2_000]) await project.pass(ms);
    expect((await project.goal()).status).toBe('achieved');
  });

  test('nor does such an edit keep an artifact from moving the goal on', async () => {
    const { project, gate, agent } = await gated();
    await agent.end();
    const check = project.rpc('goal.evaluate');
    const outdated = await gate.started();
    project.write({ 'app.txt': 'b' });
    outdated.finish(1);
    (await gate.started()).finish(1);
    await check;
    void gate.started().then(({ finish }) => finish(0));
    project.scheduleAhead({ force: true });
    await project.pass(2_000);
    expect((await project.goal()).status).toBe('achieved');
  });

  test('a finished task brings a run', async () => {
    const { project, agent } = await working();
    await agent.ctl('task', 'add', 'Mend');
    project.write({ 'app.txt': 'b' });
    await agent.ctl('task', 'done', 't1');
    await project.pass(1_000);
    expect(project.runs()).toBe(2);
  });

  test.each([
    ['its report, in a folder that did not exist', { verify_report: 'out/deep/*.xml' }, 'out/deep/a.xml'],
    ['a usual artifact', { verify_command: 'test -f coverage/lcov.info' }, 'coverage/lcov.info'],
    ['a watched path', { verify_command: 'test -f tmp/done' }, 'tmp/done'],
  ])('CI in another terminal moves the goal on by writing %s', async (_name, criterion, path) => {
    const project = await openProject({
      files: { '.gitignore': 'out\ncoverage\ntmp\n' },
      config: { watch: ['tmp/done'], settle: 0 },
    });
    await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'x', ...criterion }] });
    await project.until(({ evaluating }) => !evaluating);
    await eventually(async () => {
      project.write({ [path]: '<testsuite><testcase name="a"/></testsuite>' });
      await project.pass(400);
      return (await project.goal()).status === 'achieved';
    });
  });
});

describe('FR-012: a regression', () => {
  test('is confirmed, logged, announced once, sounded, and gets a task', async () => {
    const project = await openProject({ files: { ...SAMPLE, 'app.txt': 'fixed' } });
    await project.set('x', '--check', './check.sh', '--check', 'false');
    const agent = await project.worker();
    await agent.edit({ 'app.txt': 'broken' });
    await project.pass(1_000);
    expect(project.runs()).toBe(3);
    const goal = await project.goal();
    expect(goal.criteria[0]).toMatchObject({ status: 'failed', met_at: null });
    expect(goal.tasks).toMatchObject([
      { description: expect.stringContaining('Investigate why c1 regressed'), criteria: ['c1'] },
    ]);
    expect(goal.progress).toContainEqual(
      expect.objectContaining({ action: 'criterion regressed', criteria_changed: { c1: 'failed' } }),
    );
    expect((await agent.shell('ls')).context).toContain('Criterion regressed');
    expect(project.sounds).toEqual(['regressed']);
  });

  test('that does not happen again is a flake, and says nothing', async () => {
    const project = await openProject({ files: GATE_FILES, config: { runAhead: true } });
    const gate = await openGate(project);
    await project.rpc('goal.set', {
      statement: 'x',
      criteria: [{ description: 'x', verify_command: GATE }, { description: 'manual' }],
    });
    (await gate.started()).finish(0);
    await project.until(({ evaluating }) => !evaluating);
    await (await project.worker()).edit({ 'app.txt': 'b' });
    await project.clock.advance(1_000);
    (await gate.started()).finish(1);
    (await gate.started()).finish(0);
    await project.aheadIdle();
    expect(await project.goal()).toMatchObject({ tasks: [], criteria: [{ status: 'met' }, {}] });
  });
});

describe('the sweep', () => {
  /** A tree whose listing is old enough to be trusted, so that only its witnesses can tell of a new file. */
  async function settled(root: string, env: any) {
    const tree = new Tree(root, () => env);
    const since = Date.now();
    await eventually(() => Date.now() - since > 60);
    await tree.scan();
    return tree;
  }

  test.each<[string, boolean, (project: ReturnType<typeof scratchProject>) => unknown]>([
    ['a file in an empty folder', true, ({ write }) => write({ 'empty/deep/a.txt': '' })],
    ['a file beside ignored ones', true, ({ write }) => write({ 'logs/a.txt': '' })],
    ['an ignored file', false, ({ write }) => write({ 'logs/b.log': '', 'node_modules/x/b.js': '' })],
    ["goald's own file", false, ({ write }) => write({ '.goald/config.json': '{}' })],
    ['a deletion', true, ({ remove }) => remove('app.txt')],
    ['a mode', true, ({ root }) => chmodSync(`${root}/app.txt`, 0o755)],
    ['a commit', false, ({ git }) => git('commit', '-qam', 'again', '--allow-empty')],
    ['an edit inside a submodule', true, ({ write }) => write({ 'lib/inner.txt': 'b' })],
    ['a new file inside a submodule', true, ({ write }) => write({ 'lib/new.txt': '' })],
    ["an edit of a symlink's target outside", true, ({ home }) => writeFiles(home, { 'target.txt': 'b' })],
    [
      'an edit that git is told to overlook',
      true,
      ({ git, write }) => [git('update-index', '--assume-unchanged', 'app.txt'), write({ 'app.txt': 'b' })],
    ],
    [
      'an edit that keeps size and time',
      true,
      ({ root, write }) => {
        const { atime, mtime } = statSync(`${root}/app.txt`);
        write({ 'app.txt': 'b' });
        utimesSync(`${root}/app.txt`, atime, mtime);
      },
    ],
  ])('%s: seen is %s', async (_name, isSeen, change) => {
    const files = {
      'app.txt': 'a',
      '.gitignore': '*.log\nnode_modules\n',
      'logs/a.log': '',
      'node_modules/x/a.js': '',
    };
    const project = scratchProject({ files });
    writeFiles(project.home, { 'target.txt': 'a', 'lib/inner.txt': 'a' });
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', 'lib'],
    ])
      project.git('-C', `${project.home}/lib`, ...args);
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', `${project.home}/lib`, 'lib');
    symlinkSync(`${project.home}/target.txt`, `${project.root}/link.txt`);
    mkdirSync(`${project.root}/empty/deep`, { recursive: true });
    const tree = await settled(project.root, project.env);
    const before = tree.latest;
    change(project);
    expect((await tree.scan()) !== before).toBe(isSeen);
  });

  test("works in a worktree, and while git's index is locked", async () => {
    const project = scratchProject();
    project.git('worktree', 'add', '-q', '../second');
    writeFiles(project.root, { '.git/worktrees/second/index.lock': '' });
    expect([...(await settled(`${project.base}/second`, project.env)).latest.keys()]).toEqual(['app.txt', 'check.sh']);
  });

  test('walks a project that has no git, or that an outer repository ignores, and skips vendor folders', async () => {
    const project = scratchProject({
      files: { '.gitignore': '*\n', 'inner/a.txt': '', 'inner/node_modules/b.js': '' },
    });
    expect([...(await settled(`${project.root}/inner`, project.env)).latest.keys()]).toEqual(['a.txt']);
  });
});
