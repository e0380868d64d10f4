import { isGoalError, messageOf } from '../errors.ts';
import { applyTransition } from '../goal/change.ts';
import type { State } from '../goal/schema.ts';
import { type Approved, emptyState, readApproved } from './approved.ts';
import { contextFileOf } from './config.ts';
import { type Context, isNewCheckout, readContext, reconcile, retireEarlierCheckout } from './context-file.ts';
import { migrateState } from './migrations.ts';
import type { Paths } from './paths.ts';

/** The state that a daemon would start from, read without starting one or writing anything. */
export function readStoredState(paths: Paths): { state: State; problems: string[] } {
  const problems: string[] = [];
  let approved: Approved | undefined;
  let context: Context = { document: {} };
  try {
    const stored = readApproved(paths);
    approved = stored && { ...stored, state: migrateState(stored.state) };
  } catch (error) {
    if (isGoalError(error)) throw error;
    problems.push(`The approved copy of the goal cannot be read (${messageOf(error)}).`);
  }
  try {
    const file = contextFileOf(paths);
    context = readContext(file);
    if (context.damage) problems.push(`The goal in ${file} cannot be read. ${context.damage}`);
  } catch (error) {
    problems.push(messageOf(error));
  }
  const actor = { role: 'goald', via: 'file', identified: 'itself', user: '' } as const;
  const { state } = applyTransition(approved?.state ?? emptyState(), actor, Date.now(), (change) => {
    if (approved && isNewCheckout(approved, context)) retireEarlierCheckout(change);
    reconcile(change, context, approved?.mirrored ?? '');
  });
  return { state, problems };
}
