import { formatDuration } from '../../../shared/text.ts';
import type { HealthSnapshot, Sample } from '../../telemetry/health.ts';
import type { Line } from '../api.ts';
import { Chart } from './chart.tsx';
import { capitalize, formatCount } from './format.ts';
import { Banner, Card, Stat } from './parts.tsx';

type Figure = Exclude<keyof Sample, 'at'>;

const formatMs = (ms: number) => `${Number(ms.toPrecision(2))} ms`;
const formatMemory = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

const CHARTS: { title: string; colour: string; figures: Record<string, Figure>; format(value: number): string }[] = [
  { title: 'Reply time', colour: 'busy', figures: { median: 'p50_ms', '95th percentile': 'p95_ms' }, format: formatMs },
  { title: 'Requests a minute', colour: 'busy', figures: { all: 'requests', failed: 'errors' }, format: formatCount },
  { title: 'Memory', colour: 'good', figures: { memory: 'rss' }, format: formatMemory },
];

export function Health({ health: { uptime_ms, samples, errors, alerts } }: { health: HealthSnapshot }) {
  const until = samples.at(-1)?.at ?? 0;
  // A sample is stamped at its end, and a chart's step is drawn from its start.
  const startOf = (index: number) =>
    samples[index - 1]?.at ?? Math.max(until - uptime_ms, (samples[0]?.at ?? 0) - 60_000);
  const lineOf = ([label, figure]: [string, Figure]): Line => ({
    label,
    points: samples.flatMap(({ [figure]: value }, index): Line['points'] =>
      value === null ? [] : [[startOf(index), value]],
    ),
  });
  const kinds = Object.entries(errors).sort(([, a], [, b]) => b - a);
  return (
    <>
      <section class="card summary">
        <h1>The daemon’s health</h1>
        {alerts.length === 0 && <Banner tone="good">No alert is firing.</Banner>}
        <dl class="stats">
          <Stat label="Running for" value={formatDuration(uptime_ms)} />
          <Stat
            label="Requests charted"
            value={formatCount(samples.reduce((sum, { requests }) => sum + requests, 0))}
          />
          <Stat label="Errors" value={formatCount(kinds.reduce((sum, [, count]) => sum + count, 0))} />
          <Stat label="Alerts" value={String(alerts.length)} />
        </dl>
      </section>
      <div class="charts">
        {CHARTS.map(({ figures, ...chart }) => {
          const lines = Object.entries(figures).map(lineOf);
          return (
            <Chart key={chart.title} {...chart} lines={lines} from={startOf(0)} until={until} isWhole>
              <strong>{lines.map(({ points }) => chart.format(points.at(-1)?.[1] ?? 0)).join(' / ')}</strong>
            </Chart>
          );
        })}
      </div>
      <Card title="Errors by kind" aside={<code>goalctl logs</code>}>
        {kinds.length === 0 && <p class="dim">None since the daemon started.</p>}
        <ul class="rows">
          {kinds.map(([kind, count]) => (
            <li key={kind}>
              <span>{capitalize(kind.replaceAll('_', ' '))}</span>
              <strong>{count}</strong>
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}
