import { existsSync, readFileSync } from 'node:fs';
import { badInput, codeOf, GoalError } from '../../shared/errors.ts';
import { RUN } from '../../shared/project/environment.ts';
import { type Env, type Paths, verifyRuntimeHome } from '../../shared/project/paths.ts';
import type { Caller, MethodName, ParamsInput, Result } from '../../shared/rpc/methods.ts';
import { LEAVING, MAX_REQUEST_BYTES } from '../../shared/rpc/protocol.ts';
import { post, type Response, resultOf } from '../../shared/rpc/transport.ts';

/** A project, and who is calling its daemon. */
export interface Connection {
  paths: Paths;
  env: Env;
  caller: Caller;
  /** The Node to start a daemon with, where this process is not one. */
  node?: string;
}

export interface CallOptions {
  /** False: a daemon that is down stays down. */
  start?: boolean;
  /** The call may be sent again if its daemon goes away before answering. */
  repeatable?: boolean;
  silenceMs?: number;
  signal?: AbortSignal;
}

/** For hooks and `status`, which have the files to fall back on, and must answer within two seconds. */
export const BRIEF_SILENCE_MS = 1_300;
const SILENCE_MS = 10_000;
const ATTEMPTS = 3;
const DOWN = /^(ENOENT|ECONNREFUSED|ECONNRESET|EAGAIN)$/;

const NOT_RUNNING = 'DAEMON_NOT_RUNNING';

const noDaemon = (message: string) => new GoalError('no_daemon', message);

/** Whether a call failed because no daemon runs, rather than because one is frozen or out of reach. */
export const isNotRunning = (error: unknown): boolean => codeOf(error) === NOT_RUNNING;

function explain(response: Response, { paths, env }: Connection): GoalError {
  if (response.kind === 'frozen') {
    const pid = existsSync(paths.pid) ? ` (pid ${readFileSync(paths.pid, 'utf8').trim()})` : '';
    return noDaemon(`The daemon${pid} does not answer. End it; the next command starts another, and nothing is lost.`);
  }
  if (response.kind !== 'unreachable') {
    return noDaemon('The daemon went away before it answered. See with `goalctl status` what took effect.');
  }
  if (response.code === 'EPERM' || response.code === 'EACCES') {
    const tools = 'block_goal, update_progress, check_goal, complete_goal, snooze_goal';
    return noDaemon(`A sandbox keeps this shell from goald's socket. Call goald's MCP tools instead: ${tools}.`);
  }
  const why = env.GOALD_NO_DAEMON === '1' ? ', and GOALD_NO_DAEMON=1 keeps it from starting' : '';
  const error = noDaemon(`The daemon is not running${why}. Start it with \`goalctl daemon start\`.`);
  return Object.assign(error, { code: NOT_RUNNING });
}

/** Calls a method, starting or replacing the daemon where that is needed. */
export async function call<Name extends MethodName>(
  connection: Connection,
  method: Name,
  params: ParamsInput<Name>,
  options: CallOptions = {},
): Promise<Result<Name>> {
  const { paths, env, node } = connection;
  const caller = env[RUN] ? { ...connection.caller, run: env[RUN] } : connection.caller;
  // The daemon can mask only the secrets that it knows. Frequent calls say nothing, or bring the environment themselves.
  const from = /^(session\.\w+|goal\.(status|changed|describe))$/.test(method) ? caller : { ...caller, env };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, caller: from } });
  if (Buffer.byteLength(body) > MAX_REQUEST_BYTES)
    throw badInput('That is over 1 MB, more than goald takes. Shorten it.');
  const mayStart = options.start !== false && env.GOALD_NO_DAEMON !== '1';
  let silenceMs = options.silenceMs ?? SILENCE_MS;
  for (let attempt = 1; ; attempt++) {
    verifyRuntimeHome(paths);
    const response = await post(paths.socket, {
      body,
      silenceMs,
      signal: options.signal,
      traceparent: env.TRACEPARENT,
    });
    if (response.kind === 'answered' && response.status !== LEAVING) return resultOf(response.body);
    const isDown = response.kind === 'unreachable' && DOWN.test(response.code);
    const isLeaving = response.kind === 'answered' || (response.kind === 'dropped' && options.repeatable);
    // An older daemon exits when this build calls it. Replace it, even if this call would not have started one.
    const starts = response.kind === 'answered' ? env.GOALD_NO_DAEMON !== '1' : mayStart;
    if (attempt === ATTEMPTS || !starts || !(isDown || isLeaving)) throw explain(response, connection);
    await (await import('../../shared/processes/launch.ts')).launchDaemon(paths, env, node);
    // The daemon has just started, so it is not frozen. Other callers may be starting daemons too, so allow it longer.
    silenceMs = SILENCE_MS;
  }
}
