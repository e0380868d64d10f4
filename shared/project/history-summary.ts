import type { Goal, GoalStatus } from '../goal/schema.ts';
import type { HistoryEntry } from './approved.ts';

export interface GoalSummary {
  id: string;
  statement: string;
  /** Set for a session's own goal. */
  session: string | null;
  /** The last that it had. A goal that was replaced or cleared keeps it, so `how` tells whether it has ended. */
  status: GoalStatus;
  /** Null while it is live. */
  how: NonNullable<Goal['ending']>['how'] | 'replaced' | 'cleared' | null;
  reason: string | null;
  set_at: string;
  ended_at: string | null;
  /** Like the holds and tokens, as of its last entry. */
  active_ms: number;
  holds: number;
  tokens: number;
}

/** Whether an entry tells of a goal. A draft has an id too, but binds nobody. */
export const isAboutGoal = (entry: HistoryEntry): entry is HistoryEntry & { goal_id: string } =>
  !!entry.goal_id && entry.action !== 'drafted' && entry.action !== 'draft discarded';

/** What an entry that holds the goal says of it. */
export function summaryOf({ at, action, note, usage }: HistoryEntry, goal: Goal): GoalSummary {
  const { id, statement, session, status, ending } = goal;
  const removal = action === 'replaced' || action === 'cleared' ? action : null;
  const how = ending?.how ?? removal;
  const { time_ms, stops, tokens } = usage ?? goal.usage;
  return {
    ...{ id, statement, session, status, how },
    reason: ending?.reason ?? (removal && note),
    set_at: goal.set_at ?? at,
    ended_at: how && (goal.achieved_at ?? goal.abandoned_at ?? at),
    ...{ active_ms: time_ms, holds: stops, tokens },
  };
}

/** Every goal of a history, oldest first. */
export async function summarizeGoals(
  entries: AsyncIterable<HistoryEntry> | Iterable<HistoryEntry>,
): Promise<GoalSummary[]> {
  const goals = new Map<string, GoalSummary>();
  for await (const entry of entries) {
    if (!isAboutGoal(entry)) continue;
    const { goal_id, goal, usage } = entry;
    const known = goals.get(goal_id);
    if (goal) goals.set(goal_id, summaryOf(entry, goal));
    else if (known && usage)
      Object.assign(known, { active_ms: usage.time_ms, holds: usage.stops, tokens: usage.tokens });
  }
  return [...goals.values()];
}
