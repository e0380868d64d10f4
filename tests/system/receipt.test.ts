import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';

const receiptOf = async (project: Project) => ({
  text: (await project.ctl('receipt')).out,
  json: (await project.ctl('receipt', '--json')).json,
});

/** A proven goal, whose daemon has gone. */
async function proven(work: Record<string, string> = { 'notes.txt': 'new' }) {
  const project = await openProject();
  project.write({ 'old.txt': 'old', 'other.txt': 'other' });
  project.git('add', '-A');
  project.git('commit', '-qm', 'Add files');
  await project.set();
  const agent = await project.worker();
  await agent.shell('mend', () => {
    project.write({ 'app.txt': 'fixed', ...work });
    rmSync(`${project.root}/old.txt`);
  });
  expect((await agent.stop()).notice).toContain('Goal achieved');
  await project.stopDaemon();
  return project;
}

test('a past goal has a receipt by its id, which says so if the goal never ended', async () => {
  const project = await openProject();
  await project.set();
  project.write({ 'app.txt': 'fixed' });
  await project.ctl('check');
  const ids = [(await project.goal()).id];
  for (const statement of ['Second', 'Third']) {
    await project.set(statement, '--manual', 'Docs', '--replace');
    ids.push((await project.goal()).id);
  }
  await project.ctl('claim', 'c1', 'Wrote them');
  await project.ctl('check');
  await project.stopDaemon();
  const [first, second, third] = await Promise.all(ids.map(async (id) => (await project.ctl('receipt', id)).out));
  expect(first).toMatch(/^## Goal achieved: Fix the app\n\nProven at .*\n\nThe tree has not changed/);
  expect(second).toMatch(/^## Goal replaced: Second\n\nNot proven: the goal was replaced before it ended/);
  expect(third).toContain('## Goal ready for sign-off: Third');
  expect(await project.ctl('receipt', '../nope')).toMatchObject({ code: 2, err: expect.stringContaining('history') });

  expect((await project.ctl('history')).out).toMatch(/ready for sign-off .* Third/);
  expect((await project.ctl('history', ids[2])).out).not.toContain('blocked');
});

test('an accepted shortcut is no change to the tests', async () => {
  const project = await openProject();
  await project.set();
  const finding = { id: 'f', path: 'app.js', kind: 'stub', detail: 'returns a constant', by: 'tester' };
  await project.update(({ state }) => {
    Object.assign(state.goals[0].weakening, { approved: [finding], reason: 'It is one' });
  });
  const { text } = await receiptOf(project);
  expect(text).toContain(
    "### Possible shortcuts\n\n- `app.js`: returns a constant (accepted by tester)\n- The agent's reason: It is one",
  );
  expect(text).not.toContain('Changes to tests');
});

describe('with no daemon, a later receipt', () => {
  test('follows the work into a commit, which is no change to the tree', async () => {
    const project = await proven();
    const work = ['app.txt', 'notes.txt', 'old.txt'];
    let { text, json } = await receiptOf(project);
    expect(json).toMatchObject({ changed_files: work, changed_since: [], committed: false, uncommitted_files: work });
    expect(text).toContain('The tree has not changed since the checks passed. The work is not committed.');
    expect(text).toContain('c1 (./check.sh) failed at the start, and passes now');
    expect(text).toContain('### Files changed\n\n- `app.txt`\n- `notes.txt`\n- `old.txt`');

    project.git('add', '-A');
    project.git('commit', '-qm', 'Part', 'app.txt');
    expect((await receiptOf(project)).text).toContain('Part of the work is not committed: `notes.txt`, `old.txt`.');

    project.git('commit', '-qm', 'The rest');
    ({ text, json } = await receiptOf(project));
    expect(json).toMatchObject({ changed_since: [], committed: true, head: project.git('rev-parse', 'HEAD').trim() });
    expect(text).toContain('The tree has not changed since the checks passed. The work is committed.');
  });

  test('names what was edited, added or deleted since, and still finds the commit', async () => {
    const project = await proven();
    project.git('add', '-A');
    project.git('commit', '-qm', 'The work');
    project.write({ 'app.txt': 'broken again', 'later.txt': '', 'coverage/lcov.info': '' });
    rmSync(`${project.root}/other.txt`);
    project.git('commit', '-qam', 'Later');
    const { text, json } = await receiptOf(project);
    expect(json).toMatchObject({ changed_since: ['app.txt', 'later.txt', 'other.txt'], committed: true });
    expect(text).toContain('**The tree has changed since the checks passed**: `app.txt`, `later.txt`, `other.txt`.');
  });

  test('does not take stashed work for committed, though git shows a clean tree', async () => {
    const project = await proven();
    project.git('stash', '-qu');
    const { json } = await receiptOf(project);
    expect(json.uncommitted_files).toEqual(['app.txt', 'notes.txt', 'old.txt']);
    expect(json.changed_since).toEqual(json.uncommitted_files);
  });

  test('counts more files than the goal keeps', async () => {
    const project = await proven(Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`pages/${n}.txt`, 'a'])));
    const { text, json } = await receiptOf(project);
    expect([json.changed_files.length, json.changed_file_count, json.uncommitted_files.length]).toEqual([
      200, 252, 252,
    ]);
    expect(text).toContain('- and 202 more');
  });

  test('says when it cannot tell', async () => {
    const project = await proven();
    rmSync(`${project.root}/.git`, { recursive: true });
    expect((await receiptOf(project)).json).toMatchObject({ changed_since: [], committed: null });
    rmSync(project.paths.goals, { recursive: true });
    const { text, json } = await receiptOf(project);
    expect(json).toMatchObject({ changed_since: null, committed: null });
    expect(text).toContain('cannot tell whether the tree has changed');
  });
});

