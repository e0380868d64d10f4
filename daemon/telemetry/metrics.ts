import { AggregatorRegistry, Counter, Gauge, type Registry, type RegistryContentType } from 'prom-client';
import { isLive, usageOf } from '../../shared/goal/queries.ts';
import { criterionSchema, goalSchema } from '../../shared/goal/schema.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { ALERT_KINDS } from './alerts.ts';
import type { Durations } from './durations.ts';
import type { Health } from './health.ts';
import { freeBytes } from './resources.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  health: Health;
  isGraphFailing: boolean;
}

type Labels = Record<string, string | number>;
type Values = number | [Labels, number][];

const by = (label: string, counts: Record<string, number>): [Labels, number][] =>
  Object.entries(counts).map(([value, count]) => [{ [label]: value }, count]);

const countEach = (all: readonly string[], found: string[]) =>
  Object.fromEntries(all.map((value) => [value, found.filter((each) => each === value).length]));

/** In the form that prom-client takes from other processes, since its Histogram cannot be handed counts. */
function histogram(name: string, help: string, label: string, { bounds, series }: Durations) {
  const values = [...series].flatMap(([value, { within, sum, count }]) => {
    const sample = (suffix: string, amount: number | undefined, more: Labels = {}) => ({
      metricName: `${name}_${suffix}`,
      labels: { [label]: value, ...more },
      value: amount,
    });
    const buckets = bounds.map((le, index) => sample('bucket', within[index], { le }));
    return [...buckets, sample('bucket', count, { le: '+Inf' }), sample('sum', sum), sample('count', count)];
  });
  return { name, help, type: 'histogram', aggregator: 'sum', values };
}

/** By Prometheus's naming rule, a counter is what ends in `_total`. */
function add(registry: Registry<RegistryContentType>, name: string, help: string, values: Values): void {
  const samples: [Labels, number][] = typeof values === 'number' ? [[{}, values]] : values;
  const labelNames = Object.keys(samples[0]?.[0] ?? { none: '' });
  const options = { name, help, labelNames, registers: [registry] };
  const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
  for (const [labels, value] of samples) metric.inc(labels, value);
}

/** The answer to a scrape. prom-client's default metrics are left out, since they keep a timer running at 100 Hz. */
export async function scrape({ runtime: { clock, paths }, store, health, isGraphFailing }: Parts) {
  const registry = AggregatorRegistry.aggregate([
    [
      histogram('goald_request_duration_seconds', 'Time to answer a request.', 'method', health.requests),
      histogram('goald_check_duration_seconds', 'Time that a check ran.', 'result', health.checks),
    ],
  ]);
  // node_exporter joins the files of several projects, and fails where two hold the same series.
  registry.setDefaultLabels({ project: paths.root });
  const { goals, sessions } = store.state;
  const live = goals.filter(isLive);
  const { user, system } = process.cpuUsage();
  const requests = [...health.requests.series].map(([method, { count }]): [Labels, number] => [{ method }, count]);
  const errors = Object.entries(health.errors).flatMap(([method, kinds]) =>
    by('kind', kinds).map(([labels, count]): [Labels, number] => [{ method, ...labels }, count]),
  );
  const goalsByStatus = countEach(
    goalSchema.shape.status.unwrap().options,
    goals.map(({ status }) => status),
  );
  const criteria = countEach(
    criterionSchema.shape.status.unwrap().options,
    live.flatMap((goal) => goal.criteria.map(({ status }) => status)),
  );
  const alerts = countEach(
    ALERT_KINDS,
    [...health.alerts.keys()].map((name) => name.split(':')[0] ?? ''),
  );
  const tokens = live.reduce((sum, goal) => sum + usageOf(goal, clock.now()).tokens, 0);
  const table: [string, string, Values][] = [
    ['goald_requests_total', 'Requests answered.', requests],
    ['goald_request_errors_total', 'Requests that ended in an error.', errors],
    ['goald_changes_total', 'Entries added to the history.', by('action', health.changes)],
    ['goald_holds_total', 'Stops that were held.', health.changes.held ?? 0],
    ['goald_stop_evidence_total', 'Stops that found their evidence ready, or waited.', by('reused', health.reuse)],
    ['goald_goals_ended_total', 'Goals that ended.', by('how', health.endings)],
    ['goald_goals', 'Current goals.', by('status', goalsByStatus)],
    ['goald_criteria', 'Criteria of the live goals.', by('status', criteria)],
    ['goald_tokens', 'Tokens used by the live goals.', tokens],
    ['goald_sessions', 'Sessions that are running.', sessions.filter(({ heard, ended }) => heard && !ended).length],
    ['goald_alerts', 'Alerts that are firing.', by('kind', alerts)],
    ['goald_neo4j_failing', '1 while Neo4j cannot be written.', Number(isGraphFailing)],
    ['goald_disk_free_bytes', 'Free space where goald keeps its state.', freeBytes(paths.state) ?? []],
    ['goald_process_resident_memory_bytes', 'Resident memory.', process.memoryUsage.rss()],
    ['goald_process_heap_used_bytes', 'JavaScript heap in use.', process.memoryUsage().heapUsed],
    ['goald_process_cpu_seconds_total', 'User and system CPU time.', (user + system) / 1e6],
    [
      'goald_process_start_time_seconds',
      'When the process started, in Unix time.',
      Math.round(performance.timeOrigin / 1000),
    ],
  ];
  for (const row of table) add(registry, ...row);
  return { type: registry.contentType, text: await registry.metrics() };
}
