import { spawn } from 'node:child_process';
import { codeOf } from '../../shared/errors.ts';
import type { Env } from '../../shared/project/paths.ts';

export type ProcessEnd =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: NodeJS.Signals }
  | { kind: 'not_started'; errorCode: string | undefined };

export interface ProcessOptions {
  cwd: string;
  env: Env;
  /** Aborting it ends the process and its whole group. */
  signal: AbortSignal;
  /** The time between SIGTERM and SIGKILL. With none, the group is killed at once. */
  graceMs?: number;
  input?: string;
  /** Called with the pid, which is also the id of the process group. */
  onStart?(pid: number): void;
  onStdout?(chunk: Buffer): void;
  onStderr(chunk: Buffer): void;
}

/** How long a grandchild may hold the pipes open after the program has exited. */
const DRAIN_MS = 250;

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The whole group has ended already.
  }
}

/** Runs a program to its end, in a process group of its own. Never rejects. */
export function runProcess(argv: readonly string[], options: ProcessOptions): Promise<ProcessEnd> {
  return supervise(argv, options).catch((error) => ({ kind: 'not_started', errorCode: codeOf(error) }));
}

function supervise([program = '', ...args]: readonly string[], options: ProcessOptions): Promise<ProcessEnd> {
  const { cwd, env, signal, graceMs, input, onStart, onStdout, onStderr } = options;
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
    child.stdin?.on('error', () => {}).end(input);

    const timers: NodeJS.Timeout[] = [];
    const kill = () => signalGroup(group, 'SIGKILL');
    const terminate = () => {
      if (!graceMs) return kill();
      signalGroup(group, 'SIGTERM');
      timers.push(setTimeout(kill, graceMs));
    };
    signal.addEventListener('abort', terminate);
    // The pipes close one turn later, so that output which arrived while the daemon was busy is still read.
    const closePipes = () => setImmediate(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()));
    child.on('exit', () => timers.push(setTimeout(closePipes, DRAIN_MS)));
    child.on('close', (code, killedBy) => {
      timers.forEach(clearTimeout);
      signal.removeEventListener('abort', terminate);
      resolve(code === null ? { kind: 'signalled', signal: killedBy ?? 'SIGKILL' } : { kind: 'exited', code });
    });
  });
}
