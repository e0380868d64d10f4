import { spawnSync } from 'node:child_process';

/** `value / baseline` must be at most `limit`, or with `atLeast`, at least that. With no limit it is only reported. */
export interface Row {
  work: string;
  value: number;
  baseline: number;
  unit: string;
  limit?: number;
  atLeast?: boolean;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const bareNode = () => spawnSync(process.execPath, ['-e', '0'], { env: {} });

interface Comparison {
  runs?: number;
  /** Untimed, before each run of the subject. */
  prepare?: (run: number) => unknown;
  subject: (run: number) => unknown;
  baseline?: () => unknown;
}

/** Medians of the two, run by turns so that both meet the same machine. */
export async function compare({ runs = 101, prepare, subject, baseline = bareNode }: Comparison) {
  const samples = { value: [] as number[], baseline: [] as number[] };
  for (let run = 0; run < runs; run++) {
    await prepare?.(run);
    samples.value.push(await time(() => subject(run)));
    // The daemon may work on after it has replied, which would slow the baseline and flatter the ratio.
    await new Promise((resolve) => setTimeout(resolve, 15));
    samples.baseline.push(await time(baseline));
  }
  return { value: median(samples.value), baseline: median(samples.baseline), unit: 'ms' };
}
