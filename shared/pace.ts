import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;
/** A look at the clock costs more than many a visit. */
const ITEMS_BETWEEN_LOOKS = 32;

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

/** Walks a long collection without keeping the event loop from its other work. */
export async function forEachPaced<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  const pace = new Pace();
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_BETWEEN_LOOKS === 0 && pace.due()) await pace.rest();
  }
}
