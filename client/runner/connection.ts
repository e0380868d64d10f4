import { existsSync } from 'node:fs';
import { GoalError } from '../../shared/errors.ts';
import { launchProgram } from '../../shared/processes/launch.ts';
import { type Env, verifyRuntimeHome } from '../../shared/project/paths.ts';
import { post, resultOf } from '../../shared/rpc/transport.ts';
import type { QueuePaths } from '../../shared/runs/paths.ts';
import type { Requests } from './requests.ts';

type Name = keyof Requests;
export type Answer<Each extends Name> = Awaited<ReturnType<Requests[Each]>>;

/** A run as a runner that is up shows it. */
export type LiveRun = Answer<'follow'>['runs'][number];

export interface RunnerPlace {
  queue: QueuePaths;
  env: Env;
}

const SILENCE_MS = 30_000;
const ATTEMPTS = 20;

/** Undefined if no runner is up, or it went away before it answered. */
export async function askRunner<Each extends Name>(
  { queue }: RunnerPlace,
  method: Each,
  params: Parameters<Requests[Each]>[0],
  signal?: AbortSignal,
): Promise<{ result: Answer<Each> } | undefined> {
  verifyRuntimeHome(queue.runner);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const response = await post(queue.runner.socket, { body, silenceMs: SILENCE_MS, signal });
  if (response.kind === 'answered') return { result: resultOf(response.body) };
  if (response.kind === 'frozen') {
    throw new GoalError(
      'no_daemon',
      `The runner does not answer. End it (its pid is in ${queue.runner.pid}), and run \`goalctl runs resume\`.`,
    );
  }
  return undefined;
}

const launchRunner = ({ queue, env }: RunnerPlace) => launchProgram('runner', 'goald-runner', [queue.repository], env);

/** For a caller that will need the runner in a moment. Never rejects: the call itself says what is wrong. */
export async function startRunnerEarly(place: RunnerPlace): Promise<void> {
  if (!existsSync(place.queue.runner.socket)) await launchRunner(place).catch(() => {});
}

/** Starts the runner if none is up. */
export async function callRunner<Each extends Name>(
  place: RunnerPlace,
  method: Each,
  params: Parameters<Requests[Each]>[0],
): Promise<Answer<Each>> {
  for (let attempt = 1; ; attempt++) {
    const answer = await askRunner(place, method, params);
    if (answer) return answer.result;
    const launch = launchRunner(place);
    if (attempt < ATTEMPTS) await launch.catch(() => {});
    else
      throw (
        (await launch.catch((error) => error)) ??
        new GoalError('no_daemon', 'The runner keeps ending. See `goalctl runs`.')
      );
  }
}
