import type { Action } from '../../shared/goal/change.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { GoalChanges, HistoryEntry } from '../../shared/project/approved.ts';
import { LISTS } from '../../shared/project/history-changes.ts';
import { isAboutGoal } from '../../shared/project/history-summary.ts';

const ENDINGS: ReadonlySet<Action> = new Set<Action>(['achieved', 'abandoned', 'cleared', 'replaced']);
/** On every line that changes the goal, so that any one of them is enough to list it. */
const HEADLINE = new Set(['statement', 'session', 'status', 'set_at', 'achieved_at', 'abandoned_at', 'ending']);
/** The whole goal is written again once the lines since are this many times as long, which bounds what damage loses. */
const WHOLE_AFTER = 4;

type Texts = Map<string, string>;
type Item = { id: string };

/** A goal as the file has it, in pieces that can be compared. */
interface Recorded {
  fields: Texts;
  criteria: Texts;
  tasks: Texts;
}

const textsOf = (entries: [string, unknown][]): Texts =>
  new Map(entries.map(([key, value]) => [key, JSON.stringify(value)]));

function recordOf({ criteria, tasks, ...fields }: Goal): Recorded {
  const itemTexts = (items: Item[]) => textsOf(items.map((item) => [item.id, item]));
  return {
    fields: textsOf(Object.entries(fields).filter(([, value]) => value !== undefined)),
    criteria: itemTexts(criteria),
    tasks: itemTexts(tasks),
  };
}

/** Undefined where changes cannot say it: a field is gone, or two items share an id. */
function changesOf(goal: Goal, before: Recorded, after: Recorded): GoalChanges | undefined {
  if ([...before.fields.keys()].some((key) => !after.fields.has(key))) return undefined;
  const isRecorded = ([key, value]: [string, unknown]) =>
    before.fields.get(key) !== after.fields.get(key) || (HEADLINE.has(key) && value !== null);
  const { statement, status } = goal;
  const changes: GoalChanges = { statement, status, ...Object.fromEntries(Object.entries(goal).filter(isRecorded)) };
  for (const list of LISTS) {
    const ids = [...after[list].keys()];
    if (ids.length < goal[list].length) return undefined;
    const changed = goal[list].filter(({ id }) => before[list].get(id) !== after[list].get(id));
    if (changed.length > 0) Object.assign(changes, { [list]: changed });
    const hasMoved = [...before[list].keys()].some((id, index) => id !== ids[index]);
    if (hasMoved) changes.order = { ...changes.order, [list]: ids };
  }
  return changes;
}

/** Words entries as the lines of one unbroken stretch of the history, with a goal's changes in place of the goal. */
export class HistoryLines {
  /** `room`: how many more characters may be written before the goal is due in whole. */
  readonly #goals = new Map<string, { recorded: Recorded; room: number }>();

  lineOf(entry: HistoryEntry): string {
    if (!isAboutGoal(entry) || !entry.goal) return JSON.stringify(entry);
    const { goal, ...rest } = entry;
    if (ENDINGS.has(entry.action)) {
      this.#goals.delete(entry.goal_id);
      return JSON.stringify(entry);
    }
    const earlier = this.#goals.get(entry.goal_id);
    const recorded = recordOf(goal);
    const changes = earlier && earlier.room > 0 && changesOf(goal, earlier.recorded, recorded);
    const line = JSON.stringify(changes ? { ...rest, changes } : entry);
    this.#goals.set(entry.goal_id, {
      recorded,
      room: changes ? earlier.room - line.length : WHOLE_AFTER * line.length,
    });
    return line;
  }
}
