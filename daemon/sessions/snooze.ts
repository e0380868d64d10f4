import { reportStall } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { goalById, isWorker, liveWorkers } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Store } from '../store/store.ts';

type Snooze = NonNullable<Goal['snooze']>;

const GRACE_MS = MINUTE;

export const isOverdue = ({ at, until }: Snooze, now: number): boolean =>
  now - Date.parse(until) >= Math.min(GRACE_MS, Date.parse(until) - Date.parse(at));

export const notResumed = ({ reason }: Snooze): string => `The snooze is over, and nothing has resumed: ${reason}`;

function unattendedSnooze(state: State, goal: Goal, now: number): Snooze | undefined {
  const { snooze } = goal;
  if (!snooze || !isOverdue(snooze, now) || liveWorkers(state, goal).length > 0) return undefined;
  const hasResumed = state.sessions.some(({ id, seen_at }) => isWorker(goal, id) && seen_at > snooze.until);
  const wasTold = goal.progress.some(({ action, at }) => action === 'stalled' && at > snooze.until);
  return hasResumed || wasTold ? undefined : snooze;
}

/** A snooze may outlast every worker, and then there is no session whose silence would call the user. */
export async function callAfterUnattendedSnooze(store: Store, goal: Goal, now: number): Promise<void> {
  if (!unattendedSnooze(store.state, goal, now)) return;
  await store.updateQuietly((change) => {
    const current = goalById(change.state, goal.id);
    const snooze = current && unattendedSnooze(change.state, current, change.now);
    if (!snooze) return;
    reportStall(change, current, clip(oneLine(notResumed(snooze)), 400));
  });
}
