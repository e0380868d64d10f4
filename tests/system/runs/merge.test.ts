import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FIX, runsProject } from '../../support/runs.ts';
import { eventually, type Files, isAlive, SAMPLE, writeFiles } from '../../support/scratch.ts';

type Project = ReturnType<typeof runsProject>;

function commit(project: Project, files: Files) {
  project.write(files);
  project.git('add', ...Object.keys(files));
  project.git('commit', '-qm', 'Meanwhile');
}

test("a merge keeps the user's changes, and is refused where it would overwrite one", async () => {
  const project = runsProject();
  await project.start(FIX);
  commit(project, { 'other.txt': 'other\n' });
  project.write({ 'app.txt': 'my edit\n', 'other.txt': 'my other edit\n' });
  const before = project.checkout();
  expect(await project.ctl('runs', 'merge', 'fix-app')).toMatchObject({
    code: 1,
    out: expect.stringContaining('Nothing was changed'),
  });
  expect([project.checkout(), project.read('app.txt')]).toEqual([before, 'my edit\n']);

  project.git('checkout', 'app.txt');
  expect((await project.ctl('runs', 'merge', 'fix-app')).code).toBe(0);
  expect([project.read('app.txt'), project.read('other.txt')]).toEqual(['fixed\n', 'my other edit\n']);
  expect(await project.list()).toEqual([]);

  const [{ worktree }] = await project.list('--all');
  writeFiles(worktree, { 'mine.txt': 'not committed\n' });
  expect((await project.ctl('runs', 'remove', 'fix-app')).err).toMatch(/mine\.txt[\s\S]*--yes/);
  expect((await project.ctl('runs', 'remove', 'fix-app', '--yes')).code).toBe(0);
  expect([
    fs.existsSync(worktree),
    project.git('branch'),
    project.git('worktree', 'list').trim().split('\n').length,
  ]).toEqual([false, '* main\n', 1]);
  await eventually(() => fs.readdirSync(project.queue.worktrees).length === 0);
  expect((await project.ctl('history', '--json')).json.goals).toHaveLength(1);
});

test.each(['merge', 'remove'])("`runs %s` ends the run's alarm", async (action) => {
  const project = runsProject();
  const alarms = async () => (await project.ctl('status', '--json')).json.alarms;
  await project.start(FIX);
  await eventually(async () => (await alarms()).length === 1);
  expect((await project.ctl('runs', action, 'fix-app')).code).toBe(0);
  await eventually(async () => (await alarms()).length === 0);
});

test('a merge whose result fails the checks changes nothing, and removing the run keeps its branch', async () => {
  const project = runsProject({
    files: { ...SAMPLE, 'check.sh': '#!/bin/sh\ngrep -q fixed app.txt && test ! -e bad.txt\n' },
  });
  await project.start(FIX);
  commit(project, { 'bad.txt': '' });
  const before = project.checkout();
  const { code, out } = await project.ctl('runs', 'merge', 'fix-app', '--yes');
  expect([code, project.checkout(), project.turns().length]).toEqual([1, before, 1]);
  expect(out).toMatch(/fail on the merged result[\s\S]*--send-back/);
  expect((await project.ctl('runs', 'remove', 'fix-app')).out).toContain('kept on the branch goald/fix-app');
  expect(project.git('show', 'goald/fix-app:app.txt')).toBe('fixed\n');
});

test('a conflict is sent back to the agent, which is held until no marker is left', async () => {
  const project = runsProject();
  await project.start(`case $TURN in 1) ${FIX};; 3) echo "fixed, and theirs" > app.txt;; esac`);
  commit(project, { 'app.txt': 'theirs\n' });
  const before = project.checkout();
  const { code, out } = await project.ctl('runs', 'merge', 'fix-app', '--send-back');
  expect([code, project.checkout()]).toEqual([1, before]);
  expect(out).toContain('conflicts with main in app.txt');
  expect(project.prompt(2)).toContain('Resolve the conflicts in app.txt');
  expect(project.prompt(3)).toContain('a merge conflict is left in app.txt');
  expect((await project.ctl('runs', 'merge', 'fix-app')).code).toBe(0);
  expect(project.read('app.txt')).toBe('fixed, and theirs\n');
});

function withRemote(project: Project) {
  const remote = `${project.base}/remote.git`;
  project.git('init', '-q', '--bare', remote);
  project.git('remote', 'add', 'origin', remote);
  const gh =
    '#!/bin/sh\n[ $1 = auth ] && exit\necho "$*" >> "$HOME/gh"\ncat > "$HOME/body"\necho https://example.com/pull/1\n';
  writeFiles(project.home, { 'bin/gh': gh });
  return () => project.git('-C', remote, 'for-each-ref', '--format=%(refname:short)');
}

test('only --pr pushes, with the receipt as the body, and as a draft unless it is proven', async () => {
  const project = runsProject();
  const pushed = withRemote(project);
  await project.start(FIX, 'Stay here', '--check', './check.sh');
  expect(pushed()).toBe('');
  await project.start(FIX, '--pr');
  expect(project.homeFile('body')).toContain('Goal achieved: Fix the app');
  await project.start(
    'touch new.txt; goalctl claim c1 Done',
    'Write docs',
    '--manual',
    'They read well',
    '--pr',
    '--here',
  );
  expect(pushed()).toBe('goald/fix-app\ngoald/write-docs\n');
  expect(project.homeFile('gh').trim().split('\n')).toEqual([
    'pr create --title Fix the app --head goald/fix-app --base main --body-file -',
    'pr create --title Write docs --head goald/write-docs --base main --draft --body-file -',
  ]);
});

test('a commit that holds a secret is not pushed', async () => {
  const project = runsProject({ env: { SERVICE_TOKEN: 'k9Qz7Lm2Xv4Bn8Rt' } });
  const pushed = withRemote(project);
  const { code, out } = await project.start(`${FIX}; echo "$SERVICE_TOKEN" > token.txt`, '--pr');
  expect([code, pushed()]).toEqual([1, '']);
  expect(out).toContain('hold a secret (the value of SERVICE_TOKEN)');
});

test('a renamed repository keeps its runs, and a copy has none', async () => {
  const check = `#!/bin/sh\ngrep -q fixed app.txt && test -e local.txt\n`;
  const files = { ...SAMPLE, 'check.sh': check, '.gitignore': 'local.txt\n', '.worktreeinclude': 'local.txt\n' };
  const project = runsProject({ files });
  project.write({ 'local.txt': '' });
  await project.start(FIX);
  commit(project, { 'other.txt': 'other\n' });
  await eventually(() => !project.runnerPid() || !isAlive(project.runnerPid()));
  const [copy, renamed] = [`${project.root}-copy`, `${project.root}-renamed`];
  fs.cpSync(project.root, copy, { recursive: true });
  expect((await project.ctl('runs', '--json', '-C', copy)).json).toEqual([]);

  fs.renameSync(project.root, renamed);
  fs.mkdirSync(project.root);
  const there = (...args: string[]) => project.ctl(...args, '-C', renamed);
  expect((await there('runs', '--json')).json).toMatchObject([{ id: 'fix-app', state: 'proven' }]);
  expect(await there('runs', 'merge', 'fix-app')).toMatchObject({ code: 0 });
  expect((await there('receipt', '--run', 'fix-app')).out).toContain('The checks passed in a clean checkout');
  expect((await there('runs', 'remove', 'fix-app')).out).toContain('is deleted');
});
