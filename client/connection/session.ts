import { existsSync } from 'node:fs';
import { isGoalError, messageOf } from '../../shared/errors.ts';
import { needsDaemon } from '../../shared/goal/queries.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { NO_GOAL, OFFER_GOAL } from '../../shared/goal/wording.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { readStateInStep } from '../../shared/project/in-step.ts';
import { type Env, findRoot, type Paths, projectPaths } from '../../shared/project/paths.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import type { Caller, ParamsInput } from '../../shared/rpc/methods.ts';
import { BRIEF_SILENCE_MS, type Connection, call } from './client.ts';

/** A host's session, as its adapter knows it. */
export interface HostSession {
  host: Host;
  id: string;
  pid?: number;
  cwd: string;
  /** Where the host was started, if it says. The agent may have moved out of the project since. */
  startedIn?: string;
  env: Env;
  node?: string;
}

export type Report = ParamsInput<'session.event'>;

function projectOf({ cwd, startedIn, env }: HostSession): Paths {
  const here = projectPaths(findRoot(startedIn && !existsSync(cwd) ? startedIn : cwd), env);
  if (!startedIn || startedIn === cwd || existsSync(here.live) || !existsSync(startedIn)) return here;
  const home = projectPaths(findRoot(startedIn), env);
  return existsSync(home.live) ? home : here;
}

export function connectionOf(session: HostSession, via: Caller['via']): Connection {
  const { host, id, pid, cwd, env, node } = session;
  return { paths: projectOf(session), env, node, caller: { via, host, session: id, pid, cwd } };
}

async function deliver(connection: Connection, report: Report, signal?: AbortSignal): Promise<SessionReply> {
  const { paths } = connection;
  const { event } = report;
  if (!existsSync(paths.live)) {
    if (event.type !== 'start') return {};
    const state = readStateInStep(paths);
    if (state && !state.draft && !needsDaemon(state)) return { context: `${NO_GOAL}\n${OFFER_GOAL}`, notice: NO_GOAL };
    return (await import('./from-files.ts')).replyFromFiles(connection, event);
  }
  try {
    return await call(connection, 'session.event', report, { signal, repeatable: true, silenceMs: BRIEF_SILENCE_MS });
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    return (await import('./from-files.ts')).replyFromFiles(connection, event, error.message);
  }
}

/** Tells goald what happened in a session. Never rejects: a fault lets the agent go on or stop, and the user is told. */
export async function report(session: HostSession, what: Report, signal?: AbortSignal): Promise<SessionReply> {
  if (session.env[UNDER_CHECK]) return {};
  try {
    return await deliver(connectionOf(session, 'hook'), what, signal);
  } catch (error) {
    return signal?.aborted ? {} : { notice: `goald failed, and holds nobody meanwhile: ${messageOf(error)}` };
  }
}
