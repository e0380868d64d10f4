import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { codeOf } from '../errors.ts';
import { textIn } from '../project/git-folders.ts';
import type { Env } from '../project/paths.ts';
import { readRuns, runFolder, writeRun } from './files.ts';
import { type QueuePaths, queuePaths, queuePathsOf } from './paths.ts';

// A queue is kept under a name made from its repository's path. When the repository gets another path, the runs follow it.

/** A worktree stays where it is, and still names the repository's old path. */
function repairWorktree({ common }: QueuePaths, worktree: string, env: Env): void {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  spawnSync('git', ['--git-dir', common, 'worktree', 'repair', worktree], { env });
}

/** The last path is written last, so the next attempt completes what a crash left. */
function moveRuns(from: QueuePaths, to: QueuePaths, env: Env): void {
  const moved = (path: string) =>
    `${path}/`.startsWith(`${from.repository}/`) ? to.repository + path.slice(from.repository.length) : path;
  mkdirSync(to.runs, { recursive: true, mode: 0o700 });
  for (const { id } of readRuns(from).runs) {
    if (!existsSync(runFolder(to, id))) renameSync(runFolder(from, id), runFolder(to, id));
  }
  for (const run of readRuns(to).runs) {
    if (run.worktree && !run.removed_at) repairWorktree(to, run.worktree, env);
    writeRun(to, { ...run, checkout: moved(run.checkout), root: run.worktree ? run.root : moved(run.root) });
  }
  writeFileSync(to.lastPath, to.common);
}

/** `queuePaths`, once a renamed or moved repository has its runs again. */
export function findQueue(folder: string, env: Env): QueuePaths | undefined {
  const queue = queuePaths(folder, env);
  const lastPath = queue && textIn(queue.lastPath);
  if (!queue || !lastPath || lastPath === queue.common) return queue;
  const earlier = queuePathsOf(lastPath, env);
  // A copy is another repository, and the runs stay with the original.
  if (textIn(earlier.lastPath) === lastPath) return queue;
  try {
    moveRuns(earlier, queue, env);
  } catch (error) {
    // Another command is doing the same.
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return queue;
}
