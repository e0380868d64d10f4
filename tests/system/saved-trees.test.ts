import fs from 'node:fs';
import { expect, test } from 'vitest';
import { contentOf, runIn, saveTree, withCopy } from '../support/copies.ts';
import { openProject } from '../support/project.ts';
import { eventually, SAMPLE } from '../support/scratch.ts';

const NOT_FILES = /(^|\/)\.(git|goald)$/;

async function open(options: Parameters<typeof openProject>[0] = {}) {
  const project = await openProject(options);
  await project.set();
  const { id } = await project.goal();
  return { project, id, folder: `${project.paths.goals}/${id}/trees` };
}

test.for([true, false])('a saved tree comes back byte for byte after a restart, git: %s', async (git) => {
  const { project } = await open({ git, files: { ...SAMPLE, 'gone.txt': 'gone', 'src/é "x".txt': 'kept', empty: '' } });
  project.write({ 'app.txt': 'dirty\r\n', 'new/file.sh': '#!/bin/sh\n', 'new/empty': '' });
  project.remove('gone.txt');
  fs.writeFileSync(`${project.root}/binary`, Buffer.from([0, 255, 10, 13]), { mode: 0o600 });
  fs.symlinkSync('../app.txt', `${project.root}/src/link`);
  fs.symlinkSync('nowhere', `${project.root}/dangling`);
  const before = contentOf(project.root, NOT_FILES);
  const source = await saveTree(project);

  project.write({ 'app.txt': 'later', 'later.txt': 'later' });
  project.remove('src');
  await project.restart();
  await withCopy(project, async (copy) => {
    await copy.checkout(source);
    expect(contentOf(copy.root, NOT_FILES)).toEqual(before);
  });
});

test('a tree of many files is saved whole, and committed files of any size are left to git', async () => {
  const sizes = [...Array(520).keys(), 65_520, 65_521, 2 ** 20];
  const files = Object.fromEntries(sizes.map((size) => [`data/${size}`, 'x'.repeat(size)]));
  const { project, id, folder } = await open({ files: { ...SAMPLE, ...files } });
  const { saved } = await saveTree(project);
  const contents = await project.savedTrees().readAll(id, saved, Object.keys(files));
  expect(Object.fromEntries([...contents].map(([path, bytes]) => [path, String(bytes)]))).toEqual(files);
  expect(fs.statSync(`${folder}/${saved}.pack`).size).toBe(0);
});

test('filters and line-ending rules change no saved byte', async () => {
  const { project, id } = await open();
  project.git('config', 'filter.rot.clean', 'tr a-z n-za-m');
  project.git('config', 'filter.rot.smudge', 'tr a-z n-za-m');
  project.write({ '.gitattributes': '*.rot filter=rot\n*.crlf text\n', 'a.rot': 'plain\n', 'a.crlf': 'a\r\nb\r\n' });
  project.git('add', '-A');
  project.git('commit', '-qm', 'filters');
  project.git('update-index', '--assume-unchanged', 'app.txt');
  project.write({ 'app.txt': 'hidden\n' });
  const { saved } = await saveTree(project);
  const read = async (path: string) => (await project.savedTrees().readAll(id, saved, [path])).get(path)?.toString();
  expect(await Promise.all(['a.rot', 'a.crlf', 'app.txt', 'check.sh', 'none'].map(read))).toEqual([
    'plain\n',
    'a\r\nb\r\n',
    'hidden\n',
    SAMPLE['check.sh'],
    undefined,
  ]);
});

