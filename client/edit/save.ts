import { termsHash } from '../../shared/goal/drafts.ts';
import type { Draft, Goal } from '../../shared/goal/schema.ts';
import { formatDuration } from '../../shared/text.ts';
import { type Connection, call } from '../connection/client.ts';
import type { EditableGoal } from './markdown.ts';
import { parseGoal, renderGoal } from './markdown.ts';

/** A goal's terms, as the user edits them. */
export function editableOf(goal: Goal): EditableGoal {
  const { statement, brief, constraints, risks, open_questions, sources, tests_may_change, limits } = goal;
  const exactly = (ms: number | null) => (ms === null ? undefined : formatDuration(ms, 'exact'));
  const criteria = goal.criteria
    .filter(({ implicit }) => !implicit)
    .map((criterion) => ({
      id: criterion.id,
      description: criterion.description,
      verify_command: criterion.verify_command ?? undefined,
      verify_pattern: criterion.verify_pattern ?? undefined,
      verify_report: criterion.verify_report ?? undefined,
      verify_expect: criterion.verify_expect ?? undefined,
      inputs: criterion.inputs.length > 0 ? criterion.inputs : undefined,
      timeout: exactly(criterion.timeout_ms),
      parallel: criterion.parallel || undefined,
      final: criterion.final || undefined,
      serve: criterion.serve ?? undefined,
      ready: criterion.ready ?? undefined,
      cwd: criterion.cwd || undefined,
    }));
  return {
    statement,
    brief: brief ?? undefined,
    criteria,
    constraints,
    risks,
    open_questions,
    sources,
    tests_may_change,
    may_fail: goal.may_fail.length > 0 ? goal.may_fail : undefined,
    limits: { stops: limits.stops, time: exactly(limits.time_ms), tokens: limits.tokens ?? undefined },
  };
}

export const markdownOf = (goal: Goal): string => renderGoal(editableOf(goal));

/** Gives the goal the terms in the Markdown, unless it has been changed since `goal` was read. */
export function saveGoal(connection: Connection, goal: Goal, markdown: string, allow: boolean): Promise<Goal> {
  const based_on = termsHash({ ...goal, status: 'active' });
  const params = {
    may_fail: [],
    ...parseGoal(markdown),
    session: goal.session ?? undefined,
    based_on,
    allow,
    env: connection.env,
  };
  return call(connection, 'goal.edit', params);
}

/** Puts the terms in the Markdown in place of the draft. It is still to be approved. */
export async function saveDraft(connection: Connection, draft: Draft, markdown: string): Promise<Draft> {
  const terms = parseGoal(markdown);
  const ids = terms.criteria.map(({ id }) => id);
  const tasks = draft.tasks.map(({ description, criteria }) => ({
    description,
    criteria: criteria.filter((id) => ids.includes(id)),
  }));
  const criteria = terms.criteria.map((criterion) => ({ cwd: '', ...criterion }));
  const params = {
    ...terms,
    criteria,
    tasks,
    session: draft.session ?? undefined,
    green_is_done: draft.green_is_done,
    no_new_failures: draft.no_new_failures,
    new_tests: draft.new_tests,
    setup: draft.setup,
  };
  return (await call(connection, 'goal.propose', params)).draft;
}
