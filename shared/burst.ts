import { coalesce } from './serial.ts';

/** In turns of the event loop. */
const MAX_WAIT = 8;

/** Calls `work` after the first turn of the event loop in which `count` has not risen, or after a few turns. */
export function afterBurst(count: () => number, work: () => void, turnsLeft = MAX_WAIT): void {
  const seen = count();
  setImmediate(() => (turnsLeft > 1 && count() > seen ? afterBurst(count, work, turnsLeft - 1) : work()));
}

/** As `coalesce`, but a run waits for the end of a burst of calls, which all share it. */
export function coalesceBursts<T>(work: () => Promise<T>): () => Promise<T> {
  const run = coalesce(work);
  let callCount = 0;
  let waiting: ((result: Promise<T>) => void)[] = [];
  function answer(): void {
    const result = run();
    for (const resolve of waiting) resolve(result);
    waiting = [];
  }
  return () =>
    new Promise((resolve) => {
      callCount += 1;
      if (waiting.push(resolve) === 1) afterBurst(() => callCount, answer);
    });
}
