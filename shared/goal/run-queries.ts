import type { CommitFailure, RunLink } from './run-link.ts';
import type { Goal } from './schema.ts';

/** Why the commit of this very tree was refused, or failed in a clean checkout. */
export const commitFailure = ({ run }: Goal, content: string): CommitFailure | undefined =>
  (run?.commit?.tree === content && run.commit.failure) || undefined;

export const isCommitProven = ({ run }: Goal, content: string): boolean =>
  run?.commit?.tree === content && !run.commit.failure;

/**
 * Whether only a Stop may end the goal. A run's agent that is cut off by a crash or a limit will be resumed, and has
 * not said that it is done.
 */
export const needsStop = (goal: Goal, content: string): boolean => !!goal.run && !isCommitProven(goal, content);

/** When the usage limit that stopped a run's review resets, in milliseconds. Any other goal goes on with no review. */
export function reviewResumesAt({ run, review: { last } }: Goal): number | undefined {
  const at = run && last?.resets_at && Date.parse(last.resets_at);
  return at && last && at > Date.parse(last.at) ? at : undefined;
}

export const awaitsReviewer = (goal: Goal, now: number): boolean => (reviewResumesAt(goal) ?? 0) > now;

// Two agents in one folder would undo each other's edits, so a goal has either a run or the user's own sessions.

export const heldByRun = ({ id, branch }: RunLink): string =>
  `The goal belongs to the run ${id}, which starts its own agent. ${branch ? 'See `goalctl runs`.' : `\`goalctl runs remove ${id}\` frees the goal, and keeps the work.`}`;

export const HELD_BY_SESSION = 'A session works on the goal in this checkout. End it, or type `/goal leave` there.';
