import { current, isDraft, original, produce, setAutoFreeze } from 'immer';
import type { Figures } from '../reports/report.ts';
import { shortId } from '../text.ts';
import { MAX } from './limits.ts';
import { isReadyForSignOff, usageOf } from './queries.ts';
import type { Goal, Host, Progress, State, Usage } from './schema.ts';
import { correctTimers, wrongTimers } from './timer.ts';

/** Who asked for a change, through what, and how goald knows. */
export interface Actor {
  role: 'user' | 'agent' | 'goald';
  via: string;
  identified: string;
  user: string;
  session?: string;
  host?: Host;
  /** The run whose agent this is. */
  run?: string;
  request?: string;
}

export type Action =
  | 'set'
  | 'edited'
  | 'replaced'
  | 'cleared'
  | 'paused'
  | 'resumed'
  | 'blocked'
  | 'unblocked'
  | 'answered'
  | 'achieved'
  | 'abandoned'
  | 'drafted'
  | 'draft discarded'
  | 'evaluation'
  | 'criterion met'
  | 'criterion regressed'
  | 'all checks met'
  | 'held'
  | 'waiting'
  | 'snoozed'
  | 'note'
  | 'claimed'
  | 'reviewing'
  | 'reviewed'
  | 'accepted'
  | 'rejected'
  | 'task added'
  | 'task started'
  | 'task done'
  | 'task failed'
  | 're-planning'
  | 'worker joined'
  | 'worker left'
  | 'wrap up'
  | 'stalled'
  | 'silenced'
  | 'refused'
  | 'warning';

/** An entry of the history, before the store numbers it. */
export interface Entry {
  at: string;
  goal_id: string | null;
  action: Action;
  note: string;
  actor: Actor;
  criteria_changed?: Record<string, string>;
  figures?: Record<string, Figures>;
  usage?: Usage;
  /** The goal is then blocked only for the user's sign-off. */
  ready?: true;
  /** The goal after the change, less its progress. Left out where only the log moved. The file keeps just its changes. */
  goal?: Goal;
}

type Details = Pick<Entry, 'criteria_changed' | 'figures'>;

/** What a transition works with. It changes `state` in place; if it throws, nothing has changed. */
export interface Change {
  state: State;
  actor: Actor;
  now: number;
  at: string;
  log(goal: Goal | undefined, action: Action, note: string, details?: Details): void;
}

export type Transition<Result> = (change: Change) => Result;

const WITHOUT_SNAPSHOT: ReadonlySet<Action> = new Set<Action>([
  'evaluation',
  'all checks met',
  'held',
  'waiting',
  'note',
  're-planning',
  'wrap up',
  'stalled',
  'silenced',
  'refused',
  'warning',
]);

// Freezing would walk the thousand progress entries on every change.
setAutoFreeze(false);

/** A value from `change.state` that stays usable after the transition. */
export const snapshot = <T>(value: T): T => (isDraft(value) ? (current(value as never) as T) : value);

const unwatched = <T>(value: T): T => (isDraft(value) ? (original(value as never) as T) : value);

/** A copy that later steps of the transition cannot change. Walking a draft would wrap each of its tasks in a proxy. */
const withoutProgress = (goal: Goal): Goal =>
  isDraft(goal) ? { ...current(goal), progress: [] } : JSON.parse(JSON.stringify({ ...goal, progress: [] }));

/** Adds the entry, or folds it into the last when both are the same evaluation. Says whether it was added. */
function appendProgress(goal: Goal, entry: Progress): boolean {
  // Spread, because V8 slices a frozen list twenty times more slowly.
  const entries = [...unwatched(goal.progress)];
  const last = entries.at(-1);
  const folds = last && entry.action === 'evaluation' && last.action === entry.action && last.note === entry.note;
  if (folds) entries[entries.length - 1] = { ...last, at: entry.at, count: (last.count ?? 1) + 1 };
  else if (entries.push(entry) > MAX.progress) entries.shift();
  // immer looks through a new list for drafts, unless it is frozen.
  goal.progress = Object.freeze(entries) as Progress[];
  return !folds;
}

/** Runs a transition on a state without touching it. Parts that did not change keep their identity. */
export function applyTransition<Result>(before: State, actor: Actor, now: number, transition: Transition<Result>) {
  const entries: Entry[] = [];
  const at = new Date(now).toISOString();
  let result: Result | undefined;
  const changed = produce(before, (draft: State) => {
    const log: Change['log'] = (goal, action, note, details = {}) => {
      const criteria_changed = details.criteria_changed ?? {};
      if (goal && !appendProgress(goal, { at, action, note, criteria_changed })) return;
      const entry: Entry = { at, goal_id: goal?.id ?? null, action, note, actor, ...details };
      if (goal) entry.usage = usageOf(goal, now);
      if (goal && isReadyForSignOff(goal)) entry.ready = true;
      if (goal && !WITHOUT_SNAPSHOT.has(action)) entry.goal = withoutProgress(goal);
      entries.push(entry);
    };
    result = snapshot(transition({ state: draft, actor, now, at, log }));
  });
  // Any change may have brought a goal its first worker, or taken its last.
  const state = wrongTimers(changed, now).length > 0 ? produce(changed, (draft) => correctTimers(draft, now)) : changed;
  return { state, entries, result: result as Result };
}

/** How a record names the actor: "ana (terminal)", "agent (claude 01548984)". */
export function actorName({ role, user, via, host, session, run }: Actor): string {
  if (role === 'goald') return 'goald';
  if (run && !host) return `agent (run ${run})`;
  return role === 'user'
    ? `${user} (${via})`
    : `agent (${[host, session && shortId(session)].filter(Boolean).join(' ')})`;
}
