import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contentOf, runIn, saveTree, withCopy } from '../support/copies.ts';
import { openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE } from '../support/scratch.ts';

const now = async (project: Project) => ({ snapshot: await project.scan() });

async function open(options: Parameters<typeof openProject>[0] = {}, ...flags: string[]) {
  const project = await openProject(options);
  await project.set('Fix the app', '--check', './check.sh', ...flags);
  return project;
}

describe('a copy', () => {
  test('is outside the project, starts afresh at each checkout, and goes even if the work throws', async () => {
    const project = await open();
    const start = await saveTree(project);
    project.write({ 'app.txt': 'fixed\n', 'new.txt': 'new' });
    let root = '';
    const use = withCopy(project, async (copy) => {
      root = copy.root;
      await copy.checkout(await now(project));
      runIn(copy, './check.sh && mkdir -p cache/a && touch junit.xml && chmod 500 cache');
      await copy.checkout(start);
      expect(runIn(copy, 'ls; cat app.txt')).toBe('app.txt\ncheck.sh\nbroken');
      throw new Error('given up');
    });
    await expect(use).rejects.toThrow('given up');
    expect(root.startsWith(project.paths.state)).toBe(true);
    await eventually(() => fs.readdirSync(`${project.paths.state}/copies`).length === 0);
  });

  test('has links and variables that lead into itself, so nothing written there reaches the project', async () => {
    const project = await open();
    project.write({ '../beside/shared.txt': 'shared' });
    fs.symlinkSync(`${project.root}/app.txt`, `${project.root}/absolute`);
    fs.symlinkSync('../beside', `${project.root}/outside`);
    Object.assign(project.env, { DATA: `file:${project.root}/data.db`, OTHER: `${project.root}-2`, GIT_DIR: '/none' });
    await withCopy(project, async (copy) => {
      await copy.checkout(await now(project));
      expect(runIn(copy, 'echo through > absolute; cat app.txt outside/shared.txt')).toBe('through\nshared');
      expect(copy.env).toMatchObject({ DATA: `file:${copy.root}/data.db`, OTHER: `${project.root}-2` });
      await copy.write('absolute', Buffer.from('own'));
      await copy.write('check.sh', Buffer.from('#!/bin/sh\ncat absolute a/b.txt'));
      await copy.write('a/b.txt', Buffer.from(' file'));
      await copy.write('app.txt', undefined);
      expect(runIn(copy, 'git status --short app.txt; ./check.sh')).toBe('D app.txt\nown file');
      runIn(copy, `ln -s ${project.base}/beside made`);
      await expect(copy.write('made/shared.txt', undefined)).rejects.toThrow('leads out of the scratch copy');
    });
    expect([project.read('app.txt'), project.read('outside/shared.txt')]).toEqual(['broken\n', 'shared']);
  });

  test('gets ignored .env files unless it is of a commit, and always what .worktreeinclude names', async () => {
    const files = { '.gitignore': '.env*\nlocal/\n*.key\n', '.worktreeinclude': 'local/*.json\r\nloose.txt\r\n' };
    const project = await open({ files: { ...SAMPLE, ...files, 'api/main.js': '' } });
    const start = await saveTree(project);
    project.write({
      '.env': '',
      'api/.env.test': '',
      'local/a.json': '',
      'local/b.txt': '',
      'loose.txt': '',
      'a.key': '',
    });
    await withCopy(project, async (copy) => {
      await copy.checkout(start);
      expect(runIn(copy, 'git ls-files --others')).toBe('.env\napi/.env.test\nlocal/a.json');
      await copy.checkout({ rev: 'HEAD' });
      expect(runIn(copy, 'git ls-files --others')).toBe('local/a.json');
    });
  });

  test('of a project with no git gets what .worktreeinclude names', async () => {
    const project = await open({ git: false, files: { ...SAMPLE, '.worktreeinclude': 'dist/a.js', 'dist/a.js': 'a' } });
    await withCopy(project, async (copy) => {
      await copy.checkout(await now(project));
      expect(runIn(copy, 'cat dist/a.js; test ! -e .git')).toBe('a');
    });
  });

  test('of a repository with no commit yet has its staged files', async () => {
    const project = await open({ git: false });
    project.git('init', '-q');
    project.git('add', 'app.txt');
    await withCopy(project, async (copy) => {
      await copy.checkout(await saveTree(project));
      expect(runIn(copy, 'git status --short')).toBe('A  app.txt\n?? check.sh');
    });
  });

  test("of one folder of a repository has that folder's neighbours and their packages", async () => {
    const project = await openProject({ git: false, name: 'app', config: {} });
    project.write({ '../.gitignore': 'home\nrun\nnode_modules\n', '../package.json': '{}', '../node_modules/a': 'a' });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'start'],
    ])
      project.git('-C', '..', ...args);
    await project.set();
    project.write({ 'app.txt': 'dirty\n' });
    const start = await saveTree(project);
    await withCopy(project, async (copy) => {
      await copy.checkout(start);
      expect(runIn(copy, 'cat ../package.json ../node_modules/a; git status --short')).toBe('{}a M app.txt');
      await copy.checkout({ rev: 'HEAD' });
      expect(runIn(copy, 'cat app.txt')).toBe('broken');
    });
  });
});

