import { fork } from 'node:child_process';
import type { Jobs } from './jobs.ts';

declare const __PROGRAMS__: string;

const MAX_WORKER_MS = 5 * 60_000;

type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;
type Reply = { id: number; result: unknown } | { id: number; error: string };

function startWorker() {
  const child = fork(`${__PROGRAMS__}/integrity-worker.cjs`, {
    cwd: '/',
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: MAX_WORKER_MS,
    killSignal: 'SIGKILL',
  });
  const waiting: ((reply: Reply) => void)[] = [];
  child.on('message', (reply: Reply) => waiting[reply.id]?.(reply));
  const ended = new Promise<{ error: string }>((resolve) => {
    child.on('error', ({ message }) => resolve({ error: message }));
    child.once('exit', (code, signal) => resolve({ error: `the parser ended with ${signal ?? `exit code ${code}`}` }));
  });
  return {
    ask(name: string, args: unknown[]) {
      const reply = new Promise<Reply>((resolve) => child.send({ id: waiting.push(resolve) - 1, name, args }));
      return Promise.race([reply, ended]);
    },
    async end() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}

let worker: ReturnType<typeof startWorker> | undefined;
let users = 0;

/** The jobs that `use` runs share one process, so that each grammar is loaded once. Resolves once that has ended. */
export async function sharingWorker<Value>(use: () => Promise<Value>): Promise<Value> {
  users += 1;
  try {
    return await use();
  } finally {
    users -= 1;
    const idle = users === 0 ? worker : undefined;
    if (idle) worker = undefined;
    await idle?.end();
  }
}

/** Runs a job outside the daemon's process. */
export function runInWorker<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Result<Name>> {
  return sharingWorker<Result<Name>>(async (): Promise<Result<Name>> => {
    worker ??= startWorker();
    const reply = await worker.ask(name, args);
    if ('error' in reply) throw new Error(`The code could not be read: ${reply.error}`);
    return reply.result as Result<Name>;
  });
}
