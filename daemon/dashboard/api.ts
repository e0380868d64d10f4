import type { Action } from '../../shared/goal/change.ts';
import { checksOf, isReadyForSignOff, openManual } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { GoalSummary } from '../../shared/project/history-summary.ts';
import type { Result, Status } from '../../shared/rpc/methods.ts';
import type { RunLogLine } from '../../shared/runs/files.ts';
import type { Run } from '../../shared/runs/run.ts';
import type { RunSummary } from '../../shared/runs/summary.ts';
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

/** Something that an agent has done, or is doing. */
export interface Activity {
  at: string;
  kind: Exclude<RunLogLine['kind'], 'state'> | 'command' | 'edit';
  text: string;
}

export interface RunRow extends RunSummary, Pick<Run, 'needs'> {
  checks: { met: number; all: number };
  activity: Activity | null;
  /** What an answer to the run must name. */
  question: { goal: string; seen: string } | null;
  /** Differs after any change to its goal. */
  version: string;
}

export interface View
  extends Pick<Status, 'alarm' | 'sessions' | 'stop' | 'idle' | 'verifying' | 'checking' | 'queued' | 'problems'> {
  now: number;
  project: string;
  /** The goal that was asked for, or else the project's. */
  goal: Goal | null;
  /** The params that name that goal, in a button or a request. */
  subject: { goal: string; run?: string };
  /** How the goal stands towards the user, which an answer must name. */
  seen: string;
  /** Differs when the goal's files do. */
  tree: string;
  /** The criteria whose results are about files that have changed since. */
  outdated: string[];
  /** Newest first. */
  activity: Activity[];
  /** The run that was asked for, or that works on the goal. */
  run: RunRow | null;
  runs: RunRow[];
  /** The branch that a run would be merged into. */
  branch: string | null;
  /** Whether only the history still has it. */
  isPast: boolean;
  /** The project's goal and the sessions' own, less the one shown. */
  others: GoalOutline[];
  draft: DraftView | null;
  trail: Trail | null;
}

export type Review = Result<'goal.review'>;

/** `span` says what is compared, or why nothing can be. Only a live goal's has `tree`. */
export type Diff = Omit<Result<'goal.diff'>, 'tree'> & { span: string; tree?: string };

export type PastGoal = GoalSummary & { run?: string };

export interface WholeOutput {
  text: string;
  /** Where in the text the line starts that tells of the failure. */
  failure: number | null;
}

/** The answer to a page's challenge. `proof` is the challenge's HMAC under the token. */
export interface Greeting {
  proof: string;
  build: string;
}

export interface Pressed {
  approved?: Pick<Goal, 'id' | 'session'>;
}

export const takesAnswer = ({ status, blocked_kind }: Goal): boolean =>
  status === 'blocked' && blocked_kind !== 'review';

export const claimsOf = (goal: Goal): Criterion[] => openManual(goal).filter(({ claim }) => claim);

export const failingChecks = (goal: Goal): Criterion[] =>
  checksOf(goal).filter(({ result }) => result && result.kind !== 'met');

const ROUTINE: ReadonlySet<Action> = new Set<Action>(['evaluation', 'held', 'waiting', 'task added', 'task started']);

export const isRoutine = ({ action }: Pick<Moment, 'action'>): boolean => ROUTINE.has(action);

/** A sign-off carries one of these, and so applies only to what the user saw. */
export const claimMark = ({ description, claim }: Criterion): string => shortHash(JSON.stringify([description, claim]));
export const changesMark = ({ findings, diff }: Review): string => shortHash(JSON.stringify([findings, diff]));
