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
