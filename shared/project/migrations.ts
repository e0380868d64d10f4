import { checksOf } from '../goal/queries.ts';
import { type Goal, type State, stateSchema } from '../goal/schema.ts';
import { shortId } from '../text.ts';

/** Reads a stored state of any release. Version 0.1.0 kept some facts only inside sentences, and they become fields. */
export function migrateState(stored: unknown): State {
  const state = stateSchema.parse(stored);
  for (const goal of state.goals) {
    // Version 0.1.0 saved no starting tree, and knew of each check only whether it had failed.
    for (const check of goal.start === 'unknown' || goal.starting_tree ? [] : checksOf(goal)) {
      if (check.start.state === 'pending') check.start.state = check.has_failed ? 'failed' : 'passed';
    }
    goal.rejected_criterion ??= goal.criteria.find(({ id }) => goal.rejection?.startsWith(`${id}:`))?.id ?? null;
    if (goal.rejection && goal.feedback.length === 0) {
      const [about = '', ...reason] = goal.rejection.split(': ');
      goal.feedback.push({ kind: 'rejection', about, text: reason.join(': '), at: null, by: null });
    }
  }
  for (const alarm of state.alarms.filter(({ kind }) => kind === 'stalled')) {
    const stalled = state.sessions.find(({ id }) => alarm.reason.endsWith(`${shortId(id)})`));
    if (stalled) alarm.session ??= stalled.id;
  }
  return state;
}

/** The same for one goal, such as a past one from the history. */
export const migrateGoal = (stored: unknown): Goal => migrateState({ goals: [stored] }).goals[0] as Goal;
