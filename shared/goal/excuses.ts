import { failedIds, namesTest, type StoredTests, testId } from '../reports/names/stored.ts';
import { clip, oneLine } from '../text.ts';
import { checksOf, isStartOpen } from './queries.ts';
import type { CheckResult, Criterion, Goal } from './schema.ts';

// An excused failure is a failed test that does not count against its check: one that `--may-fail` names, or under
// `--no-new-failures` one that failed at the start.

export type Excuses = Pick<Goal, 'may_fail' | 'no_new_failures'>;
type Excused = NonNullable<CheckResult['excused']>;

export const ALL_EXCUSED = ', all excused';

export const hasExcuses = ({ may_fail, no_new_failures }: Excuses): boolean => no_new_failures || may_fail.length > 0;

/** A name without parameters stands for the test with any, as `test_a` does for `test_a[1]`. */
const isNamedBy = (written: string, name: string) =>
  namesTest(written, name) || namesTest(written, name.replace(/\[.*\]$/, ''));

export const mayFail = ({ may_fail }: Excuses, name: string): boolean =>
  may_fail.some((written) => isNamedBy(written, name));

/** Until goald knows which tests failed at the start, it takes any failure for one of them. No verdict rests on that. */
const isGuessing = (excuses: Excuses, check: Criterion) => excuses.no_new_failures && isStartOpen(check);

/** The ids of the run's failures that are excused. */
export function excusedIds(excuses: Excuses, check: Criterion, tests: StoredTests): Set<string> {
  if (isGuessing(excuses, check)) return failedIds(tests);
  const old = excuses.no_new_failures && check.start.tests ? failedIds(check.start.tests) : undefined;
  const named = tests.failed.filter(({ name }) => mayFail(excuses, name)).map(({ name }) => testId(name));
  return new Set([...failedIds(tests)].filter((id) => old?.has(id) || named.includes(id)));
}

export function excusedAmong(excuses: Excuses, check: Criterion, tests: StoredTests): Excused | undefined {
  const ids = excusedIds(excuses, check, tests);
  if (ids.size === 0) return undefined;
  return { count: ids.size, names: tests.failed.map(({ name }) => name).filter((name) => ids.has(testId(name))) };
}

/** Whether the result is met only if its failures turn out to have been there at the start. */
export const isProvisional = (
  excuses: Excuses,
  check: Criterion,
  result: Pick<CheckResult, 'excused'> | null,
): boolean => !!result?.excused && isGuessing(excuses, check);

/** The result, less the excuses that do not stand now that the start is known or the terms have changed. */
export function withStandingExcuses(excuses: Excuses, check: Criterion, result: CheckResult): CheckResult {
  const { excused: before, ...rest } = result;
  const excused = result.tests && before && excusedAmong(excuses, check, result.tests);
  if (!before || (excused?.count ?? 0) >= before.count) return result;
  const kind = result.kind === 'met' ? 'unmet' : result.kind;
  return { ...rest, kind, reason: result.reason.replace(ALL_EXCUSED, ''), ...(excused && { excused }) };
}

/** A warning for each `--may-fail` that names none of the tests that goald has seen. */
export function unknownTestWarnings(goal: Goal): string[] {
  const checks = checksOf(goal);
  if (goal.may_fail.length === 0 || checks.some(({ result, final }) => !result && !final)) return [];
  const namesIn = (tests: StoredTests | undefined) =>
    tests ? [...tests.failed.map(({ name }) => name), ...tests.passed, ...tests.skipped] : [];
  const seen = checks.flatMap((check) => [
    ...namesIn(check.start.tests),
    ...namesIn(check.result?.tests),
    ...check.flaky_tests,
  ]);
  const failing = checks.flatMap(({ result }) => result?.tests?.failed ?? []).map(({ name }) => name);
  const hint =
    failing.length > 0
      ? ` These fail: ${failing.slice(0, 3).join('; ')}${failing.length > 3 ? '; and more' : ''}.`
      : '';
  return goal.may_fail
    .filter((written) => !seen.some((name) => isNamedBy(written, name)))
    .map(
      (written) =>
        `--may-fail "${clip(oneLine(written), 200)}" names no test that goald has seen, so it excuses nothing yet.${hint} Correct it with \`goalctl edit\`.`,
    );
}
