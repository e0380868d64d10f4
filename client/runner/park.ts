import { messageOf } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { isFinished, isParked, type Run } from '../../shared/runs/run.ts';
import { call } from '../connection/client.ts';
import { stopDaemon } from '../connection/stop-daemon.ts';
import { awaitQuiet, daemonOf, putToRest } from './daemons.ts';
import { endLeftovers } from './marks.ts';
import { type Parking, standingOf } from './next-step.ts';
import type { Queue } from './queue.ts';

export const STOPPED_BY_USER = 'Stopped by the user';

/** The new tests are examined after the agent is let go, to inform the sign-off. */
const EXAMINATION_MS = 30 * MINUTE;

/** Gives the commit that holds the work. */
async function keepWork(queue: Queue, run: Run, goal: Goal | undefined, { state }: Parking, signal: AbortSignal) {
  const daemon = daemonOf(queue, run);
  const proven =
    goal?.ending?.how === 'proven' || goal?.ending?.how === 'signed_off' ? goal.run?.commit?.id : undefined;
  if (!goal?.run || proven) {
    if (run.worktree) await stopDaemon(daemon);
    return proven ?? run.commit;
  }
  const patience = AbortSignal.any([signal, AbortSignal.timeout(EXAMINATION_MS)]);
  if (state === 'ready') await awaitQuiet(daemon, patience).catch(() => {});
  const commit = await putToRest(queue, run);
  // With no runner to watch it, the project's own goal must call the user by itself again.
  if (!run.worktree && isLive(goal) && (state === 'stopped' || state === 'failed'))
    await call(daemon, 'run.attach', { run: null });
  return state === 'ready' ? (goal.run.commit?.id ?? commit) : commit;
}

/** Ends all that runs for a run, keeps its work, and records why. It never rejects. */
export async function parkRun(queue: Queue, run: Run, parking: Parking, signal: AbortSignal): Promise<void> {
  const { state, reason, needs, isUsersDoing } = parking;
  const goal = queue.goalOf(run);
  const changes: Partial<Run> = { state, reason, needs, problem: null, stop_reason: null, parked_on: standingOf(goal) };
  try {
    await endLeftovers(run);
    changes.commit = await keepWork(queue, run, goal, parking, signal);
    if (run.remote && isFinished(parking)) {
      const { openPullRequest } = await import('./pull-request.ts');
      changes.pull_request = await openPullRequest(queue, { ...run, ...changes });
    }
  } catch (error) {
    changes.problem = await queue.secrets.mask(messageOf(error));
    if (isFinished(parking)) changes.commit ??= goal?.run?.commit?.id ?? null;
  }
  const isNews = !isUsersDoing && reason !== STOPPED_BY_USER && !isParked(run);
  const { tokens, cost_usd } = goal?.review ?? run.review;
  queue.record(run, { ...changes, review: { tokens, cost_usd }, parked_at: Date.now(), news: isNews ? 'due' : null });
}
