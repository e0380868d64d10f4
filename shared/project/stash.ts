import { gitSync } from '../git.ts';
import { statOf } from './file-version.ts';
import type { Env } from './paths.ts';

/** The files, from the root, that `git stash pop` would bring back, and would fail on if goald wrote them first. */
export function stashedAmong(root: string, env: Env, files: string[]): string[] {
  const run = (args: string[], input?: string) => gitSync(root, env, args, input)?.split('\n').filter(Boolean);
  const stashes = run(['rev-list', '--walk-reflogs', 'refs/stash', '--']) ?? [];
  if (stashes.length === 0) return [];
  return files.filter((file) => {
    // A stash is a commit of the tracked files. Its first parent is what was checked out, and its third holds the rest.
    const versions = stashes.flatMap((stash) => ['', '^1', '^3'].map((parent) => `${stash}${parent}:./${file}\n`));
    const found = run(['cat-file', '--batch-check=%(objectname)'], versions.join('')) ?? [];
    const blobs = found.map((line) => (line.endsWith(' missing') ? undefined : line));
    const isChanged = stashes.some((_, index) => blobs[3 * index] && blobs[3 * index] !== blobs[3 * index + 1]);
    if (!statOf(`${root}/${file}`)) return isChanged || stashes.some((_, index) => blobs[3 * index + 2]);
    const status = ['--literal-pathspecs', 'status', '--porcelain', '--ignored', '--untracked-files=all', '--', file];
    return isChanged && run(status)?.length === 0;
  });
}
