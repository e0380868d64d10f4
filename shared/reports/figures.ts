import { plural } from '../text.ts';
import type { Figures, Metric, Report } from './report.ts';

export const PERCENT_METRICS: readonly Metric[] = ['pass_rate', 'lines', 'branches'];

/** Multiplies first, so that 57 of 100 is exactly 57. */
const percent = (metric: Metric, part: number, whole: number): Figures =>
  whole > 0 ? { [metric]: (part * 100) / whole } : {};

export function figuresOf(report: Report): Figures {
  switch (report.kind) {
    case 'tests': {
      const { total, passed, failed, skipped } = report;
      return { tests: total, passed, failed, skipped, ...percent('pass_rate', passed, passed + failed) };
    }
    case 'coverage':
      return {
        ...percent('lines', report.covered, report.total),
        ...(report.branches && percent('branches', report.branches.covered, report.branches.total)),
      };
    case 'lint':
      return { errors: report.errors, warnings: report.warnings };
  }
}

/** A percentage is cut, not rounded, so that 89.996 never reads as 90. Any other figure is shown as it is. */
export const formatFigure = (metric: Metric, value: number): string =>
  PERCENT_METRICS.includes(metric) ? `${Number(value.toFixed(10).slice(0, -8))}%` : String(value);

function describeTests({ tests, failed = 0, skipped = 0, passed }: Figures): string | undefined {
  if (tests === undefined) return undefined;
  if (tests === 0) return 'no tests ran';
  if (skipped === tests) return `${plural(tests, 'test')} skipped, none ran`;
  const outcome =
    failed > 0 ? `${failed} of ${plural(tests, 'test')} failed` : `${plural(passed ?? tests - skipped, 'test')} passed`;
  return skipped > 0 ? `${outcome}, ${skipped} skipped` : outcome;
}

/** A short phrase such as "3 of 40 tests failed, 1 skipped" or "lines 87.5%". Empty when there are no figures. */
export function describeFigures(figures: Figures): string {
  const named = (metric: Metric) =>
    figures[metric] !== undefined && `${metric} ${formatFigure(metric, figures[metric])}`;
  const { errors, warnings } = figures;
  const tests = describeTests(figures);
  return [
    ...(tests ? [tests] : (['passed', 'failed', 'skipped', 'pass_rate'] as const).map(named)),
    named('lines'),
    named('branches'),
    errors !== undefined && plural(errors, 'error'),
    warnings !== undefined && plural(warnings, 'warning'),
    named('value'),
  ]
    .filter(Boolean)
    .join(', ');
}
