import type { Basics, Events } from '../daemon.ts';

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

/** How the daemon itself has been doing. */
export class Health {
  readonly #clock: Basics['clock'];
  readonly #startedAt: number;
  readonly #samples: Sample[] = [];
  readonly #errors: Record<string, number> = {};
  #minute = { requests: 0, errors: 0, timed: 0, latencies: [] as number[] };
  /** The alerts that are firing, by name. */
  readonly alerts = new Map<string, Alert>();

  constructor({ bus, clock }: Pick<Basics, 'bus' | 'clock'>) {
    this.#clock = clock;
    this.#startedAt = clock.steady();
    let sampledAt = this.#startedAt;
    bus.on('request', (request) => this.#count(request));
    bus.on('tick', () => {
      if (clock.steady() - sampledAt < SAMPLE_MS) return;
      sampledAt = clock.steady();
      if (this.#samples.push(this.#sample()) > MAX_SAMPLES) this.#samples.shift();
      this.#minute = { requests: 0, errors: 0, timed: 0, latencies: [] };
    });
  }

  snapshot(): HealthSnapshot {
    return {
      uptime_ms: Math.round(this.#clock.steady() - this.#startedAt),
      samples: [...this.#samples, this.#sample()],
      errors: { ...this.#errors },
      alerts: [...this.alerts.values()],
    };
  }

  #count({ ms, waits, error }: Events['request'][0]): void {
    const minute = this.#minute;
    minute.requests += 1;
    if (!waits) minute.latencies[minute.timed++ % MAX_LATENCIES] = ms;
    if (!error) return;
    minute.errors += 1;
    this.#errors[error] = (this.#errors[error] ?? 0) + 1;
  }

  #sample(): Sample {
    const { requests, errors, latencies } = this.#minute;
    const sorted = latencies.toSorted((a, b) => a - b);
    const quantile = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
    const rss = process.memoryUsage.rss();
    return { at: this.#clock.now(), requests, errors, p50_ms: quantile(0.5), p95_ms: quantile(0.95), rss };
  }
}
