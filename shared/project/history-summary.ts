import type { Removal } from '../goal/receipt.ts';
import type { Goal, GoalStatus } from '../goal/schema.ts';
import type { GoalChanges, HistoryEntry } from './approved.ts';

export interface GoalSummary {
  id: string;
  statement: string;
  /** Set for a session's own goal. */
  session: string | null;
  /** The last that it had. A goal that was replaced or cleared keeps it, so `how` tells whether it has ended. */
  status: GoalStatus;
  /** Set while it is blocked only for the user's sign-off. */
  ready?: true;
  /** Null while it is live. */
  how: NonNullable<Goal['ending']>['how'] | Removal | null;
  reason: string | null;
  set_at: string;
  ended_at: string | null;
  /** The time of its last entry, up to which the next three are counted. */
  as_of: string;
  active_ms: number;
  holds: number;
  tokens: number;
}

/** Whether an entry tells of a goal. A draft has an id too, but binds nobody. */
export const isAboutGoal = (entry: HistoryEntry): entry is HistoryEntry & { goal_id: string } =>
  !!entry.goal_id && entry.action !== 'drafted' && entry.action !== 'draft discarded';

export const removalOf = ({ action }: Pick<HistoryEntry, 'action'>): Removal | undefined =>
  action === 'replaced' || action === 'cleared' ? action : undefined;

type Known = Partial<GoalSummary> & Pick<GoalSummary, 'id'>;

function statusFieldsOf({ at, action, note }: HistoryEntry, goal: GoalChanges) {
  const { statement, session = null, status, ending } = goal;
  const removal = removalOf({ action }) ?? null;
  const how = ending?.how ?? removal;
  return {
    statement,
    session,
    status,
    how,
    reason: ending?.reason ?? (removal && note),
    set_at: goal.set_at ?? at,
    ended_at: how && (goal.achieved_at ?? goal.abandoned_at ?? at),
  };
}

/** Adds what an entry says of its goal to what is known. Only an entry that changes the goal says all. */
export function learn(goals: Map<string, Known>, entry: HistoryEntry): void {
  if (!isAboutGoal(entry)) return;
  const { goal_id: id, usage, at, ready } = entry;
  const goal = entry.goal ?? entry.changes;
  const used = usage && { as_of: at, active_ms: usage.time_ms, holds: usage.stops, tokens: usage.tokens };
  goals.set(id, Object.assign(goals.get(id) ?? { id }, goal && statusFieldsOf(entry, goal), used, { ready }));
}

/** Every goal of a history, oldest first. */
export async function summarizeGoals(
  entries: AsyncIterable<HistoryEntry> | Iterable<HistoryEntry>,
): Promise<GoalSummary[]> {
  const goals = new Map<string, Known>();
  for await (const entry of entries) learn(goals, entry);
  return [...goals.values()].filter((goal): goal is GoalSummary => goal.statement !== undefined);
}
