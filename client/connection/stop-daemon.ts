import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { type Connection, call, isNotRunning } from './client.ts';

const STOP_WAIT_MS = 15_000;

/** Resolves once the daemon has ended, and says whether it was running. */
export async function stopDaemon(connection: Connection): Promise<boolean> {
  try {
    await call(connection, 'daemon.stop', {}, { start: false, silenceMs: 2_000 });
  } catch (error) {
    if (isNotRunning(error)) return false;
    throw error;
  }
  // It removes this file last, when its checks and sounds have ended.
  for (const deadline = Date.now() + STOP_WAIT_MS; existsSync(connection.paths.pid) && Date.now() < deadline; ) {
    await delay(10);
  }
  return true;
}