test('git answers in the copy as it did, after a stash and a rewritten commit, and its own folder is untouched', async () => {
  const { project } = await open();
  project.git('tag', 'v1');
  project.write({ 'app.txt': 'dirty\n', 'staged.txt': 'needle\n', 'loose.txt': 'needle\n' });
  project.git('add', 'staged.txt');
  const questions = 'git status --short; git grep -l needle; git diff --stat main; git describe --tags; git branch';
  const answers = runIn(project as any, questions);
  const repository = contentOf(`${project.root}/.git`);
  const source = await saveTree(project);
  await withCopy(project, async (copy) => {
    await copy.checkout(source);
    runIn(copy, 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qm copy && git gc -q');
  });
  expect(contentOf(`${project.root}/.git`)).toEqual(repository);

  project.git('stash', '-u');
  project.git('rm', '-q', 'check.sh');
  project.git('commit', '-q', '--amend', '-m', 'rewritten');
  project.git('gc', '-q', '--prune=now');
  await withCopy(project, async (copy) => {
    await copy.checkout(source);
    expect(runIn(copy, questions)).toBe(answers);
  });
});

test('submodules and nested clones are saved, and git works in them', async () => {
  const { project } = await open();
  project.write({ '../library/lib.txt': 'library\n' });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'start'],
  ])
    project.git('-C', '../library', ...args);
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../library', 'module');
  project.git('commit', '-qm', 'module');
  project.git('clone', '-q', '../library', 'clone');
  project.write({ 'module/dirty.txt': 'dirty' });
  const before = contentOf(project.root, NOT_FILES);
  const source = await saveTree(project);
  project.write({ 'module/lib.txt': 'later', 'clone/lib.txt': 'later' });
  await withCopy(project, async (copy) => {
    await copy.checkout(source);
    expect(contentOf(copy.root, NOT_FILES)).toEqual(before);
    expect(runIn(copy, 'git -C module status --short; git -C clone grep -l library')).toBe('?? dirty.txt\nlib.txt');
    await copy.checkout({ rev: 'HEAD' });
    expect(runIn(copy, 'cat module/*; git status --short; test ! -e clone')).toBe('library');
  });
});

test('a link with saved files below it is restored as a folder, not written through', async () => {
  const { project, id } = await open();
  project.write({ '../beside/a.txt': 'start' });
  fs.symlinkSync('../beside', `${project.root}/link`);
  const snapshot = new Map(Object.entries({ link: 'link', 'link/a.txt': 'a' }));
  const saved = await project.savedTrees().save(id, snapshot, project.scannedFiles(snapshot));
  project.write({ '../beside/a.txt': 'later' });
  await withCopy(project, async (copy) => {
    await copy.checkout({ saved });
    expect(runIn(copy, 'cat link/a.txt')).toBe('start');
  });
  expect(project.read('link/a.txt')).toBe('later');
});

test('a clean file takes no room, and its loss from git is said plainly', async () => {
  const { project, id, folder } = await open();
  const { saved } = await saveTree(project);
  expect(fs.statSync(`${folder}/${saved}.pack`).size).toBe(0);
  project.write({ 'app.txt': 'other\n' });
  project.git('commit', '-qa', '--amend', '-m', 'rewritten');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '-q', '--prune=now');
  await expect(project.savedTrees().readAll(id, saved, ['app.txt'])).rejects.toThrow(
    'git no longer has the content of app.txt',
  );
  await expect(withCopy(project, (copy) => copy.checkout({ saved }))).rejects.toThrow(/git no longer has/);
});

test('the changes since a saved tree are listed, and it goes when the goal ends', async () => {
  const { project, id, folder } = await open({ files: { ...SAMPLE, 'old.txt': 'old', 'same.txt': 'same' } });
  fs.symlinkSync('app.txt', `${project.root}/link`);
  const { saved } = await saveTree(project);
  project.write({ 'app.txt': 'other', 'new.txt': 'new', 'same.txt': 'same' });
  project.remove('old.txt');
  expect(await project.savedTrees().changes(id, saved, await project.scan())).toEqual([
    { path: 'app.txt', kind: 'changed' },
    { path: 'new.txt', kind: 'added' },
    { path: 'old.txt', kind: 'deleted' },
  ]);
  await project.ctl('abandon', '--yes');
  await eventually(() => !fs.existsSync(folder));
});
