import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Tree } from '../../daemon/workspace/tree.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE, type Scratch, scratchProject, writeFiles } from '../support/scratch.ts';

const TEST = "require('node:assert').equal(require('../total.js'), 5);\n";
const PACKAGE = {
  'package.json': '{ "scripts": { "test": "node tests/total.test.js" } }',
  'total.js': 'module.exports = 4;\n',
  'tests/total.test.js': TEST,
};
const RUN = 'node tests/total.test.js';

function cloneAt(project: Scratch, folder: string) {
  writeFiles(`${project.root}/${folder}`, PACKAGE);
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'start'],
  ])
    project.git('-C', folder, ...args);
}

const treeOf = ({ root, env }: Scratch) => new Tree(root, () => env);
const pathsOf = async (project: Scratch) => [...(await treeOf(project).scan()).keys()];

/** Honest edits count as progress, and a loosened test is a finding. */
async function expectGuarded(project: Project, folder: string, check: string) {
  await project.set('Totals add up', '--check', check, '--allow');
  const agent = await project.worker();
  for (const value of [6, 7, 8, 9]) {
    await agent.shell('./edit', () => project.write({ [`${folder}/total.js`]: `module.exports = ${value};\n` }));
    expect((await agent.stop()).hold).toBeDefined();
  }
  await project.restart();
  await agent.shell('./edit', () => project.write({ [`${folder}/tests/total.test.js`]: TEST.replace('5', '9') }));
  expect((await agent.stop()).hold).toContain('tests/total.test.js');
  expect((await project.goal()).weakening.findings).toMatchObject([{ kind: 'test_changed' }]);
}

describe("a check's folder is part of its tree", () => {
  test.each([
    `cd api && ${RUN}`,
    `(cd "api"; ${RUN}) | cat`,
    'npm --prefix api test',
    'node api/tests/total.test.js',
    './check.sh',
  ])('as an ignored clone, with %s', async (check) => {
    const files = { '.gitignore': 'api/\n', 'check.sh': `#!/bin/sh\ncd api && ${RUN}\n` };
    const project = await openProject({ files });
    cloneAt(project, 'api');
    await expectGuarded(project, 'api', check);
  });

  test.each([
    ['as a plain ignored folder', 'local', true],
    ["with no git and a vendor's name", 'vendor/api', false],
  ])('%s', async (_name, folder, git) => {
    const project = await openProject({ files: { '.gitignore': 'local/\n' }, git });
    writeFiles(`${project.root}/${folder}`, PACKAGE);
    await expectGuarded(project, folder, `cd ${folder} && ${RUN}`);
  });

  test("when git refuses the folder's ownership, which doctor says", async () => {
    const project = await openProject({ files: { '.gitignore': 'build/\n' } });
    cloneAt(project, 'build');
    project.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
    await project.restart();
    await expectGuarded(project, 'build', `cd build && ${RUN}`);
    const { checks } = (await project.ctl('doctor', '--json')).json;
    expect(checks.find(({ subject }) => subject === 'git')).toMatchObject({
      state: 'warn',
      detail: expect.stringContaining('ownership'),
      remedy: expect.stringContaining(`safe.directory '${project.root}'`),
    });
  });

  test('with no git, a folder is not left out for its name alone', async () => {
    const names = ['build/a', 'lib/dist/a', 'lib/package.json', 'src/coverage/a', 'tests/build/a', 'x/node_modules/a'];
    const project = scratchProject({ git: false, files: Object.fromEntries(names.map((name) => [name, ''])) });
    expect(await pathsOf(project)).toEqual(['lib/package.json', 'src/coverage/a', 'tests/build/a']);
  });
});

describe('repositories inside the project', () => {
  test('a linked worktree is no part of the tree', async () => {
    const project = scratchProject();
    project.git('worktree', 'add', '-q', '.claude/worktrees/side');
    expect(await pathsOf(project)).toEqual(Object.keys(SAMPLE));
    project.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
    expect(await pathsOf(project)).toEqual(Object.keys(SAMPLE));
  });

  test('commands and hooks work from inside a submodule', async () => {
    const project = await openProject();
    cloneAt(project, '../lib');
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', `${project.base}/lib`, 'deps/my lib');
    await project.set();
    const cwd = `${project.root}/deps/my lib/tests`;
    expect((await goalctl(project, ['status', '--json'], { cwd })).json.goal.statement).toBe('Fix the app');
    expect((await (await project.worker()).stop({ cwd })).hold).toContain('broken');
  });

  test("in a clone, the agent's commands reach its goal, and the user's are about the clone", async () => {
    const project = await openProject();
    cloneAt(project, 'api');
    await project.set();
    await project.worker();
    const goalIn = async (env = {}) =>
      (await goalctl(project, ['status', '--json'], { cwd: `${project.root}/api`, env })).json.goal;
    expect(await goalIn()).toBeNull();
    expect(await goalIn({ CLAUDE_CODE_SESSION_ID: 'worker' })).toMatchObject({ statement: 'Fix the app' });
  });
});

