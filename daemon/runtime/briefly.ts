import { setTimeout as delay } from 'node:timers/promises';

const FLUSH_MS = 3_000;

/** Waits for a last delivery, but not so long that a server which is down keeps the daemon from closing. */
export const briefly = (flush: Promise<unknown>): Promise<unknown> =>
  Promise.race([flush, delay(FLUSH_MS, undefined, { ref: false })]);
