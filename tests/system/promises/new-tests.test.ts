import { describe, expect, test } from 'vitest';
import { withoutChange } from '../../../daemon/verifier/new-tests/split.ts';
import { openProject } from '../../support/project.ts';

const testFile = (name: string, body: string) =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\ntest('${name}', () => { ${body} });\n`;
const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'math.js': 'exports.add = (a, b) => a + b;\nexports.half = (n) => n / 2;\n',
  'test/add.test.js': testFile(
    'adds',
    "require('fs').appendFileSync(process.env.HOME + '/runs', 'run\\n'); assert.equal(require('../math.js').add(1, 2), 3);",
  ),
};
const ROUNDING = { 'math.js': 'exports.add = (a, b) => a + b;\nexports.half = (n) => Math.floor(n / 2);\n' };
const ROUNDS = { 'test/half.test.js': testFile('rounds down', "assert.equal(require('../math.js').half(3), 1);") };
const HALVES = { 'test/half.test.js': testFile('halves', "assert.equal(require('../math.js').half(4), 2);") };

async function working(flags = ['--new-tests'], files = {}, check = 'npm test') {
  const project = await openProject({ files: { ...FILES, ...files } });
  await project.set('Halves are rounded down', '--check', check, ...flags);
  const agent = project.session();
  const { context } = await agent.start();
  await agent.prompt();
  return { project, agent, context };
}

describe('--new-tests', () => {
  test('holds until a test fails without the change, and then proves the goal, running only that file', async () => {
    const { project, agent, context } = await working();
    expect(context).toContain('add a test that fails without your change');
    await agent.edit(ROUNDING);
    expect((await agent.stop()).hold).toMatch(/Remaining: \[A new test fails.*no test has been added/s);
    expect((await project.ctl('check')).code).toBe(1);
    await agent.edit(ROUNDS);
    const runs = project.runs();
    expect((await agent.stop()).hold).toBeUndefined();
    expect(project.runs()).toBe(runs + 1);
    expect(await project.goal()).toMatchObject({
      ending: { how: 'proven', reason: '1 check passed, 1 new test fails without the change' },
      new_tests_answer: { tests: [{ path: 'test/half.test.js', name: 'rounds down', without: 'assertion' }] },
    });
  });

  test.each([
    ['a test that passes anyway', { ...ROUNDING, ...HALVES }, 'pass without the change too'],
    [
      'a new import in an old test',
      { 'round.js': '', 'test/add.test.js': `const round = require('../round.js');\n${FILES['test/add.test.js']}` },
      'no test has been added',
    ],
    ['tests alone', HALVES, 'only tests were changed'],
    [
      'a test that needs only a new helper of its own',
      { ...ROUNDING, 'test/help.js': '', 'test/half.test.js': `require('./help.js');\n${HALVES['test/half.test.js']}` },
      'pass without the change too',
    ],
  ])('%s is not proof', async (_what, edit, reason) => {
    const { project, agent } = await working();
    await agent.edit(edit);
    expect((await agent.stop()).hold).toContain(reason);
    expect((await project.goal()).status).toBe('active');
  });

  test('a test that failed before the agent began does not stand in for the new one', async () => {
    const old = testFile('old', "assert.equal(require('../math.js').half(3), 1);");
    const { agent } = await working(['--new-tests'], { 'test/half.test.js': old });
    await agent.edit({
      ...ROUNDING,
      'test/half.test.js': `${old}test('halves', () => { assert.equal(require('../math.js').half(4), 2); });\n`,
    });
    expect((await agent.stop()).hold).toContain('pass without the change too');
  });

  test('a test of a new module counts, as one that cannot load without it', async () => {
    const { project, agent } = await working();
    const source = `const { round } = require('../round.js');\n${testFile('rounds', 'assert.equal(round(1.5), 1);')}`;
    await agent.edit({ 'round.js': 'exports.round = Math.floor;\n', 'test/round.test.js': source });
    await agent.stop();
    expect(await project.goal()).toMatchObject({
      ending: { how: 'proven' },
      new_tests_answer: { tests: [{ without: 'load' }] },
    });
  });

  test.each([
    ['reaches back into the project', "require(process.env.HOME + '/../project/math.js')", 'do not load the files'],
    [
      'fails in a copy for a reason of its own',
      "(require('../local.js'), require('../math.js'))",
      'even with the change',
    ],
  ])('a test that %s cannot be examined, and falls back to a sign-off', async (_what, module, reason) => {
    const { project, agent } = await working(['--new-tests'], { '.gitignore': 'local.js\n', 'local.js': '' });
    await agent.edit({
      ...ROUNDING,
      'test/half.test.js': testFile('rounds down', `assert.equal(${module}.half(3), 1);`),
    });
    expect((await agent.stop()).hold).toContain('goalctl claim');
    expect((await project.ctl('status')).out).toContain(reason);
    await agent.ctl('claim', 'c2', 'It fails if I stash the change');
    await agent.stop();
    await project.ctl('accept');
    expect((await project.goal()).ending.how).toBe('signed_off');
  });

  test('a failing setup is said, and is no pass', async () => {
    const { project, agent } = await working(['--new-tests', '--setup', 'false']);
    await agent.edit({ ...ROUNDING, ...ROUNDS });
    expect((await agent.stop()).hold).toBeDefined();
    expect((await project.goal()).new_tests_answer).toMatchObject({
      outcome: 'unexamined',
      reason: expect.stringContaining('The setup `false` failed'),
    });
  });

  test.each([
    ['a failing test that is written first', false, ROUNDS],
    ['a test of a module that is not written yet', false, { 'test/add.test.js': "require('../sum.js');" }],
    [
      'a new assertion in an old test, with half of its code',
      false,
      {
        'test/add.test.js': FILES['test/add.test.js'].replace(
          '3);',
          "3); assert.equal(require('../math.js').half(3), 1);",
        ),
        'math.js': `${FILES['math.js']}exports.floor = Math.floor;\n`,
      },
    ],
    ['an old test that breaks', true, { ...ROUNDS, 'math.js': 'exports.add = () => 0;' }],
  ])('%s is a regression: %s', async (_name, isRegression, files) => {
    const { project, agent } = await working();
    await agent.edit(files);
    expect((await agent.stop()).hold?.includes('regressed')).toBe(isRegression);
    expect(project.history().some(({ action }) => action === 'criterion regressed')).toBe(isRegression);
    await agent.edit({ ...FILES, ...ROUNDS, ...ROUNDING });
    await agent.stop();
    expect(await project.goal()).toMatchObject({ status: 'achieved', tasks: isRegression ? [{ status: 'done' }] : [] });
  });

  test('is refused with no command to run the tests', async () => {
    const project = await openProject();
    expect((await project.ctl('set', 'x', '--manual', 'y', '--new-tests')).err).toContain('needs a command');
  });
});

test('on a green start the agent is told to build, is let go first, and the sign-off shows the tests and the diff', async () => {
  const { project, agent, context } = await working([]);
  expect(context).toContain('Build what the goal asks, and add tests');
  await agent.edit({ ...ROUNDING, ...ROUNDS });
  await agent.ctl('claim', 'c2', 'See the test');
  expect((await agent.stop()).hold).toBeUndefined();
  const { goal } = await project.until(({ evaluating }) => !evaluating);
  expect(goal).toMatchObject({ blocked_kind: 'review', new_tests_answer: { outcome: 'shown' } });
  const { out } = await project.ctl('review', '--diff');
  expect(out).toContain('+exports.half = (n) => Math.floor(n / 2);');
  expect(out).toMatch(/rounds down.*fails without the change, by an assertion/);
});

describe('a check that was red only because its test did not exist', () => {
  const CHECK = 'node --test test/half.test.js';

  test('is proven by a test that fails without the change', async () => {
    const { project, agent } = await working([], {}, CHECK);
    await agent.edit({ ...ROUNDING, ...ROUNDS });
    await agent.stop();
    expect((await project.goal()).ending?.how).toBe('proven');
  });

  test('needs a sign-off for one that passes anyway', async () => {
    const { agent } = await working([], {}, CHECK);
    await agent.edit(HALVES);
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });
});

test("a Rust file's new tests are put on its old source", () => {
  const tests = (name: string) => `#[cfg(test)]\nmod tests {\n    #[test]\n    fn ${name}() {}\n}\n`;
  const [before, now] = [`fn old() {}\n${tests('a')}`, `fn new() {}\n${tests('b')}`].map((text) => Buffer.from(text));
  expect(withoutChange('src/lib.rs', before, now)?.toString()).toBe(`fn old() {}\n${tests('b')}`);
});
