import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { messageOf } from '../../shared/errors.ts';
import { Git } from '../../shared/git-command.ts';
import { sendSignal } from '../../shared/process.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { RunnerPlace } from './connection.ts';
import { runUnattended } from './unattended.ts';
import { addWorktree, removeWorktree } from './worktree.ts';

interface Merge extends RunnerPlace {
  /** The root of the user's checkout. */
  top: string;
  head: string;
  commit: string;
  message: string;
}

/** A merge that was interrupted has left its worktree, which is named for its process. */
async function removeAbandonedMerges(top: string, worktrees: string, env: Env): Promise<void> {
  for (const name of existsSync(worktrees) ? readdirSync(worktrees) : []) {
    const pid = Number(/^\.merge-(\d+)$/.exec(name)?.[1]);
    if (pid && !sendSignal(pid, 0)) await removeWorktree(top, `${worktrees}/${name}`, env);
  }
}

/** Merges in a scratch worktree, with the user's hooks and signing. No branch moves. */
export async function mergeAside({
  queue,
  env,
  top,
  head,
  commit,
  message,
}: Merge): Promise<{ merged: string } | { conflicts: string[] }> {
  const base = await new Git(top, env).line(['merge-base', head, commit]);
  if (base === commit || base === head) return { merged: base === head ? commit : head };
  const mark = randomUUID();
  const scratch = `${queue.worktrees}/.merge-${process.pid}`;
  await removeAbandonedMerges(top, queue.worktrees, env);
  const git = new Git(scratch, env);
  try {
    await addWorktree(top, scratch, head, null, { env, mark });
    const failure = await runUnattended(
      ['git', 'merge', '--no-ff', '--no-edit', '--message', message, commit],
      scratch,
      env,
    ).then(
      () => undefined,
      (error) => error,
    );
    if (!failure) return { merged: (await git.text(['rev-parse', 'HEAD'])).trim() };
    const conflicts = await git.conflicts();
    if (conflicts.length > 0) return { conflicts };
    throw failure;
  } finally {
    await removeWorktree(top, scratch, env);
  }
}

/** Moves the user's branch from where it was to the merged commit. Says why not, if that could lose something. */
export async function moveBranch(top: string, env: Env, from: { branch: string; commit: string }, to: string) {
  const git = new Git(top, env);
  const [branch, head] = await Promise.all([git.line(['branch', '--show-current']), git.commitNamed('HEAD')]);
  if (branch !== from.branch || head !== from.commit) return 'Your checkout moved while the checks ran. Merge again.';
  // By default git overwrites an ignored file, such as .env, and may stash the user's changes.
  const argv = ['git', 'merge', '--ff-only', '--no-overwrite-ignore', '--no-autostash', '--quiet', to];
  return runUnattended(argv, top, env).then(
    () => undefined,
    (error) => `The checks pass, but your checkout cannot take the result. ${messageOf(error)}`,
  );
}
