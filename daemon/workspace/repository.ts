import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { statOf } from '../../shared/project/file-version.ts';
import { isGitRoot } from '../../shared/project/paths.ts';

function firstMatch(file: string, pattern: RegExp): string | undefined {
  try {
    return pattern.exec(readFileSync(file, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** The git folder of the worktree that holds `folder`, and the folder that all worktrees share. */
export function gitFolders(folder: string): { own: string; common: string; top: string } | undefined {
  const stats = isGitRoot(folder) && statOf(`${folder}/.git`);
  if (!stats) return folder === '/' ? undefined : gitFolders(dirname(folder));
  const own = resolve(folder, (stats.isFile() && firstMatch(`${folder}/.git`, /^gitdir: (.+)/)) || '.git');
  return {
    own,
    common: stats.isFile() ? resolve(own, firstMatch(`${own}/commondir`, /(.+)/) ?? '.') : own,
    top: folder,
  };
}

/** Null with no git, and while HEAD is detached, as it is during a rebase. Read on every hook, so without git. */
export function currentBranch(root: string): string | null {
  const folders = gitFolders(root);
  return (folders && firstMatch(`${folders.own}/HEAD`, /^ref: refs\/heads\/(.+)/)) ?? null;
}
