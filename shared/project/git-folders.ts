import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';

// Hooks ask these questions, so they are answered from git's files, without starting git.

/** An empty `.git` is no repository. A sandbox leaves one as a mount point. */
export const isGitRoot = (folder: string): boolean =>
  existsSync(`${folder}/.git`) && (existsSync(`${folder}/.git/HEAD`) || statSync(`${folder}/.git`).isFile());

export function textIn(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

export interface GitFolders {
  /** The root of the worktree. */
  top: string;
  /** The worktree's own git folder. */
  own: string;
  /** The git folder that all worktrees of the repository share. */
  common: string;
}

/** Of the worktree that holds `folder`. */
export function gitFolders(folder: string): GitFolders | undefined {
  if (!isGitRoot(folder)) return folder === '/' ? undefined : gitFolders(dirname(folder));
  const link = existsSync(`${folder}/.git/HEAD`) ? undefined : /^gitdir: (.+)/.exec(textIn(`${folder}/.git`))?.[1];
  if (!link) return { top: folder, own: `${folder}/.git`, common: `${folder}/.git` };
  const own = resolve(folder, link);
  // After the repository is moved, a linked worktree names a git folder that is gone.
  const isStale = basename(dirname(own)) === 'worktrees' && !existsSync(own);
  return { top: folder, own, common: resolve(own, isStale ? '../..' : textIn(`${own}/commondir`).trim()) };
}

/** Whether the folder is the root of a worktree that `git worktree add` made. */
export function isLinkedWorktree(folder: string): boolean {
  const folders = isGitRoot(folder) && gitFolders(folder);
  return !!folders && folders.own !== folders.common;
}

/** Whether the repository around this folder lists it as a submodule. */
export function isSubmodule(folder: string): boolean {
  const outer = gitFolders(dirname(folder));
  if (!outer) return false;
  const paths = textIn(`${outer.top}/.gitmodules`).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return [...paths].some(([, path]) => path === relative(outer.top, folder));
}
