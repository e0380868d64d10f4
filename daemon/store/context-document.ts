import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { goalOfScope } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { isObject, readTextFile } from '../../shared/project/json-file.ts';
import { goalJson } from './goal-json.ts';

type Json = Record<string, unknown>;

/** Keys that other tools put on the goal, its criteria or its tasks stay where they were. */
function withForeignKeys(goal: Goal, found: unknown): object {
  if (!isObject(found) || found.id !== goal.id) return goal;
  const merge = <Item extends { id: string }>(items: Item[], theirs: unknown) => {
    const byId = new Map(Array.isArray(theirs) ? theirs.filter(isObject).map((item) => [item.id, item]) : []);
    return items.map((item) => ({ ...byId.get(item.id), ...item }));
  };
  return { ...found, ...goal, criteria: merge(goal.criteria, found.criteria), tasks: merge(goal.tasks, found.tasks) };
}

const hasRoundedNumber = (value: unknown): boolean =>
  typeof value === 'number'
    ? Math.abs(value) > Number.MAX_SAFE_INTEGER
    : typeof value === 'object' && value !== null && Object.values(value).some(hasRoundedNumber);

/** What others have written in the context file, into which goald puts its goals. */
export class ContextDocument {
  readonly #theirs: Json;
  readonly #stringify: typeof stringify;

  constructor(theirs: Json, write: typeof stringify = JSON.stringify as typeof stringify) {
    this.#theirs = theirs;
    this.#stringify = write;
  }

  /** JSON.parse rounds 64-bit ids and nanosecond times, so a file with those is read again, more slowly. */
  static read(file: string, parsed: Json): ContextDocument {
    if (!hasRoundedNumber(parsed)) return new ContextDocument(parsed);
    const exact = parse(readTextFile(file, { followLink: false }) ?? '{}', null, {
      parseNumber: (text) => (isSafeNumber(text) ? Number(text) : new LosslessNumber(text)),
      onDuplicateKey: ({ newValue }) => newValue,
    });
    return new ContextDocument(exact as Json, stringify);
  }

  /** The file's text for this state. */
  with(state: State): (string | Buffer)[] {
    return goalJson((prepare) => this.#text({ ...state, goals: state.goals.map(prepare) }));
  }

  #text(state: State): string {
    const { session_goals: _ours, ...theirs } = isObject(this.#theirs.state) ? this.#theirs.state : {};
    const ours = goalOfScope(state, null);
    // A goal that was found here stays until it is approved or discarded.
    const unapproved = state.draft?.source === 'file' ? theirs.goal : null;
    const sessionGoals = state.goals.filter(({ session }) => session);
    const goals = {
      goal: ours ? withForeignKeys(ours, theirs.goal) : unapproved,
      ...(sessionGoals.length > 0 && { session_goals: sessionGoals }),
    };
    return `${this.#stringify({ ...this.#theirs, state: { ...theirs, ...goals } }, null, 2)}\n`;
  }
}
