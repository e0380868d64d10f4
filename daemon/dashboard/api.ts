import type { Action } from '../../shared/goal/change.ts';
import { isReadyForSignOff } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Result, Status } from '../../shared/rpc/methods.ts';
import { shortHash } from '../../shared/text.ts';

// What the server and the page say to each other.

/** A figure from each time that it changed, in epoch milliseconds, until the next. */
export interface Line {
  label: string;
  points: [at: number, value: number][];
}

export type Measure = 'met' | 'failing' | 'coverage' | 'lint' | 'value' | 'tokens';

export interface Moment {
  seq: number;
  at: string;
  action: Action;
  /** The goal was blocked only for the user's sign-off. */
  ready?: boolean;
  note: string;
  by: string;
}

/** How a goal got where it is. */
export interface Trail {
  lines: Record<Measure, Line[]>;
  /** Newest first. */
  timeline: Moment[];
  /** How many older entries only the history has. */
  omitted: number;
  from: number;
  until: number;
}

export interface DraftView {
  id: string;
  origin: string;
  terms: string;
  warning: string;
  /** The commands that need the user's explicit leave, and why. */
  unlisted: { command: string; why: string }[];
  /** The live goal that it would take the place of. */
  replaces: { id: string; statement: string } | null;
}

export interface GoalOutline extends Pick<Goal, 'id' | 'statement' | 'status' | 'session' | 'ending' | 'blocked_kind'> {
  /** It is blocked only for the user's sign-off. */
  ready: boolean;
}

export function outlineOf(goal: Goal): GoalOutline {
  const { id, statement, status, session, ending, blocked_kind } = goal;
  return { id, statement, status, session, ending, blocked_kind, ready: isReadyForSignOff(goal) };
}

export interface View
  extends Pick<Status, 'alarm' | 'sessions' | 'stop' | 'verifying' | 'checking' | 'queued' | 'problems'> {
  now: number;
  project: string;
  /** The goal that was asked for, or else the project's. */
  goal: Goal | null;
  /** Whether only the history still has it. */
  isPast: boolean;
  /** The project's goal and the sessions' own, less the one shown. */
  others: GoalOutline[];
  draft: DraftView | null;
  trail: Trail | null;
}

export type Review = Result<'goal.review'>;

const ROUTINE: ReadonlySet<Action> = new Set<Action>(['evaluation', 'held', 'waiting', 'task added', 'task started']);

export const isRoutine = ({ action }: Pick<Moment, 'action'>): boolean => ROUTINE.has(action);

/** A sign-off carries one of these, and so applies only to what the user saw. */
export const claimMark = ({ description, claim }: Criterion): string => shortHash(JSON.stringify([description, claim]));
export const changesMark = ({ findings, diff }: Review): string => shortHash(JSON.stringify([findings, diff]));
