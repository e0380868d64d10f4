import { RUN } from '../../shared/project/environment.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { hostOf, type Run } from '../../shared/runs/run.ts';
import { type Connection, call } from '../connection/client.ts';
import { followStatus } from '../connection/status.ts';
import { stopDaemon } from '../connection/stop-daemon.ts';
import type { Queue } from './queue.ts';

// How the runner speaks to the daemons of its runs.

export const linkOf = ({ id, branch, checkout }: Run) => ({ id, branch, checkout });

/** As the user, who approved the run. */
export function daemonOf(queue: Queue, run: Run, root = run.root): Connection {
  const env = queue.envOf(run);
  return { paths: projectPaths(root, env), env, caller: { via: 'rpc', cwd: root } };
}

/** As the run's agent, where that has no hooks or its process has ended. */
export function daemonOfAgent(queue: Queue, run: Run): Connection {
  const { paths, env } = daemonOf(queue, run);
  const session = run.session?.id ?? `run-${run.id}`;
  const caller = { via: 'hook', host: hostOf(run), session, pid: process.pid, cwd: run.root } as const;
  return { paths, env: { ...env, [RUN]: run.id }, caller };
}

/** Resolves once no round or stage is under way. */
export async function awaitQuiet(daemon: Connection, signal?: AbortSignal): Promise<Status | undefined> {
  for await (const status of followStatus(daemon, undefined, signal)) if (!status.evaluating) return status;
  return undefined;
}

/** Commits what is not proven, and stops a worktree's daemon. Gives the commit that holds the work. */
export async function putToRest(queue: Queue, run: Run): Promise<string | null> {
  const daemon = daemonOf(queue, run);
  try {
    await call(daemon, 'run.release', {}, { repeatable: true });
    return await call(daemon, 'run.park', {}, { repeatable: true });
  } finally {
    if (run.worktree) await stopDaemon(daemon);
  }
}
