import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { statOf } from '../../shared/project/file-version.ts';
import { type Env, isGitRoot } from '../../shared/project/paths.ts';

/** git's output, or undefined if it failed. It takes no lock, and no variable points it at another repository. */
export function git(cwd: string, env: Env, args: string[], input = ''): Promise<string | undefined> {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = env;
  const options = { cwd, env: { ...rest, GIT_OPTIONAL_LOCKS: '0' }, maxBuffer: 2 ** 29, timeout: 120_000 };
  return new Promise((done) => {
    const child = execFile('git', ['-c', 'core.fsmonitor=false', ...args], options, (error, stdout) =>
      done(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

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