test('a receipt names the new tests, how each failed without the change, and the skipped ones', async () => {
  const head = "const { test } = require('node:test');\nconst assert = require('node:assert');\n";
  const half = (name: string, n: number, is: number) =>
    `test('${name}', () => assert.equal(require('../math.js').half(${n}), ${is}));\n`;
  const files = {
    'math.js': 'exports.half = (n) => n / 2;\n',
    'test/old.test.js': `${head}test.skip('someday', () => {});\n${half('halves five', 5, 2)}`,
  };
  const project = await openProject({ files });
  await project.set('Halves are rounded down', '--check', 'node --test', '--new-tests');
  const agent = await project.worker();
  await agent.edit({
    'math.js': 'exports.half = (n) => Math.floor(n / 2);\n',
    'test/new.test.js': head + half('rounds down', 3, 1) + half('halves', 4, 2),
  });
  await agent.stop();
  const { text, json } = await receiptOf(project);
  expect(json).toMatchObject({
    proven: true,
    tests: { new_outcome: 'shown', new: [{ without: 'assertion' }, { without: 'passed' }] },
    criteria: [{ fixed: true, skipped_tests: [expect.stringContaining('someday')] }, { fixed: false }],
  });
  expect(text).toContain('`test/new.test.js:3` "rounds down" fails without the change, by an assertion');
  expect(text).toContain('`test/new.test.js:4` "halves" passes without the change too');
  expect(text).toContain('| met | the new tests, on the starting source | | | 1 new test fails without the change |');
  expect((await project.ctl('status')).out).toMatch(/New tests\n.*"rounds down" fails without the change/);
  expect(text).toMatch(/From failing to passing\n\n.*passes now\.\n- c1: `.*halves five`/);
  expect(text).toMatch(/skipped 1 test \(1 at the start\): `.*someday`/);
});

test('a receipt says why a start could not be examined', async () => {
  const project = await openProject();
  await project.set();
  await project.update(({ state }) => {
    const [criterion] = state.goals[0].criteria;
    Object.assign(criterion.start, { state: 'unexamined', reason: 'the setup failed' });
    criterion.has_failed = false;
  });
  const { text, json } = await receiptOf(project);
  expect(json.criteria[0]).toMatchObject({ start: 'unexamined', start_reason: 'the setup failed', fixed: false });
  expect(text).toMatch(/start of c1 .* could not be examined.*: the setup failed/);
});
