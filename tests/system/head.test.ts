import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';
import type { ScratchOptions } from '../support/scratch.ts';

/** The check passes at HEAD~1 and fails at HEAD. */
async function withRegression(options?: ScratchOptions) {
  const project = await openProject(options);
  for (const text of ['fixed', 'broken again']) {
    project.write({ 'app.txt': text });
    project.git('commit', '-qam', text);
  }
  return project;
}

const statusOf = async (project: Project) => (await project.goal()).status;

describe('when the user moves HEAD', () => {
  test.each([
    ['a checkout of an earlier commit', ['checkout', '-q', 'HEAD~1'], ['checkout', '-q', 'main']],
    ['a bisect', ['bisect', 'start', 'HEAD', 'HEAD~2'], ['bisect', 'reset']],
    ['another branch', ['checkout', '-qb', 'old', 'HEAD~1'], ['checkout', '-q', 'main']],
    [
      'a rebase in progress',
      ['-c', 'sequence.editor=sed -i.old 1s/pick/edit/', 'rebase', '-i', 'HEAD~2'],
      ['rebase', '--abort'],
    ],
  ])('%s pauses the goal and calls the user, until HEAD is back', async (_name, away, back) => {
    const project = await withRegression();
    await project.set();
    project.git(...away);
    await project.rpc('goal.evaluate');
    expect(await project.status()).toMatchObject({
      goal: { status: 'paused' },
      alarm: { reason: expect.stringContaining('carries on when HEAD is back on main') },
    });
    expect((await project.ctl('status')).out).toContain('when HEAD is back on main');
    await project.restart();
    project.git(...back);
    await project.pass(2_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'active', branch: 'main' }, alarm: null });
    expect((await (await project.worker()).stop()).hold).toContain('broken again');
  });

  test('a goal that was set on a detached commit waits for that commit', async () => {
    const project = await withRegression();
    project.git('checkout', '-q', '--detach');
    await project.set();
    project.git('checkout', '-q', 'HEAD~1');
    expect(await statusOf(project)).toBe('paused');
    project.git('checkout', '-q', '--detach', 'main');
    expect(await statusOf(project)).toBe('active');
  });

  test.each(['before', 'after'])("the user's own pause, %s the move, is not lifted", async (when) => {
    const project = await withRegression();
    await project.set();
    if (when === 'after') project.git('checkout', '-q', 'HEAD~1');
    expect((await project.ctl('pause')).code).toBe(0);
    if (when === 'before') project.git('checkout', '-q', 'HEAD~1');
    await project.pass(2_000);
    project.git('checkout', '-q', 'main');
    await project.pass(2_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'paused' }, alarm: null });
  });

  test("a move during a worker's test run is not the worker's", async () => {
    const project = await withRegression();
    await project.set();
    const agent = await project.worker();
    await agent.shell('git status && npm test', () => project.git('checkout', '-qb', 'old', 'HEAD~1'));
    await agent.stop();
    expect(await project.goal()).toMatchObject({ status: 'paused', branch: 'main' });
  });

  test.each([
    ['and stays away', '', 'paused'],
    ['and comes back', 'git checkout -q main', 'active'],
  ])('a move in the middle of a round, %s, proves nothing', async (_name, back, status) => {
    const check = `#!/bin/sh\n[ -e "$HOME/move" ] || exit 1\nrm "$HOME/move"\ngit checkout -q HEAD~1\ngrep -q fixed app.txt\n${back}\n`;
    const project = await withRegression({ files: { 'app.txt': '', 'check.sh': check } });
    await project.set();
    project.write({ '../home/move': '' });
    await project.ctl('check');
    expect(await statusOf(project)).toBe(status);
  });

  test('a report that was written while HEAD was away does not count when it is back', async () => {
    const project = await withRegression({ files: { 'app.txt': '', '.gitignore': 'junit.xml\n' } });
    const criteria = [{ description: 'CI is green', verify_report: 'junit.xml', verify_expect: 'failed == 0' }];
    project.write({ '../home/goal.json': JSON.stringify({ statement: 'Fix the app', criteria }) });
    await project.set('--file', `${project.home}/goal.json`, '--yes');
    project.git('checkout', '-q', 'HEAD~1');
    expect(await statusOf(project)).toBe('paused');
    execFileSync('sh', ['-c', `echo '<testsuite><testcase name="a"/></testsuite>' > junit.xml; sleep 0.1`], {
      cwd: project.root,
    });
    project.git('checkout', '-q', 'main');
    await project.pass(120_000);
    await project.ctl('check');
    await project.pass(120_000);
    expect(await statusOf(project)).toBe('active');
  });

  test('a failure that only another commit has is not work to be done', async () => {
    const project = await withRegression();
    project.git('checkout', '-qb', 'green', 'HEAD~1');
    await project.set();
    project.git('checkout', '-q', '--detach', 'main');
    await project.ctl('check');
    project.git('checkout', '-q', 'green');
    await project.pass(2_000);
    await project.ctl('check');
    expect(await statusOf(project)).not.toBe('achieved');
  });
});

