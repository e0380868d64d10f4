import { HOUR } from '../goal/limits.ts';
import type { Goal, Host } from '../goal/schema.ts';

/*
 *   queued → preparing → working ⇄ waiting → verifying → proven | ready | needs_you
 *                                            ready → signed_off       any → stopped | failed
 */
export type LiveState = 'queued' | 'preparing' | 'working' | 'waiting' | 'verifying';
export type ParkedState = 'proven' | 'signed_off' | 'ready' | 'needs_you' | 'stopped' | 'failed';
export type RunState = LiveState | ParkedState;

/** A run's `--max-time`, unless it is given one. */
export const DEFAULT_TIME_MS = 4 * HOUR;

export type RunAgent = { host: Host; model?: string; is_confined: boolean } | { command: string };

/** Dollars that several runs share. */
export interface Budget {
  id: string;
  max_usd: number;
  /** What this run had cost when it joined. */
  from_usd: number;
  /** A host has stopped itself at the cap, whatever its figures add up to. */
  is_spent?: true;
}

/** What the user approved. Times are in milliseconds since 1970. */
export interface RunPlan {
  id: string;
  statement: string;
  /** The same for the runs of one approval. */
  batch: string;
  /** Orders the queue. */
  queued_at: number;
  ticket: string | null;
  /** The goal to begin. Null for a goal that the project has already. */
  terms: Goal | null;
  /** The goal takes the place of one that is live in the project. */
  replaces: boolean;
  /** The root of the user's own project. */
  checkout: string;
  /** Null for a run in place. */
  worktree: string | null;
  /** The root of the project that the agent works in. */
  root: string;
  /** Null for a run in place, unless it opens a pull request. */
  branch: string | null;
  base: string;
  /** What a pull request is opened against. */
  base_branch: string | null;
  /** The runs whose work this one starts from. */
  after: string[];
  agent: RunAgent;
  jobs: number;
  deadline: number | null;
  budget: Budget | null;
  /** The remote to push to, for a pull request. */
  remote: string | null;
}

/** How far a run has come. */
export interface RunProgress {
  state: RunState;
  reason: string;
  /** What the user can do about a parked run. */
  needs: 'answer' | 'review' | 'resume' | 'nothing';
  goal_id: string | null;
  /** How its goal stood when the run was parked. A change since then is the user's doing. */
  parked_on: string | null;
  next: 'turn' | 'verdict';
  stop_reason: string | null;
  /** A wait of the run's own. `is_shared`: a usage limit, which holds for all runs on the host. */
  wait: { until: number; reason: string; is_shared: boolean } | null;
  /** Why the agent could not be started. It would be the same for the rest of the batch. */
  refusal: string | null;
  has_worktree: boolean;
  /** Borne by every process that the runner last started for it. */
  mark: string | null;
  port: number | null;
  /** The host's session, and what it has used. */
  session: { id: string; tokens: number; cost_usd: number | null } | null;
  /** How often an agent was started. */
  attempts: number;
  /** The turns in a row that did not finish, and those that met a limit. */
  failures: number;
  limits: number;
  /** Why the last session was given up, while a fresh one has its one try. */
  last_session: string | null;
  tokens: number;
  cost_usd: number | null;
  /** The reviewer's, on top of those. */
  review: { tokens: number; cost_usd: number | null };
  started_at: number | null;
  parked_at: number | null;
  commit: string | null;
  /** A commit of the user's that the run must take in, since it could not be merged with it. */
  send_back: { commit: string; branch: string } | null;
  /** An earlier goal of the run needed a sign-off. */
  was_signed_off: boolean;
  pull_request: string | null;
  /** What went wrong beside the work itself, such as a push. */
  problem: string | null;
  /** Whether the user has yet to hear that it ended, or has heard only of this run and not of the queue. */
  news: 'due' | 'called' | null;
  merged_at: number | null;
  removed_at: number | null;
}

export type Run = RunPlan & RunProgress;

export const newRun = (plan: RunPlan): Run => ({
  ...plan,
  state: 'queued',
  reason: 'Waiting for its turn',
  needs: 'nothing',
  goal_id: null,
  parked_on: null,
  next: 'turn',
  stop_reason: null,
  wait: null,
  refusal: null,
  has_worktree: false,
  mark: null,
  port: null,
  session: null,
  attempts: 0,
  failures: 0,
  limits: 0,
  last_session: null,
  tokens: 0,
  cost_usd: null,
  review: { tokens: 0, cost_usd: null },
  started_at: null,
  parked_at: null,
  commit: null,
  send_back: null,
  was_signed_off: false,
  pull_request: null,
  problem: null,
  news: null,
  merged_at: null,
  removed_at: null,
});

type WithState = { state: RunState };

/** It has one of the places that `--jobs` counts. */
export const isUnderWay = ({ state }: WithState): boolean =>
  state === 'preparing' || state === 'working' || state === 'verifying';

export const isParked = (run: WithState): boolean =>
  !isUnderWay(run) && run.state !== 'queued' && run.state !== 'waiting';

export const isDone = ({ state }: WithState): boolean => state === 'proven' || state === 'signed_off';

/** Its commit passed the checks, so other runs can start from it. */
export const isFinished = (run: WithState): boolean => isDone(run) || run.state === 'ready';

export const needsUser = ({ state, problem }: Pick<Run, 'state' | 'problem'>): boolean =>
  /^(ready|needs_you|failed)$/.test(state) || !!problem;

/** The `goal_id` of an alarm about the run, which may have no goal yet. */
export const alarmId = ({ id, goal_id }: Pick<Run, 'id' | 'goal_id'>): string => goal_id ?? `run-${id}`;

export const hostOf = ({ agent }: RunPlan): Host | undefined => ('host' in agent ? agent.host : undefined);

/** Null where no dollars are reported. */
export const addDollars = (a: number | null, b: number | null): number | null =>
  a === null && b === null ? null : (a ?? 0) + (b ?? 0);

export const costOf = (run: RunProgress): number | null => addDollars(run.cost_usd, run.review.cost_usd);

/** What is left of the dollars that the run shares with others. Undefined if it has no cap. */
export function dollarsLeft({ budget }: Run, runs: Run[]): number | undefined {
  if (!budget) return undefined;
  const sharing = runs.filter((other) => other.budget?.id === budget.id);
  if (sharing.some((other) => other.budget?.is_spent)) return 0;
  return sharing.reduce((left, other) => left - (costOf(other) ?? 0) + (other.budget?.from_usd ?? 0), budget.max_usd);
}
