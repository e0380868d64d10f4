import { checksOf, isManual } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { oneLine } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import type { Context } from './command.ts';

/**
 * When only some checks fail at the start, mending those would prove the whole statement, though they may have nothing
 * to do with it. A person at a terminal is asked whether that is right. Gives the goal as it is after their answer.
 */
export async function withWholeGoalAsked(context: Context, goal: Goal): Promise<Goal> {
  const checks = checksOf(goal);
  const failing = checks.filter(({ has_failed }) => has_failed);
  const isPartlyRed = failing.length > 0 && checks.some(({ start }) => start.state === 'passed');
  const needsMore = goal.new_tests || goal.criteria.some(isManual);
  if (!context.isLive || !context.canAsk || context.flags.yes || goal.status !== 'active' || !isPartlyRed || needsMore)
    return goal;

  const { askWholeGoal } = await import('../terminal/prompts.ts');
  const answer = await askWholeGoal(
    failing.map(({ description, result }) => oneLine(`${description}: ${result?.reason}`)),
  );
  if (answer === 'yes') return goal;
  const { editableOf } = await import('../edit/save.ts');
  const terms = editableOf(goal);
  const more =
    answer === 'new tests' ? { new_tests: true } : { criteria: [...terms.criteria, { description: goal.statement }] };
  return call(context.connection, 'goal.edit', { ...terms, ...more, session: goal.session ?? undefined });
}
