import type { Commit, Events, Runtime } from '../runtime/runtime.ts';
import { Durations } from './durations.ts';

/** One minute of the daemon's life. The latencies leave out requests that wait on checks. */
export interface Sample {
  /** Wall time at its end. */
  at: number;
  requests: number;
  errors: number;
  p50_ms: number | null;
  p95_ms: number | null;
  rss: number;
}

export interface Alert {
  name: string;
  message: string;
  since: number;
}

export interface HealthSnapshot {
  uptime_ms: number;
  /** Oldest first. The last is the minute in progress. */
  samples: Sample[];
  /** By kind, since the daemon started. */
  errors: Record<string, number>;
  alerts: Alert[];
}

const SAMPLE_MS = 60_000;
const MAX_SAMPLES = 12 * 60;
/** A busier minute is described by its latest requests. */
const MAX_LATENCIES = 1_000;

type Counts = Record<string, number>;

function count(counts: Counts, label: string, amount = 1): void {
  counts[label] = (counts[label] ?? 0) + amount;
}

/** Counts what the daemon has done since it started, for the dashboard and for /metrics. */
export class Health {
  readonly #clock: Runtime['clock'];
  readonly #startedAt: number;
  readonly #samples: Sample[] = [];
  #minute = { requests: 0, errors: 0, timed: 0, latencies: [] as number[] };
  /** The alerts that are firing, by name. */
  readonly alerts = new Map<string, Alert>();
  readonly requests = new Durations([0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2, 10, 60, 600]);
  readonly checks = new Durations([0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600]);
  /** By method, and then by kind. */
  readonly errors: Record<string, Counts> = {};
  readonly changes: Counts = {};
  readonly endings: Counts = { proven: 0, signed_off: 0, overridden: 0, abandoned: 0, replaced: 0, cleared: 0 };
  /** Stops, by whether they could reuse results. */
  readonly reuse: Counts = { true: 0, false: 0 };

  constructor({ bus, clock }: Pick<Runtime, 'bus' | 'clock'>) {
    this.#clock = clock;
    this.#startedAt = clock.steady();
    let sampledAt = this.#startedAt;
    bus.on('request', (request) => this.#countRequest(request));
    bus.on('check', ({ result }) => this.checks.add(result.kind, result.duration_ms));
    bus.on('evidence', ({ reused }) => count(this.reuse, String(reused)));
    bus.on('commit', (commit) => this.#countChanges(commit));
    bus.on('tick', () => {
      if (clock.steady() - sampledAt < SAMPLE_MS) return;
      sampledAt = clock.steady();
      if (this.#samples.push(this.#sample()) > MAX_SAMPLES) this.#samples.shift();
      this.#minute = { requests: 0, errors: 0, timed: 0, latencies: [] };
    });
  }

  snapshot(): HealthSnapshot {
    const errors: Counts = {};
    for (const [kind, amount] of Object.values(this.errors).flatMap(Object.entries)) count(errors, kind, amount);
    return {
      uptime_ms: Math.round(this.#clock.steady() - this.#startedAt),
      samples: [...this.#samples, this.#sample()],
      errors,
      alerts: [...this.alerts.values()],
    };
  }

  #countRequest({ method, ms, waits, error }: Events['request'][0]): void {
    this.requests.add(method, ms);
    const minute = this.#minute;
    minute.requests += 1;
    if (!waits) minute.latencies[minute.timed++ % MAX_LATENCIES] = ms;
    if (!error) return;
    minute.errors += 1;
    this.errors[method] ??= {};
    count(this.errors[method], error);
  }

  #countChanges({ entries }: Commit): void {
    for (const { action, goal } of entries) {
      count(this.changes, action);
      if (goal?.ending && (action === 'achieved' || action === 'abandoned')) count(this.endings, goal.ending.how);
      if (!goal?.ending && (action === 'replaced' || action === 'cleared')) count(this.endings, action);
    }
  }

  #sample(): Sample {
    const { requests, errors, latencies } = this.#minute;
    const sorted = latencies.toSorted((a, b) => a - b);
    const quantile = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
    const rss = process.memoryUsage.rss();
    return { at: this.#clock.now(), requests, errors, p50_ms: quantile(0.5), p95_ms: quantile(0.95), rss };
  }
}