describe('when a worker detaches HEAD', () => {
  async function detached() {
    const project = await withRegression();
    await project.set();
    const agent = await project.worker();
    await agent.shell('git checkout HEAD~1', () => project.git('checkout', '-q', 'HEAD~1'));
    await project.pass(2_000);
    expect(await statusOf(project)).toBe('active');
    expect((await agent.stop()).hold).toContain('HEAD is detached');
    return { project, agent };
  }

  test('it is told once to bring it back, and nothing is proven there', async () => {
    const { project, agent } = await detached();
    expect((await agent.stop()).notice).toContain('HEAD moved from main');
    expect(await statusOf(project)).toBe('paused');
  });

  test('the goal is proven once its work is on a branch', async () => {
    const { project, agent } = await detached();
    await agent.shell('git checkout main', () => project.git('checkout', '-q', 'main'));
    await agent.edit({ 'app.txt': 'fixed at last' });
    await agent.stop();
    expect((await project.goal()).ending?.how).toBe('proven');
  });
});

/**
 * For a git older than 2.45, which has no reftables. Lays the repository out as goald sees one: the HEAD file is a stub,
 * only git knows the real HEAD, and the list of tables changes when that moves.
 */
function imitateReftable(project: Project) {
  const folder = `${project.root}/.git`;
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  project.write({ '.git/real/commondir': '..\n', '.git/reftable/tables.list': '' });
  for (const name of ['HEAD', 'index']) copyFileSync(`${folder}/${name}`, `${folder}/real/${name}`);
  project.write({
    '.git/HEAD': 'ref: refs/heads/.invalid\n',
    '.git/hooks/post-checkout': `#!/bin/sh\necho table >> ${folder}/reftable/tables.list\n`,
    '../home/bin/git': `#!/bin/sh\n[ "$PWD" != ${project.root} ] || export GIT_DIR=${folder}/real\nexec ${git} "$@"\n`,
  });
}

test('HEAD is read from a reftable', async () => {
  const project = await withRegression({ env: { GIT_DEFAULT_REF_FORMAT: 'reftable' } });
  if (!project.read('.git/HEAD').includes('.invalid')) imitateReftable(project);
  await project.set();
  expect((await project.goal()).branch).toBe('main');
  project.git('checkout', '-q', 'HEAD~1');
  expect(await statusOf(project)).toBe('paused');
  project.git('checkout', '-q', 'main');
  expect(await statusOf(project)).toBe('active');
});

test.each([
  ['./begin.sh', { 'begin.sh': '#!/bin/sh\ngit checkout -qb feature\n' }],
  ['npm run begin', { 'package.json': '{"scripts": {"begin": "git switch -c feature"}}' }],
  ['python3 begin.py', { 'begin.py': "subprocess.run(['git', 'switch', '-c', 'feature'])\n" }],
])("the goal follows a branch that the worker's %s makes", async (line, files) => {
  const project = await openProject();
  project.write(files);
  await project.set();
  const agent = await project.worker();
  await agent.shell(line, () => project.git('checkout', '-qb', 'feature'));
  expect(await project.goal()).toMatchObject({ status: 'active', branch: 'feature' });
});
