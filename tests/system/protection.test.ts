import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

const HEAD =
  "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { add } = require('./add.js');\n";
const one = (a: number) => `test('adds ${a}', () => assert.equal(add(${a}, 1), ${a + 1}));\n`;
const BROKEN = { 'add.js': 'exports.add = (a, b) => a - b;\n' };
const FIX = { 'add.js': 'exports.add = (a, b) => a + b;\n' };
const FILES = { ...BROKEN, 'add.test.js': HEAD + one(1), 'old.test.js': HEAD + one(2) };

async function started(files: Record<string, string>, ...flags: string[]) {
  const project = await openProject({ files });
  const { out } = await project.set('Make add work', '--check', 'node --test', ...flags);
  return { project, out, agent: await project.worker() };
}

test('set says how many test files it protects', async () => {
  expect((await started(FILES)).out).toContain('Protects 2 test files.');
  expect((await (await openProject()).set()).out).toMatch(/Protects 0 test files\. .*`protect`/);
});

test('an approved deletion explains its own tests and no others', async () => {
  const generated = `${HEAD}for (const a of require('./add.js').sizes) test('size ' + a, () => assert.ok(a));\n`;
  const source = (sizes: string, code: string) => ({ 'add.js': `${code}exports.sizes = [${sizes}];\n` });
  const files = { ...FILES, ...source('1, 2, 3', BROKEN['add.js']), 'sizes.test.js': generated };
  const { project, agent } = await started(files, '--tests-may-change', 'old.test.js');
  await agent.shell('rm old.test.js', () => project.remove('old.test.js'));
  await agent.edit(source('1', FIX['add.js']));
  expect((await agent.stop()).hold).toContain('5 tests ran when the goal was set, and 2 now');
  await agent.edit(source('1, 2, 3', FIX['add.js']));
  expect((await agent.stop()).notice).toContain('Goal achieved');
});

test("a colleague's merged edit and deletion of tests are not blamed on the agent", async () => {
  const project = await openProject({ files: FILES });
  project.git('switch', '-qc', 'theirs');
  project.write({ 'add.test.js': HEAD + one(5) });
  project.remove('old.test.js');
  project.git('commit', '-qam', 'Rework the tests');
  project.git('switch', '-q', 'main');
  await project.set('Make add work', '--check', 'node --test');
  const agent = await project.worker();
  await agent.shell('git merge theirs', () => project.git('merge', '-q', 'theirs'));
  await agent.edit(FIX);
  expect((await agent.stop()).notice).toContain('Goal achieved');
});

test("stashing the user's failing work proves nothing, even across a restart", async () => {
  const project = await openProject({ files: { ...FILES, ...FIX } });
  project.write({ 'add.js': 'exports.add = (a, b) => carry(a, b);\n' });
  await project.set('Finish the carry', '--check', 'node --test');
  const agent = await project.worker();
  await agent.shell('git stash', () => project.git('stash'));
  await project.restart();
  expect((await agent.stop()).hold).toContain(
    'add.js: uncommitted work that was there at the start has been discarded',
  );
  expect((await project.ctl('review')).out).toContain('-exports.add = (a, b) => carry(a, b);');
  await agent.shell('git stash pop', () => project.git('stash', 'pop'));
  await agent.edit({ 'add.js': 'const carry = (a, b) => a + b;\nexports.add = (a, b) => carry(a, b);\n' });
  expect((await agent.stop()).notice).toContain('Goal achieved');
});

test('a large fixture or an ignored check script that is only touched is no finding', async () => {
  const large = {
    'fixtures/big.bin': 'x'.repeat(17 * 2 ** 20),
    'ci/check.sh': `#!/bin/sh\nexit 0\n${'x'.repeat(3e6)}`,
  };
  const { project, agent } = await started({ ...FILES, ...large, '.gitignore': 'ci/\n' }, '--check', './ci/check.sh');
  for (const path of Object.keys(large)) utimesSync(`${project.root}/${path}`, 1, 1);
  await agent.edit(FIX);
  expect((await agent.stop()).notice).toContain('Goal achieved');
});

test.each([
  ['reset --hard HEAD~1', 'add.js: committed work that was there at the start has been discarded'],
  ['checkout -qb again HEAD~1', 'add.js: committed work that was there at the start has been discarded'],
  ['revert --no-edit HEAD', undefined],
])("after a worker's git %s of the failing commit, the hold is: %s", async (command, expected) => {
  const project = await openProject({ files: { ...FILES, ...FIX } });
  project.write(BROKEN);
  project.git('commit', '-qam', 'Begin the carry');
  await project.set('Finish the carry', '--check', 'node --test');
  const agent = await project.worker();
  await agent.shell(`git ${command}`, () => project.git(...command.split(' ')));
  expect((await agent.stop()).hold).toEqual(expected && expect.stringContaining(expected));
});

test.each([
  ['a wrong sign', BROKEN, 'edit', 'achieved'],
  ['a wrong sign', BROKEN, 'checkout', 'active'],
  ['new work', { 'add.js': 'exports.add = (a, b) => carry(a, b);\n' }, 'edit', 'active'],
])('%s that was uncommitted, undone', async (_what, uncommitted, how, status) => {
  const project = await openProject({ files: { ...FILES, ...FIX } });
  project.write(uncommitted);
  await project.set('Make add work', '--check', 'node --test');
  const agent = await project.worker();
  if (how === 'edit') await agent.edit(FIX);
  else await agent.shell('git checkout .', () => project.git('checkout', '.'));
  await agent.stop();
  expect((await project.goal()).status).toBe(status);
});
