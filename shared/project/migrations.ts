import { type State, stateSchema } from '../goal/schema.ts';
import { shortId } from '../text.ts';

/** Reads a stored state of any release. Version 0.1.0 kept some facts only inside sentences, and they become fields. */
export function migrateState(stored: unknown): State {
  const state = stateSchema.parse(stored);
  for (const goal of state.goals) {
    goal.rejected_criterion ??= goal.criteria.find(({ id }) => goal.rejection?.startsWith(`${id}:`))?.id ?? null;
  }
  for (const alarm of state.alarms.filter(({ kind }) => kind === 'stalled')) {
    const stalled = state.sessions.find(({ id }) => alarm.reason.endsWith(`${shortId(id)})`));
    if (stalled) alarm.session ??= stalled.id;
  }
  return state;
}
