import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { codeOf } from './errors.ts';
import type { Env } from './project/paths.ts';

export type ProcessEnd =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: NodeJS.Signals }
  | { kind: 'not_started'; errorCode: string | undefined };

export interface ProcessOptions {
  cwd: string;
  env: Env;
  /** Aborting it kills the process and its whole group. */
  signal?: AbortSignal;
  /** Until this is aborted, a child that outlives the program can go on writing to its output. */
  readUntil?: AbortSignal;
  input?: string | Readable;
  /** Called with the pid, which is also the id of the process group. */
  onStart?(pid: number): void;
  onExit?(pid: number): void;
  onStdout?(chunk: Buffer): void;
  onStderr(chunk: Buffer): void;
}

/** How long the end of the output is waited for, when a child that outlives the program holds the pipes open. */
const DRAIN_MS = 250;

/** A negative pid names a group. False if it has ended, or is another user's. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Runs a program to its end, in a process group of its own. Never rejects. */
export function runProcess(argv: readonly string[], options: ProcessOptions): Promise<ProcessEnd> {
  return supervise(argv, options).catch((error) => ({ kind: 'not_started', errorCode: codeOf(error) }));
}

function supervise([program = '', ...args]: readonly string[], options: ProcessOptions): Promise<ProcessEnd> {
  const { cwd, env, signal, readUntil, input, onStart, onExit, onStdout, onStderr } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', onStdout ? 'pipe' : 'ignore', 'pipe'],
    });
    child.on('error', reject);
    const group = child.pid;
    if (group === undefined) return;
    onStart?.(group);
    if (onStdout) child.stdout?.on('data', onStdout);
    child.stderr?.on('data', onStderr);
    // A program need not read its input.
    child.stdin?.on('error', () => {});
    if (typeof input === 'object' && child.stdin) input.pipe(child.stdin);
    else child.stdin?.end(input);

    const kill = () => sendSignal(-group, 'SIGKILL');
    const closePipes = () => [child.stdout, child.stderr].map((pipe) => pipe?.destroy());
    signal?.addEventListener('abort', kill);
    readUntil?.addEventListener('abort', closePipes);
    child.on('close', () => readUntil?.removeEventListener('abort', closePipes));
    child.on('exit', (code, killedBy) => {
      onExit?.(group);
      const finish = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', kill);
        if (!readUntil) closePipes();
        resolve(code === null ? { kind: 'signalled', signal: killedBy ?? 'SIGKILL' } : { kind: 'exited', code });
      };
      // One turn later, so that output which arrived while the daemon was busy is still read.
      const timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
      child.on('close', finish);
    });
  });
}
