import { describe, expect, test } from 'vitest';
import { parseGoal } from '../../client/edit/markdown.ts';
import { markdownOf } from '../../client/edit/save.ts';
import { openProject, type Project } from '../support/project.ts';

// Each test passes if its name is in works.txt. `luck` in the home folder gives the next results of the test "network".
const SUITE = `const { test } = require('node:test');
const assert = require('node:assert');
const fs = require('node:fs');
const home = process.env.HOME;
fs.appendFileSync(home + '/runs', 'run\\n');
const works = (name) => fs.readFileSync('works.txt', 'utf8').includes(name) && !fs.existsSync(home + '/down');
test('adds', () => { assert.ok(works('adds')); });
test('rounds', () => { assert.ok(works('rounds')); });
test('legacy export', () => { assert.ok(works('legacy')); });
test('network', () => {
  const luck = fs.readFileSync(home + '/luck', 'utf8');
  fs.writeFileSync(home + '/luck', luck.slice(1));
  assert.notEqual(luck[0], 'F');
});
`;
const CHECK = 'node test/app.test.js';
const luck = (project: Project, results: string) => project.write({ '../home/luck': results });

async function working(flags: string[], { works = 'adds', results = '' } = {}) {
  const project = await openProject({ files: { 'test/app.test.js': SUITE, 'works.txt': works } });
  luck(project, results);
  const { out } = await project.set('Round the totals', '--check', CHECK, ...flags);
  return { project, agent: await project.worker(), out };
}

test('a hold says which failures the agent found there, and which it caused', async () => {
  const { agent } = await working([]);
  await agent.edit({ 'works.txt': 'rounds' });
  const { hold } = await agent.stop();
  expect(hold).toContain('New failures, which were not there at the start: «test/app.test.js > adds»');
  expect(hold).toContain('Failing since before you began: «test/app.test.js > legacy export»');
});

describe('--may-fail', () => {
  test('excuses the named test and no other, and the receipt names it', async () => {
    const { project, agent } = await working(['--may-fail', 'legacy export']);
    expect((await agent.stop()).hold).toMatch(/before you began: .*rounds».*\nExcused, so leave them: .*legacy export/);
    await agent.edit({ 'works.txt': 'adds rounds' });
    await agent.stop();
    expect((await project.goal()).ending).toMatchObject({
      how: 'proven',
      reason: '1 check passed, 1 failed test excused',
    });
    const { out } = await project.ctl('receipt');
    expect(out).toMatch(
      /passes now.\s+- c1: `test\/app.test.js > rounds`\n\n.*### Failing, and excused\s+- c1: [^\n]*legacy export/s,
    );
  });

  test('keeps the excused failure out of the way of the one that counts', async () => {
    const { project } = await working(['--may-fail', 'adds'], { works: 'rounds' });
    const { excerpt } = (await project.goal()).criteria[0].result;
    expect(excerpt).toMatch(/^not ok 3 - legacy export/);
  });

  test('that names no test is pointed out, and excuses nothing', async () => {
    const { project, agent } = await working(['--may-fail', 'legacy exprot'], { works: 'adds rounds' });
    expect((await project.ctl('status')).out).toMatch(/"legacy exprot" names no test.*These fail: .*legacy export/);
    expect((await agent.stop()).hold).toContain('c1 failed');
  });

  test('given by an edit makes the start green, and taken away by one lets the failure count again', async () => {
    const { project, agent } = await working([], { works: 'adds rounds' });
    const edit = async (markdown: string) => {
      await project.rpc('goal.edit', { may_fail: [], ...parseGoal(markdown) });
      await project.until(({ evaluating }) => !evaluating);
    };
    const before = markdownOf(await project.goal());
    await edit(before.replace('## Tests may fail', '## Tests may fail\n\n- legacy export'));
    expect((await agent.stop()).hold).toContain('goalctl claim');
    expect(markdownOf(await project.goal())).toContain('- `legacy export`');
    await edit(before);
    expect((await agent.stop()).hold).toContain('c1 failed');
  });

  test('excuses nothing in a run that could not load a file', async () => {
    const project = await openProject({
      files: { 'test/app.test.js': SUITE, 'works.txt': 'adds rounds', 'test/b.test.js': 'require("./gone");' },
    });
    luck(project, '');
    await project.set('Goal', '--check', 'node --test', '--no-new-failures');
    expect((await project.goal()).criteria[0].result).toMatchObject({
      kind: 'unmet',
      reason: expect.stringContaining('No failure is excused, since the runner stopped early'),
    });
  });
});