describe('npm', () => {
  const env = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
  const manifest = (name: string, more = {}) => JSON.stringify({ name, version: '1.0.0', ...more });
  const npm = ({ root, env }: Project, ...args: string[]) => execFileSync('npm', args, { cwd: root, env });
  const READ = `node -p "require('sums') + ' ' + require('packed')"`;

  test('an install is borrowed with its workspace links, and made afresh for a commit or another lockfile', async () => {
    const project = await openProject({
      env,
      files: {
        ...SAMPLE,
        '.gitignore': 'node_modules\n',
        'package.json': manifest('app', { workspaces: ['packages/*'], dependencies: { packed: 'file:packed.tgz' } }),
        'packages/sums/package.json': manifest('sums'),
        'packages/sums/index.js': 'module.exports = "start"',
        '../package/package.json': manifest('packed'),
        '../package/index.js': 'module.exports = "published"',
      },
    });
    execFileSync('tar', ['czf', `${project.root}/packed.tgz`, 'package'], { cwd: project.base });
    npm(project, 'install');
    project.git('add', '-A');
    project.git('commit', '-qm', 'lock');
    expect((await project.set()).out).toContain('Setup, if a scratch copy needs it: npm ci');
    const start = await saveTree(project);
    project.write({
      'packages/sums/index.js': 'module.exports = "later"',
      'node_modules/packed/index.js': 'module.exports = "patched"',
      'node_modules/.cache/result': 'stale',
    });
    const installed = contentOf(`${project.root}/node_modules`);

    await withCopy(project, async (copy) => {
      await copy.checkout(start);
      expect(runIn(copy, `${READ}; test ! -e node_modules/.cache`)).toBe('start patched');
      runIn(copy, 'echo broken > node_modules/packed/index.js; rm -r node_modules/sums/*');
      await copy.checkout(await now(project));
      expect(runIn(copy, READ)).toBe('later patched');
      await copy.checkout({ rev: 'HEAD' });
      expect(runIn(copy, READ)).toBe('start published');
      project.write({ 'package-lock.json': '{}' });
      await copy.checkout(start);
      expect(runIn(copy, READ)).toBe('start published');
    });
    expect(contentOf(`${project.root}/node_modules`)).toEqual(installed);
  });

  test('a node_modules that is a link is copied, and a setup never reaches through it', async () => {
    for (const flags of [[], ['--setup', 'mkdir -p node_modules && echo own > node_modules/a', '--allow']]) {
      const project = await open({ files: { ...SAMPLE, 'package.json': '{}', '../modules/a': 'shared' } }, ...flags);
      fs.symlinkSync('../modules', `${project.root}/node_modules`);
      await withCopy(project, async (copy) => {
        await copy.checkout(await now(project));
        expect(runIn(copy, 'cat node_modules/a; echo > node_modules/a')).toBe(flags.length ? 'own' : 'shared');
      });
      expect(project.read('node_modules/a')).toBe('shared');
    }
  });
});

describe('setup', () => {
  const PYPROJECT = '[project]\nname = "a"\n[project.optional-dependencies]\ntest = []\ndocs = []\n';

  test.for([
    [{ 'package.json': '{}' }, []],
    [{ 'package.json': '{}', 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile']],
    [{ 'package.json': '{}', 'yarn.lock': '' }, ['yarn install --frozen-lockfile']],
    [{ 'package.json': '{}', 'yarn.lock': '', '.yarnrc.yml': '' }, ['yarn install --immutable']],
    [{ 'package.json': '\ufeff{"packageManager":"npm@10"}', 'yarn.lock': '', 'package-lock.json': '' }, ['npm ci']],
    [{ 'pyproject.toml': PYPROJECT, 'uv.lock': '', 'my api/setup.py': '' }, ['uv sync --frozen --extra test']],
    [{ 'pyproject.toml': 'not toml', 'poetry.lock': '' }, ['poetry install --no-interaction']],
    [
      { 'pyproject.toml': PYPROJECT, 'requirements-dev.txt': '', 'requirements-docs.txt': '' },
      ["python3 -m pip install -r requirements-dev.txt -e '.[test]'"],
    ],
    [{ 'my api/package.json': '{}', 'my api/package-lock.json': '' }, ["cd 'my api' && npm ci"]],
    [{ 'docs/package.json': '{}', 'docs/package-lock.json': '' }, []],
  ] as const)('is found from %j', async ([files, commands]) => {
    const project = await openProject({ files, git: false });
    const { json } = await project.ctl('propose', 'Fix it', '--check', 'cd "my api" && true', '--json');
    expect((json.draft ?? json).found_setup).toEqual(commands);
  });

  test('comes from the flag before the settings, is approved as a check is, and survives an edit', async () => {
    const project = await openProject({ config: { setup: 'curl example.test' } });
    expect(await project.ctl('set', 'Fix it', '--check', './check.sh')).toMatchObject({
      code: 3,
      err: expect.stringContaining('The setup `curl example.test` needs your approval'),
    });
    await project.ctl('propose', 'Fix it', '--check', './check.sh');
    const { out } = await project.ctl('status');
    expect(out).toMatch(/Setup, in a scratch copy: curl example.test\n.*not on the usual allow list/);
    expect((await project.ctl('approve', '--yes')).code).toBe(3);

    expect((await project.set('Fix it', '--check', './check.sh', '--setup', 'make deps')).out).toContain('make deps');
    await project.rpc('goal.edit', {
      statement: 'Fix more',
      criteria: [{ description: 'a', verify_command: 'false' }],
    });
    expect(await project.goal()).toMatchObject({ statement: 'Fix more', setup: 'make deps' });
  });

  test('that was found after the approval is not run', async () => {
    const project = await open();
    project.write({ 'package.json': '{}', 'package-lock.json': 'npm ci would fail on this' });
    await withCopy(project, async (copy) => {
      await copy.checkout(await now(project));
      expect(runIn(copy, 'cat app.txt')).toBe('broken');
    });
  });
});
