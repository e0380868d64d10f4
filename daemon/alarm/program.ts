import { spawn } from 'node:child_process';
import { codeOf } from '../../shared/errors.ts';
import type { Clock } from '../runtime/clock.ts';

const STDERR_KEPT = 4000;

export interface ProgramOptions {
  env: NodeJS.ProcessEnv;
  clock: Clock;
  signal: AbortSignal;
  limitMs: number;
  input?: string;
}

export interface ProgramResult {
  /** Why it did not succeed. Absent when it exited 0. */
  failure?: string;
  stderr: string;
}

export const NOT_INSTALLED = 'not installed';

const couldNotStart = (error: unknown): string =>
  codeOf(error) === 'ENOENT' ? NOT_INSTALLED : `could not start (${codeOf(error)})`;

/** Runs a player or notifier to its end. Past the limit or on abort, it is killed with all that it started. */
export async function runProgram(argv: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  if (options.signal.aborted) return { failure: 'cancelled', stderr: '' };
  return supervise(argv, options).catch((error) => ({ failure: couldNotStart(error), stderr: '' }));
}

function supervise([program = '', ...args]: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  const { env, clock, signal, limitMs, input } = options;
  return new Promise((resolve, reject) => {
    // Outside the project, so that a relative name or PATH entry never runs a file from the repository.
    const child = spawn(program, args, { env, cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'pipe'] });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;

    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text) => {
      stderr = (stderr + text).slice(-STDERR_KEPT);
    });
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);

    let killedFor: string | undefined;
    const kill = (why: string) => {
      killedFor = why;
      child.stderr.destroy();
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // The whole group has ended already.
      }
    };
    const cancel = () => kill('cancelled');
    const clearLimit = clock.after(limitMs, () => kill(`killed after ${limitMs / 1000} s`));
    signal.addEventListener('abort', cancel);
    process.on('exit', cancel);

    child.on('close', (code, signalName) => {
      clearLimit();
      signal.removeEventListener('abort', cancel);
      process.off('exit', cancel);
      if (code === 0) resolve({ stderr });
      else resolve({ failure: killedFor ?? (signalName ? `ended by ${signalName}` : `exited ${code}`), stderr });
    });
  });
}

/** The failure, with the program's own last word on it. */
export function explain({ failure, stderr }: ProgramResult): string | undefined {
  const said = stderr.trim().split('\n').at(-1)?.slice(0, 200);
  return failure && said ? `${failure}: ${said}` : failure;
}
