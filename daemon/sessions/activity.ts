import type { ApiError } from '../../shared/hosts/api-error.ts';
import type { SessionEvent } from '../../shared/rpc/events.ts';

export type Phase =
  | { kind: 'working' }
  /** A permission prompt or a question is open. `since` is on the steady clock. */
  | { kind: 'asking'; since: number; reason: string }
  /** The user stopped the turn, so the silence that follows is no stall. */
  | { kind: 'interrupted' }
  /** Its Stop was allowed. `isWaiting`: so that it could wait for something. `wakeAt` is on the wall clock. */
  | { kind: 'stopped'; isWaiting: boolean; wakeAt?: number };

export type StallCause = 'api_error' | 'died' | 'ended' | 'permission' | 'silence';

/** What a session is doing right now. None of it needs to outlive the daemon. */
export interface Activity {
  phase: Phase;
  /** On the steady clock, so that a sleeping laptop is not taken for a silent agent. */
  lastEventAt: number;
  lastEvent?: SessionEvent['type'];
  promptCount: number;
  stopsWaiting: number;
  /** The holds since the user's prompt. */
  holdsInTurn?: number;
  /** The causes that the user has been called about, until the session works again. */
  reported: Set<StallCause>;
  /** The starts of prompts that a machine is going to send. */
  machinePrompts: string[];
  /** How often it was woken for a limit's reset, and the earliest that may happen again. */
  resetWakes?: { count: number; notBefore: number };
  /** Another git worktree that it has worked in. */
  worktree?: string;
  /** A line that was rewritten to follow goald's run never reached goald, so no other is rewritten. */
  hasRewriteFailed?: boolean;
  wasToldOfDetachedHead?: boolean;
  transcript?: { path: string; endsInInterrupt: boolean; endsInError?: ApiError | null };
}

export const newActivity = (now: number): Activity => ({
  phase: { kind: 'working' },
  lastEventAt: now,
  promptCount: 0,
  stopsWaiting: 0,
  reported: new Set(),
  machinePrompts: [],
});

/** Whether the session sends no hook until something else happens: a subagent's end, a wake-up or the user's answer. */
export const isWaiting = ({ phase }: Activity): boolean =>
  phase.kind === 'asking' || (phase.kind === 'stopped' && phase.isWaiting);

export const wasInterrupted = ({ phase, transcript }: Activity): boolean =>
  phase.kind === 'interrupted' || !!transcript?.endsInInterrupt;
