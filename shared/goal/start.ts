import { failedIds } from '../reports/names/stored.ts';
import { updateImplicitCriteria } from './authoring.ts';
import type { Change } from './change.ts';
import { excusedIds, isProvisional } from './excuses.ts';
import { checksOf, isStartOpen, isStatement, testsRun } from './queries.ts';
import type { CheckResult, Criterion, Goal } from './schema.ts';
import { idsShowingNoWork, passedSince } from './test-history.ts';

// A check shows the work only if it failed on the tree that it was approved on. No later failure counts, since an
// agent could break a check and mend it again.

type StartState = Criterion['start']['state'];

export function startOf(goal: Goal): Goal['start'] {
  const checks = checksOf(goal);
  if (checks.some(({ has_failed }) => has_failed)) return 'red';
  // A final check may not run for a long time. Until it is seen to fail, it counts as passing.
  return checks.length === 0 || checks.some((check) => !check.final && isStartOpen(check)) ? 'unknown' : 'green';
}

/** Gives a saved tree to the goal and to each of its checks that has no starting tree yet. */
export function assignStartingTree(goal: Goal, tree: string): void {
  // A goal that has been worked on since before trees were saved does not start here.
  if (checksOf(goal).every(({ start }) => start.state === 'pending')) goal.starting_tree ??= tree;
  for (const { start } of checksOf(goal)) if (start.state === 'pending') start.tree ??= tree;
}

export function setStart(criterion: Criterion, state: StartState, details: Partial<Criterion['start']> = {}): void {
  Object.assign(criterion.start, { state, missing: null, reason: null, lacked_tests: false, ...details });
  criterion.has_failed = state === 'failed';
}

/** Keeps the tests of the run by which the start is judged. */
export function keepStartingTests({ start }: Criterion, { tests }: Pick<CheckResult, 'tests'>): void {
  if (tests) start.tests = tests;
  else delete start.tests;
}

/** Keeps the figures of a run on the starting tree, which later runs are held against. */
export function keepStartingFigures(criterion: Criterion, result: Pick<CheckResult, 'kind' | 'figures'>): void {
  if (result.kind === 'unknown') return;
  const ran = testsRun(result);
  // A run that lacked a dependency may have loaded only some of the tests.
  if (criterion.before && (ran ?? 0) <= (criterion.baseline_tests ?? 0) && !criterion.start.missing) return;
  criterion.before = result.figures;
  criterion.baseline_tests = ran === null ? criterion.baseline_tests : Math.max(ran, criterion.baseline_tests ?? 0);
}

/** What goald knows of a run on a check's starting tree, beside its result. */
export interface StartingRun {
  runsTests: boolean;
  /** What the run lacked is installed, not written as part of the project. */
  lacksDependency: boolean;
  /** It failed only because its test does not exist yet. */
  lacksTests: boolean;
  /** No session has done anything but read since the check was approved. */
  isUndisturbed: boolean;
}

/** Learns from a run in the project itself, on the very tree that the check was approved on. */
export function judgeStart(goal: Goal, criterion: Criterion, result: CheckResult, run: StartingRun): void {
  const { state, missing, tests } = criterion.start;
  const mayBeJudged = state === 'unknown' || (state === 'pending' && run.isUndisturbed);
  // A session's command may have made these tests fail, so that they would be excused.
  if (!mayBeJudged && isProvisional(goal, criterion, result)) return;
  if (tests) criterion.start.passed_too = [...new Set([...criterion.start.passed_too, ...passedSince(tests, result)])];
  if (isStartOpen(criterion) || missing) keepStartingFigures(criterion, result);
  if (result.kind === 'met') {
    if (isStartOpen(criterion) && (mayBeJudged || !result.excused)) keepStartingTests(criterion, result);
    // A test that comes to pass with no file changed shows no work. Any other check may wait on the outside world.
    if (state !== 'failed' || missing || run.runsTests) setStart(criterion, 'passed');
  } else if (mayBeJudged) {
    // A run that timed out or was killed may have met a cold cache or a busy machine.
    const gaveNoAnswer = result.kind === 'unknown' && !result.missing && !!criterion.verify_command;
    setStart(criterion, run.lacksDependency || gaveNoAnswer ? 'unknown' : 'failed', {
      missing: result.missing?.name ?? null,
      lacked_tests: run.lacksTests,
      on_environment: !!result.environment,
    });
    if (criterion.has_failed) keepStartingTests(criterion, result);
  }
}

/** Whether each test that failed at the start is excused, or has since passed with no file changed. */
function leavesNoWork(goal: Goal, check: Criterion): boolean {
  const { tests } = check.start;
  if (!tests?.complete || tests.failed.length === 0) return false;
  const excused = tests.finished ? excusedIds(goal, check, tests) : undefined;
  const counted = [...failedIds(tests)].filter((id) => !excused?.has(id));
  const lucky = idsShowingNoWork(check);
  // A check whose failures are all excused may have missed a figure.
  if (counted.length === 0) return !check.verify_expect && !check.verify_pattern;
  return counted.every((id) => lucky.has(id));
}

/** Derives the goal's start from its checks'. If none of them can show the work, the statement needs a sign-off. */
export function updateStart(change: Change, goal: Goal): void {
  for (const check of checksOf(goal)) if (check.has_failed && leavesNoWork(goal, check)) setStart(check, 'passed');
  const start = startOf(goal);
  if (start === goal.start) return;
  goal.start = start;
  updateImplicitCriteria(goal);
  if (start === 'green' && goal.criteria.some(isStatement)) {
    const isUnexamined = checksOf(goal).some((check) => check.start.state === 'unexamined');
    const cause = isUnexamined
      ? 'No check is known to have failed at the start'
      : 'The checks passed with no file changed';
    change.log(goal, 'edited', `${cause}, so the statement itself needs a claim and a sign-off`);
  }
}
