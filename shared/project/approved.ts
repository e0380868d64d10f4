import { readFileSync, statSync } from 'node:fs';
import { badInput, codeOf } from '../errors.ts';
import type { Entry } from '../goal/change.ts';
import { SCHEMA_VERSION } from '../goal/limits.ts';
import type { Alarm, Goal, State } from '../goal/schema.ts';
import type { Paths } from './paths.ts';

/** The fields of a goal that a line changes. `criteria` and `tasks` hold only the items that are new or changed. */
export type GoalChanges = Pick<Goal, 'statement' | 'status'> &
  Partial<Goal> & {
    /** All the ids of a list, where an item was removed or moved. */
    order?: { criteria?: string[]; tasks?: string[] };
  };

/** One line of history.jsonl. `seq` counts up from 1 within a project. */
export type HistoryEntry = Entry & { seq: number; changes?: GoalChanges };

/** approved.json. Renaming it into place is the one step that commits a change. */
export interface Approved {
  schema_version: number;
  root: string;
  checkout: string;
  state: State;
  seq: number;
  /** The newest history lines, from which history.jsonl is mended after a crash. */
  tail: HistoryEntry[];
  /** The terms that the context file held before this commit. Finding them there means a crash, not an edit. */
  mirrored: string;
}

export const emptyState = (): State => ({
  goals: [],
  draft: null,
  sessions: [],
  alarms: [],
  toolchains: {},
  goals_set: 0,
});

/** Tells a project from another that was later cloned to the same path. */
export function checkoutOf(root: string): string {
  const { ino, birthtimeMs } = statSync(root);
  return `${ino}:${Math.round(birthtimeMs)}`;
}

/** Throws a SyntaxError if the file is damaged, and a GoalError if a later goald wrote it. */
export function readApproved(paths: Pick<Paths, 'approved'>): Approved | undefined {
  let text: string;
  try {
    text = readFileSync(paths.approved, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
  const approved: Approved = JSON.parse(text);
  if (approved?.schema_version > SCHEMA_VERSION) {
    throw badInput(`${paths.approved} was written by a later goald. Upgrade goald to open it.`);
  }
  if (!Array.isArray(approved?.state?.goals)) throw new SyntaxError(`${paths.approved} holds no state`);
  // Version 0.1.0 kept one alarm.
  const { alarm, ...state } = approved.state as State & { alarm?: Alarm | null };
  return { ...approved, state: { ...state, alarms: state.alarms ?? (alarm ? [alarm] : []) } };
}
