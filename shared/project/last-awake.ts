import { utimesSync } from 'node:fs';
import type { State } from '../goal/schema.ts';
import { isTimed, timerStoppedAt } from '../goal/timer.ts';
import { statOf } from './file-version.ts';
import type { Paths } from './paths.ts';

// The time on the marker file says when a daemon last ran, so that even a killed one leaves a record.

export function markAwake({ live }: Paths, now: number): void {
  try {
    utimesSync(live, now / 1000, now / 1000);
  } catch {
    // The store reports a state folder that cannot be written.
  }
}

/** The state as it stands with no daemon: no time has counted since the last one ran. */
export function asLastAwake({ live }: Paths, state: State): State {
  const recorded = state.goals.flatMap(({ progress }) => progress.slice(-1).map(({ at }) => Date.parse(at)));
  const at = Math.max(Math.round(statOf(live)?.mtimeMs ?? 0), ...recorded);
  const goals = state.goals.map((goal) => (isTimed(goal) ? { ...goal, timer: timerStoppedAt(goal, at) } : goal));
  return { ...state, goals };
}
