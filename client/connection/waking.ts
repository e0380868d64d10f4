import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isGoalError } from '../../shared/errors.ts';
import { RUN } from '../../shared/project/environment.ts';
import { call } from './client.ts';
import { connectionOf, type HostSession } from './session.ts';

const AGAIN_MS = 1_000;

/**
 * The prompt that wakes the session, once one is due. Undefined when there is nothing to wait for, which includes
 * a run's session, since its runner resumes it. It outlasts a restart of the daemon, starts none, and never rejects.
 */
export async function awaitWake(session: HostSession, signal: AbortSignal): Promise<string | undefined> {
  const since = Date.now();
  while (!signal.aborted && !session.env[RUN]) {
    try {
      const connection = connectionOf(session, 'hook');
      if (!existsSync(connection.paths.live)) return undefined;
      return (await call(connection, 'session.wait', { since }, { start: false, signal })) ?? undefined;
    } catch (error) {
      if (!isGoalError(error) || error.kind !== 'no_daemon') return undefined;
    }
    await delay(AGAIN_MS, undefined, { ref: false });
  }
  return undefined;
}

/** Each prompt that wakes the session, for a host that keeps goald loaded. */
export async function* wakes(session: HostSession, signal: AbortSignal): AsyncGenerator<string> {
  while (!signal.aborted) {
    const prompt = await awaitWake(session, signal);
    if (prompt && !signal.aborted) yield prompt;
    else await delay(AGAIN_MS, undefined, { ref: false });
  }
}