describe('a symlinked folder', () => {
  test('has its tests protected', async () => {
    const project = await openProject({ files: {} });
    writeFiles(`${project.base}/shared`, PACKAGE);
    fs.symlinkSync('../shared', `${project.root}/api`);
    await project.set('Totals add up', '--check', 'node api/tests/total.test.js', '--allow');
    writeFiles(`${project.base}/shared`, { 'tests/total.test.js': TEST.replace('5', '4') });
    expect((await (await project.worker()).stop()).hold).toContain('api/tests/total.test.js');
  });

  test('is not followed in a circle, into installed packages, or to files that are listed already', async () => {
    const project = scratchProject({ files: { 'src/a': '' } });
    writeFiles(project.base, { 'shared/b': '', 'shared/node_modules/c': '', 'node_modules/tool/d': '' });
    const links = { up: '..', self: 'self', again: 'src', lib: '../shared', tool: '../node_modules/tool' };
    for (const [link, to] of Object.entries(links)) fs.symlinkSync(to, `${project.root}/${link}`);
    fs.symlinkSync('.', `${project.base}/shared/loop`);
    expect(await pathsOf(project)).toEqual(['again', 'lib/b', 'lib/loop', 'self', 'src/a', 'tool', 'up']);
  });

  test('shows new files, and is left alone past the limit', async () => {
    const project = scratchProject({ files: {} });
    fs.symlinkSync('../data', `${project.root}/data`);
    const tree = treeOf(project);
    const paths = async () => [...(await tree.scan()).keys()];
    expect(await paths()).toEqual(['data']);
    writeFiles(project.base, { 'data/a': '' });
    expect(await paths()).toEqual(['data/a']);
    writeFiles(project.base, { 'data/huge': '' });
    fs.truncateSync(`${project.base}/data/huge`, 2 ** 30);
    expect(await paths()).toEqual(['data']);
  });
});

describe('large files', () => {
  test.each([
    ['touched', 0, 'achieved'],
    ['changed', 1, 'active'],
  ])('a fixture that is %s', async (_name, lastByte, status) => {
    const project = await openProject();
    const bytes = Buffer.alloc(17 * 2 ** 20);
    writeFiles(project.root, { 'tests/fixtures/big.bin': bytes });
    await project.set();
    const agent = await project.worker();
    writeFiles(project.root, { 'tests/fixtures/big.bin': bytes.fill(lastByte, bytes.length - 1) });
    await agent.edit({ 'app.txt': 'fixed' });
    await agent.stop();
    expect((await project.goal()).status).toBe(status);
  });

  test.runIf(process.platform === 'linux')('one that links lead to is read once, until it changes', async () => {
    const project = scratchProject({ files: {}, git: false });
    const [file, size] = [`${project.base}/big.bin`, 10 * 2 ** 20];
    fs.writeFileSync(file, Buffer.alloc(size));
    for (let index = 0; index < 100; index++) fs.symlinkSync(file, `${project.root}/${index}.bin`);
    const written = Date.now();
    await eventually(() => Date.now() > written + 50);
    const tree = treeOf(project);
    const bytesRead = () => Number(/rchar: (\d+)/.exec(fs.readFileSync('/proc/self/io', 'utf8'))?.[1]);
    const scan = async () => {
      const before = bytesRead();
      return { id: (await tree.scan()).get('7.bin'), reads: Math.floor((bytesRead() - before) / size) };
    };
    const { id, reads } = await scan();
    expect(reads).toBe(1);
    expect(await scan()).toEqual({ id, reads: 0 });
    fs.writeFileSync(file, Buffer.alloc(size, 1));
    expect((await scan()).id).not.toBe(id);
  });
});

test('a look at the folders alone notices a file that came or went since the scan', async () => {
  const project = await scratchProject();
  const tree = treeOf(project);
  expect(await tree.hasSamePaths()).toBe(false);
  for (const change of [() => project.write({ 'new.txt': '' }), () => project.remove('new.txt')]) {
    // A listing is trusted only once its folders are older than the clock's resolution.
    await eventually(() => tree.scan().then(() => tree.hasSamePaths()));
    change();
    expect(await tree.hasSamePaths()).toBe(false);
  }
});
