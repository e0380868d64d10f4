import { isSnoozed, liveWorkers } from './queries.ts';
import type { Goal, State } from './schema.ts';

// An active goal's timer runs only while an agent is alive to work on it, or the goal is snoozed.

export const isTimed = (goal: Goal): boolean => !!goal.active_since && !goal.timer?.stopped_at;

const mustBeTimed = (state: State, goal: Goal, now: number) =>
  liveWorkers(state, goal).length > 0 || isSnoozed(goal, now);

/** The goals whose timer runs and should not, or the reverse. */
export const wrongTimers = (state: State, now: number): Goal[] =>
  state.goals.filter((goal) => goal.active_since && isTimed(goal) !== mustBeTimed(state, goal, now));

export const timerStoppedAt = ({ timer }: Goal, at: number): Goal['timer'] => ({
  stopped_at: new Date(at).toISOString(),
  skipped_ms: timer?.skipped_ms ?? 0,
});

export function correctTimers(state: State, now: number): void {
  for (const goal of wrongTimers(state, now)) {
    const { timer } = goal;
    goal.timer = timer?.stopped_at
      ? { stopped_at: null, skipped_ms: timer.skipped_ms + now - Date.parse(timer.stopped_at) }
      : timerStoppedAt(goal, now);
  }
}
