import { isLive } from '../../../shared/goal/queries.ts';
import type { Line, Measure, Trail } from '../api.ts';
import { Chart } from './chart.tsx';
import { formatCount, formatValue } from './format.ts';
import type { Shown } from './summary.tsx';

/** Cut, not rounded, so that 89.99 never reads as 90. */
const formatPercent = (value: number) => `${Math.floor(value * 10 + 1e-9) / 10}%`;

const CHARTS: { measure: Measure; title: string; colour: string; format(value: number): string; isWhole?: boolean }[] =
  [
    { measure: 'failing', title: 'Failing tests', colour: 'bad', format: String, isWhole: true },
    { measure: 'coverage', title: 'Coverage', colour: 'good', format: formatPercent },
    { measure: 'lint', title: 'Lint problems', colour: 'warn', format: String, isWhole: true },
    { measure: 'value', title: 'Measured value', colour: 'busy', format: formatValue },
    { measure: 'met', title: 'Criteria met', colour: 'busy', format: String, isWhole: true },
    { measure: 'tokens', title: 'Tokens', colour: 'violet', format: formatCount, isWhole: true },
  ];

export function Progress({ goal, view, trail }: Shown & { trail: Trail }) {
  const until = isLive(goal) && !view.isPast ? Math.max(view.now, trail.until) : trail.until;
  const ceilings: Partial<Record<Measure, number>> = {
    coverage: 100,
    met: Math.max(goal.criteria.length, ...trail.lines.met.flatMap(({ points }) => points.map(([, met]) => met))),
  };
  // Tokens are counted between the history's entries too.
  const tokens = trail.lines.tokens.map(
    (line): Line => ({ ...line, points: [...line.points, [until, goal.usage.tokens]] }),
  );
  // The count of met criteria stands in where the checks give no figures, once it has moved.
  const { failing, coverage, lint, value } = trail.lines;
  const hasFigures = [failing, coverage, lint, value].some(({ length }) => length > 0);
  const met = trail.lines.met.filter(({ points }) => !hasFigures && points.length > 1);
  const lines = { ...trail.lines, met, tokens: goal.usage.tokens > 0 ? tokens : [] };
  const charts = CHARTS.filter(({ measure }) => lines[measure].length > 0);
  return (
    <div class="charts">
      {charts.map(({ measure, ...chart }) => {
        const valuesAt = (index: number) =>
          lines[measure].map(({ points }) => chart.format(points.at(index)?.[1] ?? 0)).join(' / ');
        const [first, last] = [valuesAt(0), valuesAt(-1)];
        return (
          <Chart
            key={measure}
            {...chart}
            lines={lines[measure]}
            from={trail.from}
            until={until}
            ceiling={ceilings[measure]}
          >
            <strong>{last}</strong> {first !== last && measure !== 'tokens' && <span class="dim">from {first}</span>}
          </Chart>
        );
      })}
    </div>
  );
}
