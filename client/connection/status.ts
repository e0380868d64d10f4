import { isGoalError } from '../../shared/goal/errors.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { BRIEF_SILENCE_MS, type Connection, call, isNotRunning } from './client.ts';

/** The status from the daemon or, when it is down, frozen or out of reach, from the files. Starts nothing. */
export async function readStatus(connection: Connection, session?: string): Promise<Status> {
  try {
    return await call(connection, 'goal.status', { session }, { start: false, silenceMs: BRIEF_SILENCE_MS });
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    const { statusFromFiles } = await import('./from-files.ts');
    return statusFromFiles(connection, session, isNotRunning(error) ? [] : [error.message]);
  }
}

/** The status now, and again after each change. It starts the daemon, and outlasts a restart of it. */
export async function* followStatus(
  connection: Connection,
  session?: string,
  signal?: AbortSignal,
): AsyncGenerator<Status> {
  for (let after = -1; ; ) {
    const status = await call(connection, 'goal.changed', { after, session }, { signal, repeatable: true });
    after = status.version;
    yield status;
  }
}
