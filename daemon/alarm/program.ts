import { type ProcessEnd, runProcess } from '../../shared/process.ts';
import type { Clock } from '../runtime/clock.ts';

const STDERR_BYTES_KEPT = 4000;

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

function failureOf(end: ProcessEnd): string {
  if (end.kind === 'exited') return `exited ${end.code}`;
  if (end.kind === 'signalled') return `ended by ${end.signal}`;
  return end.errorCode === 'ENOENT' ? NOT_INSTALLED : `could not start (${end.errorCode})`;
}

/** Runs a player or notifier to its end. Past the limit or on abort, it is killed with all that it started. */
export async function runProgram(argv: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  const { env, clock, signal, limitMs, input = '' } = options;
  if (signal.aborted) return { failure: 'cancelled', stderr: '' };
  const stop = new AbortController();
  const cancel = () => stop.abort('cancelled');
  const clearLimit = clock.after(limitMs, () => stop.abort(`killed after ${limitMs / 1000} s`));
  signal.addEventListener('abort', cancel);
  process.on('exit', cancel);
  let errorOutput = Buffer.alloc(0);
  const onStderr = (chunk: Buffer) => {
    errorOutput = Buffer.concat([errorOutput, chunk]).subarray(-STDERR_BYTES_KEPT);
  };
  // The program runs outside the project, so that a relative name or PATH entry never runs a file from the repository.
  const end = await runProcess(argv, { cwd: '/', env, input, signal: stop.signal, onStderr });
  clearLimit();
  signal.removeEventListener('abort', cancel);
  process.off('exit', cancel);
  const stderr = errorOutput.toString();
  return end.kind === 'exited' && end.code === 0
    ? { stderr }
    : { failure: stop.signal.reason ?? failureOf(end), stderr };
}

/** The failure, with the last line of the program's error output. */
export function explain({ failure, stderr }: ProgramResult): string | undefined {
  const said = stderr.trim().split('\n').at(-1)?.slice(0, 200);
  return failure && said ? `${failure}: ${said}` : failure;
}
