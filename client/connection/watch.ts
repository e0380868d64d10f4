import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Status } from '../../shared/rpc/methods.ts';
import { type Connection, call } from './client.ts';
import { readStatus } from './status.ts';

const BETWEEN_CHANGES_MS = 200;
const WITHOUT_DAEMON_MS = 1_000;

/** The status, if there is a live goal, an alarm or an agent's draft. Otherwise this costs one stat. */
export const liveStatus = async (connection: Connection): Promise<Status | undefined> =>
  existsSync(connection.paths.live) ? readStatus(connection) : undefined;

/** `liveStatus` now and after each change, for a display that stays open. It starts no daemon and never throws. */
export async function* watchStatus(connect: () => Connection, signal: AbortSignal): AsyncGenerator<Status | undefined> {
  async function next(last?: Status): Promise<Status | undefined> {
    const connection = connect();
    if (!last?.daemon.running || !existsSync(connection.paths.live)) return liveStatus(connection);
    const changed = call(connection, 'goal.changed', { after: last.version, sweep: false }, { start: false, signal });
    return changed.catch(() => (signal.aborted ? undefined : liveStatus(connection)));
  }
  for (let status: Status | undefined; !signal.aborted; ) {
    status = await next(status).catch(() => undefined);
    if (signal.aborted) return;
    yield status;
    await delay(status?.daemon.running ? BETWEEN_CHANGES_MS : WITHOUT_DAEMON_MS, undefined, { ref: false });
  }
}
