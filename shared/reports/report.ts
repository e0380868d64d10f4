/** `ranAt` is when the recorded run started, in epoch milliseconds, where the format says. */
type Dated = { ranAt?: number };

/** What the daemon needs of a report besides its figures. */
export interface ReportDetails {
  /** The format has no closing mark, so a file that reads well may still be only half of the report. */
  isOpenEnded: boolean;
}

export type Ratio = { covered: number; total: number };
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
