import { basename, relative, resolve } from 'node:path';
import { git } from '../../shared/git.ts';
import type { Labelled } from './additions.ts';
import type { InstallTarget } from './host-setup.ts';

export async function trackedAmong({ paths, env }: InstallTarget, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const listing = await git(paths.root, env, ['--literal-pathspecs', 'ls-files', '-z', '--', ...files]);
  return listing?.split('\0').filter(Boolean) ?? [];
}

/** The lines that keep these files out of git. Worktrees share one exclude file, so each has a block of its own. */
export async function exclusion(target: InstallTarget, files: string[]): Promise<Labelled[]> {
  const { root } = target.paths;
  const facts = await git(root, target.env, ['rev-parse', '--git-path', 'info/exclude', '--git-dir', '--show-prefix']);
  const [exclude, worktree = '', prefix = ''] = facts?.split('\n') ?? [];
  if (!exclude || files.length === 0) return [];
  const content = files.map((file) => `/${(prefix + file).replace(/[*?[\\]/g, '\\$&')}`).join('\n');
  const label = `goald in ${basename(worktree)}:/${prefix}`;
  return [{ kind: 'block', file: relative(root, resolve(root, exclude)), label, content }];
}
