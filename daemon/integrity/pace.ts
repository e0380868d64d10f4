import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 15;

/** For long loops: `if (pace.due()) await pace.rest()` keeps the daemon answering. */
export class Pace {
  #since = performance.now();

  due(): boolean {
    return performance.now() - this.#since > SLICE_MS;
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.#since = performance.now();
  }
}
