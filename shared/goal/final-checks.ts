import { isNewTestOpen } from './new-tests.ts';
import { checksOf } from './queries.ts';
import type { Criterion, Goal } from './schema.ts';

// A final check is too slow or too costly for every round, so it runs only once all else passes.

/** The checks that every round runs. */
export const ordinaryChecksOf = (goal: Goal): Criterion[] => checksOf(goal).filter(({ final }) => !final);

export const finalChecksOf = (goal: Goal): Criterion[] => checksOf(goal).filter(({ final }) => final);

/** For a goal whose ordinary checks pass: whether the final checks must run now. `current` names the valid runs. */
export function areFinalChecksDue(goal: Goal, current: ReadonlySet<string>): boolean {
  const finals = finalChecksOf(goal);
  if (finals.every(({ result }) => result && current.has(result.run))) return false;
  // Only another run can clear a finding that a final check ran too few tests.
  const isOwn = ({ kind, path }: Goal['weakening']['findings'][number]) =>
    kind === 'fewer_tests' && finals.some(({ id }) => id === path);
  const { findings } = goal.weakening;
  return findings.length > 0 ? findings.every(isOwn) : !isNewTestOpen(goal);
}

/** The final checks will not run on a tree where another check fails, so what they said of an earlier tree would mislead. */
export function dropOldFinalResults(goal: Goal, tree: string): void {
  for (const check of finalChecksOf(goal).filter(({ result }) => result && result.tree !== tree)) {
    Object.assign(check, { result: null, status: 'pending', met_at: null });
  }
}
