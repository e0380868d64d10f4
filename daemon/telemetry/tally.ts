import type { Basics, Commit } from '../daemon.ts';

/** Durations by one label, in buckets. */
export class Durations {
  /** In seconds. */
  readonly bounds: number[];
  /** `within[i]` counts the durations of at most `bounds[i]`. */
  readonly series = new Map<string, { within: number[]; sum: number; count: number }>();

  constructor(bounds: number[]) {
    this.bounds = bounds;
  }

  add(label: string, ms: number): void {
    const seconds = ms / 1000;
    const series = this.series.get(label) ?? { within: this.bounds.map(() => 0), sum: 0, count: 0 };
    this.series.set(label, series);
    series.within = series.within.map((count, index) => count + (seconds <= (this.bounds[index] ?? 0) ? 1 : 0));
    series.sum += seconds;
    series.count += 1;
  }
}

type Counts = Record<string, number>;

function count(counts: Counts, label: string): void {
  counts[label] = (counts[label] ?? 0) + 1;
}

/** Counts from the daemon's start what /metrics reports, so that prom-client need not load before a scrape. */
export class Tally {
  readonly requests = new Durations([0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2, 10, 60, 600]);
  readonly checks = new Durations([0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600]);
  /** By method, and then by kind. */
  readonly errors: Record<string, Counts> = {};
  readonly changes: Counts = {};
  readonly endings: Counts = { proven: 0, signed_off: 0, overridden: 0, abandoned: 0, replaced: 0, cleared: 0 };
  readonly evidence: Counts = { true: 0, false: 0 };

  constructor({ bus }: Pick<Basics, 'bus'>) {
    bus.on('request', ({ method, ms, error }) => {
      this.requests.add(method, ms);
      if (!error) return;
      this.errors[method] ??= {};
      count(this.errors[method], error);
    });
    bus.on('check', ({ result }) => this.checks.add(result.kind, result.duration_ms));
    bus.on('evidence', ({ reused }) => count(this.evidence, String(reused)));
    bus.on('commit', (commit) => this.#follow(commit));
  }

  #follow({ entries }: Commit): void {
    for (const { action, goal } of entries) {
      count(this.changes, action);
      if (goal?.ending && (action === 'achieved' || action === 'abandoned')) count(this.endings, goal.ending.how);
      if (!goal?.ending && (action === 'replaced' || action === 'cleared')) count(this.endings, action);
    }
  }
}
