import type { Goal } from '../goal/schema.ts';
import type { HistoryEntry } from './approved.ts';
import { isAboutGoal } from './history-summary.ts';

/** The goal's lists that grow with the job, and are recorded item by item. */
export const LISTS = ['criteria', 'tasks'] as const;

function withChanges(goal: Goal, { order, ...fields }: NonNullable<HistoryEntry['changes']>): Goal {
  const merged = <Item extends { id: string }>(items: Item[], changed: Item[] = [], ids?: string[]) => {
    if (changed.length === 0 && !ids) return items;
    const byId = new Map([...items, ...changed].map((item) => [item.id, item]));
    return ids ? ids.flatMap((id) => byId.get(id) ?? []) : [...byId.values()];
  };
  return {
    ...goal,
    ...fields,
    criteria: merged(goal.criteria, fields.criteria, order?.criteria),
    tasks: merged(goal.tasks, fields.tasks, order?.tasks),
  };
}

/** Rebuilds whole goals from a history's lines, which it is given in order. */
export class GoalReplay {
  readonly #goals = new Map<string, Goal>();

  has(goalId: string): boolean {
    return this.#goals.has(goalId);
  }

  /** The entry with the whole goal in place of its changes. With no earlier line to build on, it stays as it is. */
  next(entry: HistoryEntry): HistoryEntry {
    if (!isAboutGoal(entry)) return entry;
    const { changes, ...rest } = entry;
    const earlier = this.#goals.get(entry.goal_id);
    const goal = entry.goal ?? (changes && earlier && withChanges(earlier, changes));
    if (!goal) return entry;
    this.#goals.set(entry.goal_id, goal);
    return { ...rest, goal };
  }
}
