export type TestReport = { kind: 'tests'; total: number; passed: number; failed: number; skipped: number };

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
