import { fork } from 'node:child_process';
import type { Jobs } from './jobs.ts';

declare const __PROGRAMS__: string;

const MAX_JOB_MS = 5 * 60_000;

type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/** Runs a job in a process of its own, and resolves once that process has ended. */
export function runInWorker<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Result<Name>> {
  const worker = fork(`${__PROGRAMS__}/integrity-worker.cjs`, {
    cwd: '/',
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    // Optimising a grammar's code takes longer than most jobs do, and far more memory.
    execArgv: ['--liftoff-only'],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: MAX_JOB_MS,
    killSignal: 'SIGKILL',
  });
  return new Promise((resolve, reject) => {
    let reply: { result: Result<Name> } | { error: string } | undefined;
    worker.once('message', (message) => {
      reply = message as typeof reply;
    });
    worker.on('error', reject);
    worker.once('close', (code, signal) => {
      if (reply && 'result' in reply) resolve(reply.result);
      else
        reject(
          new Error(
            `The code could not be read: ${reply?.error ?? `the parser ended with ${signal ?? `exit code ${code}`}`}`,
          ),
        );
    });
    worker.send({ name, args });
  });
}
