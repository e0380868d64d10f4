import { costOf, isDone, isParked, type Run } from './run.ts';

/** The one command that takes a run further, if there is one. */
export function nextCommand(run: Run): string | null {
  const { id, needs, worktree } = run;
  if (run.removed_at) return null;
  if (!isParked(run)) return `goalctl runs log ${id}`;
  if (needs === 'answer') return `goalctl answer "TEXT" --run ${id}`;
  if (needs === 'review') return `goalctl review --diff --run ${id}`;
  if (needs === 'resume' || run.problem) return `goalctl runs resume ${id}`;
  if (isDone(run) && (!worktree || run.pull_request)) return `goalctl receipt --run ${id}`;
  return isDone(run) && !run.merged_at ? `goalctl runs merge ${id}` : `goalctl runs remove ${id}`;
}

const iso = (time: number | null | undefined) => (time ? new Date(time).toISOString() : null);

/** A run as `goalctl runs --json` gives it. */
export function summaryOf(run: Run) {
  const { id, statement, state, reason, branch, commit, attempts, goal_id, pull_request, problem } = run;
  return {
    id,
    statement,
    state,
    reason,
    branch,
    commit,
    worktree: run.has_worktree && !run.removed_at ? run.worktree : null,
    attempts,
    tokens: run.tokens + run.review.tokens,
    cost_usd: costOf(run),
    until: iso(isParked(run) ? null : (run.wait?.until ?? run.deadline)),
    goal_id,
    started_at: iso(run.started_at),
    parked_at: iso(isParked(run) ? run.parked_at : null),
    merged_at: iso(run.merged_at),
    removed_at: iso(run.removed_at),
    pull_request,
    problem,
    next_command: nextCommand(run),
  };
}

export type RunSummary = ReturnType<typeof summaryOf>;

/** A run as it stands while no runner is there to move it. */
export const withoutRunner = (run: Run): Run =>
  isParked(run) || (run.state === 'queued' && !run.goal_id && run.after.length > 0)
    ? run
    : {
        ...run,
        state: 'stopped',
        needs: 'resume',
        reason: 'The runner has ended, perhaps because the machine restarted',
      };

const STATE_NAMES: Partial<Record<Run['state'], string>> = {
  signed_off: 'signed off',
  ready: 'ready for sign-off',
  needs_you: 'needs you',
};

/** A run's state, as people are told it. */
export const stateName = ({ state }: Pick<Run, 'state'>): string => STATE_NAMES[state] ?? state;
