import { spawnSync } from 'node:child_process';
import { basename, relative, resolve } from 'node:path';
import { git, gitEnvironment } from '../../shared/git.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import type { Labelled } from '../../shared/setup/additions.ts';
import { oneLine } from '../../shared/text.ts';
import type { Diagnosis, InstallTarget } from './host-setup.ts';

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

/** Says whether git lists the project's files. Where it does not, goald walks the folder and knows no ignore rule. */
export function diagnoseGit({ paths: { root }, env }: InstallTarget): Diagnosis {
  const subject = 'git';
  const top = gitFolders(root)?.top;
  const meanwhile = 'goald looks at every file outside vendor folders';
  if (!top) return { subject, state: 'ok', detail: `No repository, so ${meanwhile}.` };
  const options = { cwd: root, env: { ...gitEnvironment(env), LC_ALL: 'C' }, encoding: 'utf8' } as const;
  const { status, stderr, error } = spawnSync('git', ['rev-parse', '--git-dir'], options);
  if (status === 0) return { subject, state: 'ok', detail: `Reads the repository at ${top}.` };
  const warning = (cause: string, remedy: string): Diagnosis => ({
    subject,
    state: 'warn',
    detail: `${cause}, so ${meanwhile}, ignored ones too.`,
    remedy,
  });
  if (error) return warning('git cannot be started', 'Install git, and put it on the PATH.');
  if (!stderr.includes('safe.directory')) {
    return warning(`git cannot read ${top} (${oneLine(stderr)})`, 'Mend the repository, or upgrade git.');
  }
  const folder = `'${top.replaceAll("'", "'\\''")}'`;
  return warning(
    `git refuses ${top} for its ownership: it belongs to another user`,
    `If you trust it, run \`git config --global --add safe.directory ${folder}\`.`,
  );
}
