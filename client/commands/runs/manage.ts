import { existsSync } from 'node:fs';
import { refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import { readRuns } from '../../../shared/runs/files.ts';
import { isDone, isParked, type Run as StoredRun } from '../../../shared/runs/run.ts';
import { stateName, summaryOf } from '../../../shared/runs/summary.ts';
import { clip } from '../../../shared/text.ts';
import { callRunner } from '../../runner/connection.ts';
import { runsText } from '../../terminal/runs-view.ts';
import type { Context, Run } from '../command.ts';
import { placeOfUser, runNamed } from './place.ts';

export const stop: Run = async (context) => {
  const place = await placeOfUser(context);
  const before = runNamed(place, context.args[0]);
  if (!isParked(before)) await callRunner(place, 'stop', { ids: [before.id] });
  const json = summaryOf(runNamed(place, before.id));
  const lead = isParked(before) ? `${before.id} is not at work, so there is nothing to stop.\n` : '';
  return { json, text: lead + runsText([json], context.paint) };
};

async function confirmLoss({ confirm, connection }: Context, { id, worktree }: StoredRun): Promise<void> {
  if (!worktree || !existsSync(worktree)) return;
  const changes = await new Git(worktree, connection.env).line(['status', '--short', '--ignore-submodules=none']);
  if (changes === undefined)
    await confirm(`git no longer knows ${worktree}, so it may hold the only copy of the work.\nDelete it?`);
  else if (changes)
    await confirm(`The worktree of ${id} has changes that no commit holds:\n${clip(changes, 2_000)}\nDelete them?`);
}

/** git itself refuses a branch that holds work of its own. */
async function removeMergedBranch(
  { connection: { paths, env } }: Context,
  { branch, worktree }: StoredRun,
): Promise<string> {
  const git = new Git(paths.root, env);
  if (!branch || !worktree || !(await git.tipOf(branch))) return '';
  const isDeleted = (await git.line(['branch', '--delete', branch])) !== undefined;
  return isDeleted
    ? ` Its branch ${branch} had no unmerged work, and is deleted.`
    : ` Its work is kept on the branch ${branch}. \`git branch -D ${branch}\` deletes that.`;
}

export const remove: Run = async (context) => {
  const place = await placeOfUser(context);
  const run = runNamed(place, context.args[0]);
  const { id } = run;
  if (run.removed_at) throw refused(`${id} is removed already.`);
  if (!isParked(run) && run.goal_id) {
    throw refused(`${id} is ${stateName(run)}. Stop it first: \`goalctl runs stop ${id}\`.`);
  }
  const successor = readRuns(place.queue).runs.find(
    ({ after, goal_id, removed_at }) => after.includes(id) && !goal_id && !removed_at,
  );
  if (successor && !isDone(run)) throw refused(`${successor.id} waits for ${id}. Remove that one first.`);
  if (!isParked(run)) await callRunner(place, 'stop', { ids: [id] });
  await confirmLoss(context, run);
  await callRunner(place, 'remove', { id });
  return { text: `Removed ${id}.${await removeMergedBranch(context, run)}`, json: summaryOf(runNamed(place, id)) };
};
