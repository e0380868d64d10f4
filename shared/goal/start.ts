import { updateImplicitCriteria } from './authoring.ts';
import type { Change } from './change.ts';
import { checksOf, isStatement, testsRun } from './queries.ts';
import type { CheckResult, Criterion, Goal } from './schema.ts';

// A check shows the work only if it failed on the tree that it was approved on. No later failure counts, since an
// agent could break a check and mend it again.

type StartState = Criterion['start']['state'];

export const isStartOpen = ({ start }: Criterion): boolean => start.state === 'pending' || start.state === 'unknown';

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
export function judgeStart(criterion: Criterion, result: CheckResult, run: StartingRun): void {
  const { state, missing } = criterion.start;
  if (isStartOpen(criterion) || missing) keepStartingFigures(criterion, result);
  if (result.kind === 'met') {
    // A test that comes to pass with no file changed shows no work. Any other check may wait on the outside world.
    if (state !== 'failed' || missing || run.runsTests) setStart(criterion, 'passed');
  } else if (state === 'unknown' || (state === 'pending' && run.isUndisturbed)) {
    // A run that timed out or was killed may have met a cold cache or a busy machine.
    const gaveNoAnswer = result.kind === 'unknown' && !result.missing && !!criterion.verify_command;
    setStart(criterion, run.lacksDependency || gaveNoAnswer ? 'unknown' : 'failed', {
      missing: result.missing?.name ?? null,
      lacked_tests: run.lacksTests,
      on_environment: !!result.environment,
    });
  }
}

/** Derives the goal's start from its checks'. If none of them can show the work, the statement needs a sign-off. */
export function updateStart(change: Change, goal: Goal): void {
  const start = startOf(goal);
  if (start === goal.start) return;
  goal.start = start;
  updateImplicitCriteria(goal);
  if (start === 'green' && goal.criteria.some(isStatement)) {
    const isUnexamined = checksOf(goal).some((check) => check.start.state === 'unexamined');
    const cause = isUnexamined ? 'No check is known to have failed at the start' : 'The checks passed before any work';
    change.log(goal, 'edited', `${cause}, so the statement itself needs a claim and a sign-off`);
  }
}
