import { spawnSync } from 'node:child_process';
import { basename, relative, resolve } from 'node:path';
import type { Labelled } from './additions.ts';
import type { Site } from './host-setup.ts';

/** Empty outside a repository. */
function git({ paths, env }: Site, ...args: string[]): string {
  const options = { cwd: paths.root, env, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', '--literal-pathspecs', ...args], options);
  return status === 0 ? stdout : '';
}

export const trackedAmong = (site: Site, files: string[]): string[] =>
  files.length > 0
    ? git(site, 'ls-files', '-z', '--', ...files)
        .split('\0')
        .filter(Boolean)
    : [];

/** The lines that keep these files out of git. Worktrees share one exclude file, so each has a block of its own. */
export function exclusion(site: Site, files: string[]): Labelled[] {
  const facts = git(site, 'rev-parse', '--git-path', 'info/exclude', '--git-dir', '--show-prefix');
  const [exclude, worktree = '', prefix = ''] = facts.split('\n');
  if (!exclude || files.length === 0) return [];
  const { root } = site.paths;
  const content = files.map((file) => `/${(prefix + file).replace(/[*?[\\]/g, '\\$&')}`).join('\n');
  const label = `goald in ${basename(worktree)}:/${prefix}`;
  return [{ kind: 'block', file: relative(root, resolve(root, exclude)), label, content }];
}
