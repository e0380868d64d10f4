import type { Goal } from '../../shared/goal/schema.ts';
import { formatDuration } from '../../shared/text.ts';
import type { EditableGoal } from './markdown.ts';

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
    limits: { stops: limits.stops, time: exactly(limits.time_ms), tokens: limits.tokens ?? undefined },
  };
}
