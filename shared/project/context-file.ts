import { badInput, codeOf, messageOf } from '../errors.ts';
import type { Change } from '../goal/change.ts';
import { keepDraft, readFoundGoal, termsHash, toDraft } from '../goal/drafts.ts';
import { archive } from '../goal/lifecycle.ts';
import { SCHEMA_VERSION } from '../goal/limits.ts';
import { goalOfScope, isLive } from '../goal/queries.ts';
import type { Goal } from '../goal/schema.ts';
import { type Approved, checkoutOf } from './approved.ts';
import { isObject, readJsonFile } from './json-file.ts';

/** What the project's context file holds. `document` is all of it, other tools' keys included. */
export interface Context {
  document: Record<string, unknown>;
  goal?: Goal;
  dropped?: number;
  /** Why the file, or the goal in it, cannot be read. */
  damage?: string;
}

/** Throws for a file that may well be sound and must be left alone: it would not open, or a later goald wrote it. */
export function readContext(path: string): Context {
  let document: Context['document'] = {};
  let found: unknown;
  try {
    const parsed = readJsonFile(path, { followLink: false }) ?? {};
    if (!isObject(parsed) || !isObject(parsed.state ?? {})) {
      throw badInput('It is not an object with a "state" object.');
    }
    document = parsed;
    found = isObject(document.state) ? document.state.goal : undefined;
    return { document, ...(found ? readFoundGoal(found) : {}) };
  } catch (error) {
    const isLater =
      isObject(found) && typeof found.schema_version === 'number' && found.schema_version > SCHEMA_VERSION;
    if (isLater) throw badInput(`The goal in ${path} cannot be read. ${messageOf(error)}`);
    if (codeOf(error)) throw error;
    return { document, damage: messageOf(error) };
  }
}

/** A new clone at the old path: another folder, which does not hold the approved goal as it was left. */
export const isNewCheckout = (approved: Approved, context?: Context): boolean =>
  approved.checkout !== checkoutOf(approved.root) &&
  (!context?.goal || termsHash(context.goal) !== termsHash(goalOfScope(approved.state, null)));

/** Goals approved for an earlier checkout do not bind this one. The project's waits as a draft. */
export function retireEarlierCheckout(change: Change): void {
  const project = goalOfScope(change.state, null);
  const draft = project && isLive(project) && toDraft(JSON.parse(JSON.stringify(project)), 'earlier_checkout');
  for (const goal of change.state.goals) archive(change, goal, 'cleared', 'The project folder was replaced');
  if (draft) keepDraft(change, draft, 'This goal was set in an earlier checkout at the same path');
}

export function logDroppedProgress(change: Change, count: number, source: string): void {
  change.log(
    undefined,
    'warning',
    `Left out ${count} corrupt progress ${count === 1 ? 'entry' : 'entries'} in ${source}`,
  );
}

/** Holds the context file against the approved state, which wins. `mirrored`: terms that goald itself left there. */
export function reconcile(change: Change, { goal: found, dropped }: Context, mirrored: string): void {
  const approved = goalOfScope(change.state, null);
  if (!found) return;
  const terms = termsHash(found);
  const isKnown = terms === termsHash(approved) || terms === mirrored;
  const draft = isKnown ? undefined : toDraft(found, 'file');
  if (draft && change.state.draft?.draft_id === draft.draft_id) return;
  if (draft) keepDraft(change, draft, 'Found in the context file, and not approved on this machine');
  if (dropped) logDroppedProgress(change, dropped, 'the context file');
  if (draft && approved && isLive(approved)) {
    change.log(
      approved,
      'warning',
      'The goal was changed outside goald. The change waits as a draft: `goalctl approve`',
    );
  }
}
