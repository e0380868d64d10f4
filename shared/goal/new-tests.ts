import type { Change } from './change.ts';
import { checksOf, isManual } from './queries.ts';
import type { Criterion, Goal, NewTests } from './schema.ts';

// Checks that pass from the start cannot show the work. A new test can, if it fails on the starting source.

export const NEW_TEST_CRITERION = 'A new test fails without the change, and passes with it';

export const newTestCriterion = (goal: Goal): Criterion | undefined => goal.criteria.find(({ new_test }) => new_test);

/** Whether the agent has yet to add a test that fails without its change. */
export const isNewTestOpen = (goal: Goal): boolean =>
  goal.criteria.some((each) => each.new_test && each.status !== 'met' && !isManual(each));

/** Whether every check that failed at the start did so only because its test did not exist yet. */
export function onlyLackedTests(goal: Goal): boolean {
  const failed = checksOf(goal).filter(({ has_failed }) => has_failed);
  return failed.length > 0 && failed.every(({ start }) => start.lacked_tests);
}

/** Whether the verdict waits for the answer. Otherwise the answer only informs a sign-off. */
export const needsNewTests = (goal: Goal): boolean => goal.new_tests || (onlyLackedTests(goal) && !goal.green_is_done);

const RESULT_KINDS = { shown: 'met', not_shown: 'unmet', unexamined: 'unknown' } as const;

/** Keeps the answer for one tree, and gives it to the criterion of `--new-tests` as its result. */
export function recordNewTests(change: Change, goal: Goal, answer: NewTests): void {
  goal.new_tests_answer = answer;
  const criterion = newTestCriterion(goal);
  if (!criterion) return;
  const { outcome, reason, tree } = answer;
  const blank = {
    exit_code: null,
    figures: {},
    excerpt: '',
    environment: null,
    log: null,
    commit: null,
    duration_ms: 0,
  };
  criterion.result = {
    ...blank,
    kind: RESULT_KINDS[outcome],
    reason,
    signature: outcome,
    run: tree,
    tree,
    at: change.at,
  };
  // A claim or a sign-off stood in for the answer only while goald could not find it out.
  if (outcome !== 'unexamined') Object.assign(criterion, { claim: null, sign_off: null });
  const isMet = outcome === 'shown' || !!criterion.sign_off;
  if (isMet === (criterion.status === 'met')) return;
  Object.assign(criterion, { status: isMet ? 'met' : 'pending', met_at: isMet ? change.at : null });
  if (isMet)
    change.log(goal, 'criterion met', `${criterion.id}: ${criterion.description} (${reason})`, {
      criteria_changed: { [criterion.id]: 'met' },
    });
}

/** The answer for the tree that was last checked. One about an earlier tree says nothing of today's tests. */
export function newTestsAnswer(goal: Goal): NewTests | undefined {
  const answer = goal.new_tests_answer;
  const results = checksOf(goal).flatMap(({ result }) => result ?? []);
  // A check with `inputs` keeps its result from an earlier tree.
  const isLatest = results.every(({ at }) => at < (newTestCriterion(goal)?.result?.at ?? ''));
  return answer && (isLatest || results.some(({ tree }) => tree === answer.tree)) ? answer : undefined;
}

export const newTestsOf = (goal: Goal): NewTests['tests'] =>
  newTestsAnswer(goal)?.tests ?? goal.weakening.new_tests.map((test) => ({ ...test, without: 'unknown' }));

/** Whether this is the criterion of `--new-tests`, and goald has yet to ask it of the tree that was last checked. */
export const awaitsAnswer = (goal: Goal, { new_test }: Criterion): boolean => new_test && !newTestsAnswer(goal);

/** What became of a new test on the starting source, in words for a person. */
export const WITHOUT_THE_CHANGE: Record<NewTests['tests'][number]['without'], string> = {
  assertion: 'fails without the change, by an assertion',
  error: 'fails without the change, with an error',
  load: 'fails without the change, because it cannot load or compile',
  failed: 'fails without the change, alone or with others',
  passed: 'passes without the change too',
  unknown: 'was not examined without the change',
};
