/** `ranAt` is when the recorded run started, in epoch milliseconds, where the format says. */
type Dated = { ranAt?: number };

/** `load`: an import or the build failed. `error`: anything else that is no assertion, or the runner does not say. */
export type Cause = 'assertion' | 'load' | 'error';

export interface FailedTest {
  name: string;
  cause: Cause;
}

/** Tests by name. Many runners name passed and skipped tests only when they are verbose. */
export interface TestNames {
  failed: FailedTest[];
  skipped: string[];
  passed: string[];
  /** False if a test may not have run: after a crash, a stop at the first failure, or a file that could not load. */
  finished: boolean;
}

/** What the daemon needs of a report besides its figures. */
export interface ReportDetails {
  /** The format has no closing mark, so a file that reads well may still be only half of the report. */
  isOpenEnded: boolean;
  tests?: TestNames;
  leastCovered?: FileCoverage[];
}

export type Ratio = { covered: number; total: number };
export type FileCoverage = { name: string; percent: number; lines?: Ratio };
export type TestCounts = { total: number; passed: number; failed: number; skipped: number };

export type TestReport = { kind: 'tests'; failures: string[] } & TestCounts & Dated;
export type CoverageReport = { kind: 'coverage'; branches?: Ratio } & Ratio & Dated;
export type LintReport = { kind: 'lint'; errors: number; warnings: number; problems: string[] } & Dated;
export type Report = (TestReport | CoverageReport | LintReport) & { details?: ReportDetails };

/** `incomplete` means empty or cut short, so its tool may still be writing it. */
export type UnreadableReport = { kind: 'error'; reason: string; incomplete: boolean };

export const noTests = (): TestReport => ({ kind: 'tests', total: 0, passed: 0, failed: 0, skipped: 0, failures: [] });

export function addCounts(sum: TestCounts, more: TestCounts): void {
  for (const figure of ['total', 'passed', 'failed', 'skipped'] as const) sum[figure] += more[figure];
}

/** The figures that an expectation can name. `value` is the number that a pattern captured. */
export const METRICS = [
  'tests',
  'passed',
  'failed',
  'skipped',
  'pass_rate',
  'lines',
  'branches',
  'errors',
  'warnings',
  'value',
] as const;
export type Metric = (typeof METRICS)[number];
export type Figures = Partial<Record<Metric, number>>;
