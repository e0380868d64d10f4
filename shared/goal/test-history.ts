import { failedIds, type StoredTests, testId } from '../reports/names/stored.ts';
import type { CheckResult, Criterion } from './schema.ts';

// What a check's runs, taken together, say about each of its tests.

type Run = Pick<CheckResult, 'kind' | 'tests' | 'excused'>;

/** The ids of the earlier failures that are known to have passed in this run. A run that was cut short may not say. */
export function passedSince(earlier: StoredTests, { kind, tests }: Run): string[] {
  const failed = tests ? failedIds(tests) : new Set<string>();
  const namesAllFailures = failed.size === 0 ? kind === 'met' : tests?.complete && tests.finished;
  const [passed, skipped] = [tests?.passed, tests?.skipped].map((names) => new Set(names?.map(testId)));
  return [...failedIds(earlier)].filter(
    (id) => !failed.has(id) && !skipped?.has(id) && (namesAllFailures || passed?.has(id)),
  );
}

function namesPassedSince(earlier: StoredTests | undefined, run: Run): string[] {
  const ids = new Set(earlier && passedSince(earlier, run));
  return (earlier?.failed ?? []).map(({ name }) => name).filter((name) => ids.has(testId(name)));
}

/** The tests that failed in one of these runs and passed in another. They are flaky if nothing changed in between. */
export const variedTests = (runs: Run[]): string[] => [
  ...new Set(runs.flatMap(({ tests }) => runs.flatMap((other) => namesPassedSince(tests, other)))),
];

/** Whether the run failed by flaky tests alone. */
export function failsOnlyByFlakyTests({ kind, tests, excused }: Run, flaky: string[]): boolean {
  const counted = tests?.failed.filter(({ name }) => !excused?.names.includes(name)) ?? [];
  const areFlaky = counted.length > 0 && counted.every(({ name }) => flaky.includes(name));
  return kind === 'unmet' && areFlaky && !!tests && failedIds(tests).size === counted.length + (excused?.count ?? 0);
}

/** The ids of the tests whose passing shows no work, since they have passed with no file changed. */
export const idsShowingNoWork = ({ start, flaky_tests }: Criterion): Set<string> =>
  new Set([...start.passed_too, ...flaky_tests.map(testId)]);

/** The tests that failed at the start, and that the work made pass. */
export function mendedTests(check: Criterion): string[] {
  const lucky = idsShowingNoWork(check);
  const names = check.result ? namesPassedSince(check.start.tests, check.result) : [];
  return names.filter((name) => !lucky.has(testId(name)));
}

/** Some tests, of which only the first may have names. */
export interface TestGroup {
  names: string[];
  count: number;
}

/** The latest result's failures, by what goald knows of each. Those of which it knows nothing are left out. */
export function failuresByOrigin({ result, start, flaky_tests }: Criterion) {
  const { tests, excused } = result ?? {};
  const old = start.tests ? failedIds(start.tests) : new Set<string>();
  const flaky = new Set(flaky_tests.map(testId));
  const excusedByName = new Set(excused?.names.map(testId));
  const knowsAllOld = old.size === 0 ? start.state === 'passed' : start.tests?.complete && start.tests.finished;
  const group = (belongs: (id: string) => unknown): TestGroup => {
    const counts = (id: string) => !excusedByName.has(id) && belongs(id);
    return {
      names: (tests?.failed ?? []).map(({ name }) => name).filter((name) => counts(testId(name))),
      count: tests ? [...failedIds(tests)].filter(counts).length : 0,
    };
  };
  // Past the named failures, excused ones can only be old ones.
  const hasUnnamedExcuses = !!excused && excused.count > excused.names.length;
  return {
    added: group((id) => knowsAllOld && !old.has(id) && !flaky.has(id)),
    old: group((id) => old.has(id) && !flaky.has(id) && !hasUnnamedExcuses),
    flaky: group((id) => flaky.has(id)),
    excused: excused ?? { names: [], count: 0 },
  };
}
