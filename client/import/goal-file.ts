import { badInput } from '../../shared/errors.ts';
import { type GoalTermsInput, goalTerms, parseInput, requireMeantAsMs } from '../../shared/goal/terms.ts';
import { isObject } from '../../shared/project/json-file.ts';

/** The terms in a goal file's JSON. It may leave out the statement, if one is given. */
export function termsOfGoalFile(parsed: unknown, source: string, statement?: string): Partial<GoalTermsInput> {
  if (!isObject(parsed)) throw badInput(`${source} must be a JSON object: {"statement": …, "criteria": […]}.`);
  const { $schema: _schema, ...terms } = parsed;
  // For its errors alone. The daemon gets the terms as they were written.
  parseInput(goalTerms, { statement, ...terms }, `${source}: `);
  const { criteria = [], limits } = terms as Partial<GoalTermsInput>;
  for (const [index, { timeout }] of criteria.entries())
    requireMeantAsMs(timeout, `${source}: criteria.${index}.timeout`);
  requireMeantAsMs(limits?.time, `${source}: limits.time`);
  return terms;
}
