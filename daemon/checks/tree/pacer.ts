import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 25;

/** For long synchronous loops: awaiting the result now and then lets the daemon answer hooks meanwhile. */
export function createPacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}
