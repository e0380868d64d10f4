import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { refused } from '../../shared/errors.ts';
import { Git, PARALLEL_CHECKOUT, withoutGitLocations } from '../../shared/git-command.ts';
import { isGitRoot } from '../../shared/project/git-folders.ts';
import type { Env } from '../../shared/project/paths.ts';
import { removeAll } from '../../shared/project/remove-all.ts';
import type { Run } from '../../shared/runs/run.ts';
import { Serial } from '../../shared/serial.ts';
import { runMarked } from '../agents/marked-processes.ts';

/** git fails on another worktree's record while that is half written. */
const records = new Serial();

export interface GitPlace {
  env: Env;
  /** git bears it, so that none is left half-way through a checkout when the runner is killed. */
  mark: string;
  signal?: AbortSignal;
}

/** For git's slow commands. It runs no hook, and asks nobody for a password. */
async function slowGit(cwd: string, args: string[], { env, mark, signal }: GitPlace): Promise<void> {
  let output = '';
  const keep = (chunk: Buffer) => {
    output = (output + chunk).slice(-1_000);
  };
  const options = {
    cwd,
    signal,
    env: { ...withoutGitLocations(env), GIT_TERMINAL_PROMPT: '0' },
    onStdout: keep,
    onStderr: keep,
  };
  const end = await runMarked(
    ['git', '-c', 'core.hooksPath=/dev/null', '-c', PARALLEL_CHECKOUT, ...args],
    mark,
    options,
  );
  signal?.throwIfAborted();
  if (end.kind !== 'exited' || end.code !== 0)
    throw refused(`git failed in ${cwd}: ${output.trim() || 'it did not start'}`);
}

/** Checks out the submodules that the user has, from the user's own copies, so that no network is needed. */
async function addSubmodules(from: string, to: string, place: GitPlace): Promise<void> {
  if (!existsSync(`${to}/.gitmodules`)) return;
  const settings = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  for (const setting of await new Git(to, place.env).records(settings).catch(() => [])) {
    const [key = '', path = ''] = setting.split(/\n(.*)/s);
    if (!isGitRoot(`${from}/${path}`)) continue;
    const url = `${key.replace(/path$/, 'url')}=${from}/${path}`;
    const options = ['-c', 'protocol.file.allow=always', '-c', url, '--literal-pathspecs'];
    await slowGit(to, [...options, 'submodule', '--quiet', 'update', '--init', '--checkout', '--', path], place);
    await addSubmodules(`${from}/${path}`, `${to}/${path}`, place);
  }
}

export function removeWorktree(repository: string, worktree: string, env: Env): Promise<void> {
  return records.run(async () => {
    await removeAll(worktree);
    // Not `prune`, which would also forget a worktree of the user's on a disk that is unplugged.
    await new Git(repository, env).line(['worktree', 'remove', '--force', '--force', worktree]);
  });
}

/** Makes a worktree at a commit, on a new branch or on none. What an earlier attempt left of it goes first. */
export async function addWorktree(
  top: string,
  worktree: string,
  commit: string,
  branch: string | null,
  place: GitPlace,
) {
  const tip = branch && (await new Git(top, place.env).tipOf(branch));
  if (tip && tip !== commit) {
    throw refused(
      `The branch ${branch} exists, and holds other work. Rename it with \`git branch -m\`, then resume the run.`,
    );
  }
  if (tip || existsSync(worktree)) await removeWorktree(top, worktree, place.env);
  mkdirSync(dirname(worktree), { recursive: true, mode: 0o700 });
  const where = !branch ? ['--detach', worktree, commit] : tip ? [worktree, branch] : ['-b', branch, worktree, commit];
  await records.run(() => slowGit(top, ['worktree', 'add', '--quiet', ...where], place));
}

/** A run's worktree, with the work of all its predecessors. */
export async function prepareWorktree(top: string, run: Run, starts: string[], place: GitPlace): Promise<void> {
  const worktree = run.worktree ?? '';
  const [first = run.base, ...others] = starts;
  const git = new Git(top, place.env);
  const earlier = run.branch && others.length > 0 ? await git.tipOf(run.branch) : undefined;
  // An earlier attempt may have merged some of them already.
  const hasFirst = earlier && (await git.line(['merge-base', '--is-ancestor', first, earlier])) !== undefined;
  await addWorktree(top, worktree, hasFirst ? earlier : first, run.branch, place);
  for (const commit of others) {
    await slowGit(worktree, ['merge', '--quiet', '--no-edit', '--ff', commit], place).catch(async (error) => {
      await new Git(worktree, place.env).line(['merge', '--abort']);
      const advice = 'Merge them yourself, and start this ticket again from the result.';
      throw refused(`The work of ${run.after.join(' and ')} cannot be joined. ${advice} ${error.message}`);
    });
  }
  await addSubmodules(top, worktree, place);
}