describe('--no-new-failures', () => {
  test('makes a start green whose failures are all excused, and holds for a new one, also at the same count', async () => {
    const { project, agent } = await working(['--no-new-failures']);
    expect(await project.goal()).toMatchObject({ start: 'green', criteria: [{ status: 'met' }, { implicit: true }] });
    await agent.edit({ 'works.txt': 'rounds' });
    expect((await agent.stop()).hold).toMatch(/New failures.*adds».*\nExcused.*legacy export/);
    await agent.edit({ 'works.txt': 'adds rounds' });
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  /** The first round is cut short, so the start's failures are not known when the agent begins. */
  async function disturbed() {
    const { project, agent } = await working(['--no-new-failures']);
    await project.update(({ state }) => {
      const [goal] = state.goals;
      const [check] = goal.criteria;
      Object.assign(check, { result: null, status: 'pending', before: null, baseline_tests: null });
      Object.assign(check.start, { state: 'pending', tests: undefined });
      Object.assign(goal, { start: 'unknown', criteria: [check] });
    });
    return { project, agent };
  }

  test('learns the start from a scratch copy, and excuses only what failed there', async () => {
    const { project, agent } = await disturbed();
    await agent.edit({ 'works.txt': 'rounds' });
    await project.pass(60_000);
    expect((await project.goal()).criteria[0].status).toBe('pending');
    project.git('commit', '-qam', 'Break a test');
    expect((await project.ctl('verify')).code).toBe(1);
    expect((await agent.stop()).hold).toMatch(/New failures.*adds».*\nExcused.*legacy export/);
    await agent.edit({ 'works.txt': 'adds' });
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  test("does not take the start from a run that a session's command may have spoiled", async () => {
    const { project, agent } = await disturbed();
    await agent.shell('./stop-database', () => project.write({ '../home/down': '' }));
    await project.pass(60_000);
    expect((await project.goal()).criteria[0].start.state).toBe('pending');
  });

  test("an edit to the check's timeout does not move its start", async () => {
    const { project, agent } = await working(['--no-new-failures']);
    await agent.edit({ 'works.txt': '' });
    const terms = parseGoal(markdownOf(await project.goal()));
    await project.rpc('goal.edit', { ...terms, criteria: [{ ...terms.criteria[0], timeout: '20m' }] });
    expect((await agent.stop()).hold).toMatch(/New failures.*adds/);
  });

  test('is refused where goald cannot tell, and leaves a linter alone', async () => {
    const project = await openProject({ files: { 'test/app.test.js': SUITE, 'works.txt': '' } });
    const set = (...flags: string[]) => project.ctl('set', 'Goal', '--no-new-failures', ...flags);
    expect((await set('--check', 'pytest -x')).err).toContain('cannot be used with `pytest -x`: it stops at a failure');
    expect((await set('--check', 'true')).err).toContain('needs a check that runs a test runner');
    expect(await project.goal()).toBeNull();
    expect((await set('--check', 'false', '--check', CHECK)).code).toBe(0);
  });
});

describe('a flaky test', () => {
  test('that failed at the start shows no work, though another test of its check still fails', async () => {
    const { project, agent } = await working([], { results: 'F', works: 'adds rounds' });
    await project.ctl('check');
    expect(await project.goal()).toMatchObject({
      start: 'red',
      criteria: [{ flaky_tests: ['test/app.test.js > network'] }],
    });
    const terms = parseGoal(markdownOf(await project.goal()));
    await project.rpc('goal.edit', { ...terms, may_fail: ['legacy export'] });
    await agent.edit({ 'notes.txt': 'anything' });
    expect((await agent.stop()).hold).toContain('goalctl claim');
    const { out } = await project.ctl('receipt');
    expect(out).toMatch(/### Flaky\s+- c1: `test\/app.test.js > network`/);
    expect(out.match(/network/g)).toHaveLength(1);
  });

  test.each([
    ['PP', 2, undefined],
    ['FPP', 3, undefined],
    ['FF', 2, 'Flaky, and failed again'],
    ['PF', 2, 'Flaky, and failed again'],
    ['FPF', 3, 'Flaky, and failed again'],
  ])('is run again before it holds or passes anything: %s', async (results, runs, hold) => {
    const { project, agent } = await working([], { results: 'F' });
    await project.ctl('check');
    await agent.edit({ 'works.txt': 'adds rounds legacy' });
    luck(project, results);
    const before = project.runs();
    expect((await agent.stop()).hold).toEqual(hold && expect.stringContaining(hold));
    expect(project.runs() - before).toBe(runs);
    expect((await project.goal()).ending?.how).toBe(hold ? undefined : 'proven');
  });
});
