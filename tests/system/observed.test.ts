import { expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

const PASS = '<testcase name="a"/>';
const FAIL = '<testcase name="b"><failure message="1 is not 2"/></testcase>';
const junit = (cases: string) => `<testsuite>${cases}</testsuite>`;
const lcov = (file: string, hits: number) => `SF:${file}\nDA:1,${hits}\nend_of_record\n`;

async function observing(criterion: object, config = {}) {
  const project = await openProject({ config, files: { '.gitignore': 'out\n', 'notes.md': '' } });
  await project.rpc('goal.set', { statement: 'x', criteria: [{ description: 'CI', ...criterion }] });
  await project.until(({ evaluating }) => !evaluating);
  return project;
}

/** Asks for a look, and resolves once goald is waiting for the report to settle. */
async function look(project: Project) {
  void project.rpc('goal.evaluate').catch(() => {});
  await project.until(({ checking }) => checking.length > 0);
}

/** Lets time pass until the look has ended. Gives its result, and how many seconds it took. */
async function settled(project: Project) {
  let seconds = 0;
  await eventually(async () => {
    if (!(await project.status()).evaluating) return true;
    await project.clock.advance(1_000);
    seconds++;
  });
  return { ...(await project.goal()).criteria[0].result, seconds };
}

test('the first green shard does not achieve the goal before a red one lands', async () => {
  const project = await observing({ verify_report: 'out/*.xml' });
  project.write({ 'out/1.xml': junit(PASS) });
  await look(project);
  await project.clock.advance(5_000);
  project.write({ 'out/2.xml': junit(FAIL) });
  expect(await settled(project)).toMatchObject({ kind: 'unmet', figures: { tests: 2, failed: 1 } });
});

test('nor does half an lcov file', async () => {
  const project = await observing({ verify_report: 'out/lcov.info', verify_expect: 'lines >= 90' });
  project.write({ 'out/lcov.info': lcov('a.js', 1) });
  await look(project);
  project.write({ 'out/lcov.info': lcov('a.js', 1) + lcov('b.js', 0) });
  expect(await settled(project)).toMatchObject({ kind: 'unmet', figures: { lines: 50 } });
});

test('shards that stay green achieve it', async () => {
  const project = await observing({ verify_report: 'out/*.xml' });
  project.write({ 'out/1.xml': junit(PASS) });
  await look(project);
  expect((await settled(project)).kind).toBe('met');
  await project.until(({ goal }) => goal.status === 'achieved');
});

test('a run smaller than the last is given a minute, also after a restart, and its drop in tests is a finding', async () => {
  const project = await observing({ verify_report: 'out/*.xml' }, { settle: 0 });
  project.write({ 'out/1.xml': junit(PASS), 'out/2.xml': junit(FAIL) });
  await project.rpc('goal.evaluate');
  project.remove('out');
  await project.rpc('goal.evaluate');
  await project.restart();
  project.write({ 'out/1.xml': junit(PASS) });
  await look(project);
  const { kind, seconds } = await settled(project);
  expect([kind, seconds > 45]).toEqual(['met', true]);
  const { goal } = await project.until(({ goal }) => goal.weakening.findings.length > 0);
  expect(goal.weakening.findings).toMatchObject([{ kind: 'fewer_tests' }]);
  expect(goal.status).not.toBe('achieved');
});

test.each([
  ['out/lint.txt', 'unmet'],
  ['notes.md', 'met'],
])('%s, written by hand to match a pattern, is %s', async (path, kind) => {
  const project = await observing({ verify_report: path, verify_pattern: 'passed' }, { settle: 0 });
  await (await project.worker()).edit({ [path]: 'passed\n' });
  await project.rpc('goal.evaluate');
  expect((await project.goal()).criteria[0].result.kind).toBe(kind);
});
