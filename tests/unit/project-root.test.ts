import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findRoot } from '../../shared/project/paths.ts';
import { folderWith } from '../support/folder-with.ts';

test.each([
  ['the git root', { '.git/HEAD': '' }, ''],
  ['the nearest folder with .goald', { '.git/HEAD': '', 'a/.goald/config.json': '' }, '/a'],
  ["a worktree's root, never past it", { '.goald/config.json': '', 'a/.git': 'gitdir: elsewhere' }, '/a'],
  ['the folder itself, with neither', {}, '/a/b'],
])('the project is %s, by real path', (_name, files, expected) => {
  const base = folderWith({ ...files, 'a/b/file': '' });
  symlinkSync(`${base}/a/b`, `${base}/link`);
  expect(findRoot(`${base}/link`)).toBe(base + expected);
});

test("a sandbox's empty .git folder is no root", () => {
  const base = folderWith({ '.git/HEAD': '' });
  mkdirSync(`${base}/src/.git`, { recursive: true });
  expect(findRoot(`${base}/src`)).toBe(base);
});

test('a folder that anyone can write to is never the root of what is below it', () => {
  const base = folderWith({ '.goald/config.json': '', 'mine/file': '' });
  chmodSync(base, 0o1777);
  expect(findRoot(`${base}/mine`)).toBe(`${base}/mine`);
});
