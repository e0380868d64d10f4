import { existsSync } from 'node:fs';
import { isGoalError } from '../../shared/errors.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { readStateInStep } from '../../shared/project/in-step.ts';
import { asLastAwake } from '../../shared/project/last-awake.ts';
import { describeUndelivered, readOutbox } from '../../shared/project/outbox-file.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { statusOf } from '../../shared/rpc/status.ts';
import { BRIEF_SILENCE_MS, type Connection, call, isNotRunning } from './client.ts';

export async function statusFromFiles(
  { paths, env, caller }: Connection,
  session?: string,
  troubles: string[] = [],
): Promise<Status> {
  const inStep = readStateInStep(paths);
  const { state, problems } = inStep
    ? { state: inStep, problems: [] }
    : (await import('../../shared/project/stored-state.ts')).readStoredState(paths);
  const undelivered = describeUndelivered(
    readOutbox(paths)?.pending ?? [],
    '`goalctl daemon start` sends what is left.',
  );
  const lostHooks =
    state.goals.some(isLive) && existsSync(paths.setup)
      ? (await import('../../shared/setup/lost-files.ts')).lostFileProblems(paths, env)
      : [];
  return statusOf(asLastAwake(paths, state), {
    paths,
    session: session ?? caller.session,
    now: Date.now(),
    problems: [...troubles, ...problems, ...undelivered, ...lostHooks],
  });
}

/**
 * The status from the daemon or, when it is down, frozen or out of reach, from the files. Starts nothing.
 * `sweep` is for a caller that needs `stop` to be about the files as they stand,
 * and will wait for that in a large tree.
 */
export async function readStatus(connection: Connection, session?: string, { sweep = false } = {}): Promise<Status> {
  try {
    return await call(connection, 'goal.status', { session, sweep }, { start: false, silenceMs: BRIEF_SILENCE_MS });
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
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
    const status = await call(
      connection,
      'goal.changed',
      { after, session, sweep: false },
      { signal, repeatable: true },
    );
    after = status.version;
    yield status;
  }
}
