import { describeFigures } from '../reports/figures.ts';
import { LIMITS } from '../reports/limits.ts';
import type { Change } from './change.ts';
import { isProvisional, withStandingExcuses } from './excuses.ts';
import { dropOldFinalResults } from './final-checks.ts';
import { MAX } from './limits.ts';
import { checksOf, definitionOf, isLive } from './queries.ts';
import type { CheckResult, Criterion, Goal } from './schema.ts';
import { judgeStart, type StartingRun, updateStart } from './start.ts';
import { planTask } from './tasks.ts';

export interface CriterionResult {
  id: string;
  definition: string;
  result: CheckResult;
  /** Set if it ran on the criterion's starting tree. */
  startingRun?: StartingRun;
  /** Set if its tests gave another answer than in a run before, with nothing changed. It holds the known names. */
  flakyTests?: string[];
  /** Its failing tests are ones that the work has edited. */
  failsByEditedTests?: boolean;
}

const investigation = ({ id, description }: Criterion) => `Investigate why ${id} regressed: ${description}`;

function regress(change: Change, goal: Goal, criterion: Criterion, result: CheckResult): void {
  const { id, description } = criterion;
  const investigate = investigation(criterion);
  const isPlanned = goal.tasks.some((task) => task.description === investigate && task.status !== 'done');
  const task = isPlanned || goal.tasks.length >= MAX.tasks ? undefined : { description: investigate, criteria: [id] };
  const planned = task && planTask(goal, task, change.at);
  change.log(goal, 'criterion regressed', `${id}: ${description} (${result.reason})`, {
    criteria_changed: { [id]: 'failed' },
  });
  if (planned) change.log(goal, 're-planning', `${planned.id}: ${investigate}`);
}

/** Whether a check that passed now fails only by tests that the agent wrote before the code that they test. */
function failsByNewTests(goal: Goal, passed: CheckResult | null, { figures, tests }: CheckResult): boolean {
  const [before, now] = [passed?.figures.passed, figures.passed];
  if (before !== undefined && now !== undefined && now >= before && figures.failed) return true;
  // A test that imports what is not written yet cannot load, and takes the other tests of its file along.
  return goal.new_tests && !!tests?.failed.length && tests.failed.every(({ cause }) => cause === 'load');
}

/** Also called with the criterion's own result once its start is known, since its excuses may depend on that. */
export function applyResult(
  change: Change,
  goal: Goal,
  criterion: Criterion,
  found: CheckResult,
  failsByEditedTests = false,
): void {
  const result = withStandingExcuses(goal, criterion, found);
  const wasMet = criterion.status === 'met';
  const previous = criterion.result;
  criterion.result = result;
  if (result.kind === 'met') {
    if (wasMet || isProvisional(goal, criterion, result)) return;
    criterion.status = 'met';
    criterion.met_at = change.at;
    // A regression that is mended leaves nothing to investigate.
    const task = goal.tasks.find(
      ({ description, status }) => description === investigation(criterion) && status === 'pending',
    );
    if (task) Object.assign(task, { status: 'done', done_at: change.at });
    const criteria_changed = { [criterion.id]: 'met' };
    change.log(goal, 'criterion met', `${criterion.id}: ${criterion.description}`, { criteria_changed });
  } else if (wasMet) {
    criterion.met_at = null;
    const hasRegressed = result.kind === 'unmet' && !failsByEditedTests && !failsByNewTests(goal, previous, result);
    criterion.status = hasRegressed ? 'failed' : 'pending';
    // A report that is only out of date says nothing against the code.
    const isJudged = result.exit_code !== null || Object.keys(result.figures).length > 0;
    if (hasRegressed && isJudged) regress(change, goal, criterion, result);
  }
}

/** The criterion that a result is about, unless it was edited or removed while the check ran. */
export const subjectOf = (goal: Goal, { id, definition }: Pick<CriterionResult, 'id' | 'definition'>) =>
  goal.criteria.find((criterion) => criterion.id === id && definitionOf(criterion) === definition);

function markFlaky(change: Change, goal: Goal, criterion: Criterion, names: string[]): void {
  const note = `${criterion.id} is flaky: its tests both failed and passed with nothing changed`;
  if (!criterion.flaky) change.log(goal, 'warning', note);
  criterion.flaky = true;
  criterion.flaky_tests = [...new Set([...criterion.flaky_tests, ...names])].slice(0, LIMITS.namedTests);
}

export function recordResults(change: Change, goal: Goal, results: CriterionResult[]): void {
  if (!isLive(goal)) return;
  for (const each of results) {
    const criterion = subjectOf(goal, each);
    if (!criterion) continue;
    if (each.flakyTests) markFlaky(change, goal, criterion, each.flakyTests);
    if (each.startingRun) judgeStart(goal, criterion, each.result, each.startingRun);
    // An observed report seldom speaks for the starting tree, so it is held to its largest run.
    const observed = each.result.report_size?.tests;
    if (observed) criterion.baseline_tests = Math.max(criterion.baseline_tests ?? 0, observed);
    applyResult(change, goal, criterion, each.result, each.failsByEditedTests);
    if (!criterion.final && each.result.kind !== 'met') dropOldFinalResults(goal, each.result.tree);
  }
  updateStart(change, goal);
}

export function logEvaluation(change: Change, goal: Goal): void {
  if (!isLive(goal)) return;
  const checks = checksOf(goal);
  const met = checks.filter((check) => check.status === 'met');
  const details = checks.flatMap(({ id, result }) => {
    const detail = result?.kind === 'met' ? describeFigures(result.figures) : result?.reason;
    return detail ? [`${id}: ${result?.kind === 'unknown' ? 'could not check, ' : ''}${detail}`] : [];
  });
  const figures = Object.fromEntries(checks.map(({ id, result }) => [id, { ...result?.figures }]));
  const note = [`${met.length} of ${checks.length} checks met`, ...details.slice(0, 5)].join('; ');
  change.log(goal, 'evaluation', note, { figures });
}
