import type { Change } from './change.ts';
import { liveWorkers } from './queries.ts';
import type { Goal, Session, State } from './schema.ts';

/** What an active goal's workers wait for, while none of them is at work. */
export const IDLE_STATES = ['waking', 'waits_for_reset', 'needs_message', 'in_dialog'] as const;

export type IdleState = (typeof IDLE_STATES)[number];

/** For a goal that the user has continued. A command that is typed in a session decides on that session's turn itself. */
export function wakeWorkers({ state, actor }: Change, goal: Goal): void {
  if (goal.status !== 'active') return;
  for (const worker of liveWorkers(state, goal)) if (worker.id !== actor.session) worker.wake_due = true;
}

/** When the usage limit resets that ended the session's turn, if its host said so. */
export const resetTimeOf = ({ stall }: Session): number | undefined =>
  stall?.resets_at ? Date.parse(stall.resets_at) : undefined;

export function idleStateOf(state: State, goal: Goal | undefined): IdleState | null {
  const workers = goal?.status === 'active' ? liveWorkers(state, goal) : [];
  if (workers.length === 0) return null;
  if (workers.every(({ stall }) => stall?.cause === 'permission')) return 'in_dialog';
  if (workers.some(({ mid_turn }) => mid_turn)) return null;
  const wakeable = workers.filter(({ has_waiter }) => has_waiter);
  if (wakeable.some(({ wake_due }) => wake_due)) return 'waking';
  if (wakeable.some(resetTimeOf)) return 'waits_for_reset';
  return goal?.snooze ? null : 'needs_message';
}

/** For the user, wherever they have answered. */
export const IDLE_TEXTS: Record<IdleState, string> = {
  waking: 'Its session carries on by itself.',
  waits_for_reset: 'Its session carries on by itself when the usage limit resets.',
  needs_message: 'Its session is idle. Send it a message, or type `/goal start` there.',
  in_dialog: "Its session waits at a dialog, which you can close only in the agent's window.",
};
