import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { basename, resolve } from 'node:path';
import { codeOf } from '../../shared/errors.ts';
import { SEARCH_TOOLS } from '../../shared/goal/allow-list.ts';
import type { Env } from '../../shared/project/paths.ts';
import { type Step, stepsOf, type Word } from '../../shared/shell/steps.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Clock } from '../runtime/clock.ts';
import { expandGlob } from './glob.ts';
import { Output } from './output.ts';
import type { Reaper } from './reaper.ts';

/** A command that failed and one that never gave an answer are different facts. */
export type Ending = { kind: 'exited'; code: number } | { kind: 'no_answer'; why: string };

export interface Launch {
  cwd: string;
  env: Env;
  timeoutMs: number;
  lowPriority: boolean;
  signal: AbortSignal;
  clock: Clock;
  reaper: Reaper;
}

const KILL_AFTER_MS = 2_000;
/** How long a grandchild may hold the pipes open after the command has exited. */
const DRAIN_MS = 250;
const LOW_PRIORITY = 10;
const CRASHES = /^SIG(SEGV|ABRT|BUS|FPE|ILL|TRAP)$/;
const SHELL_CODES: Record<number, string> = { 126: 'cannot be run', 127: 'was not found' };

const noAnswer = (why: string): Ending => ({ kind: 'no_answer', why });

/** As a shell does it: a glob that matches nothing is passed on as written. */
async function expand(word: Word, cwd: string): Promise<string[]> {
  if (typeof word === 'string') return [word];
  const matches = await expandGlob(word.glob, cwd, {
    onlyFiles: false,
    dot: false,
    absolute: word.glob.startsWith('/'),
  });
  return matches.length > 0 ? matches.map((path) => path.replace(/\/$/, '')) : [word.glob];
}

function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The whole group has ended already.
  }
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, LOW_PRIORITY);
  } catch {
    // It has ended, or runs lower already.
  }
}

function runProgram([program = '', ...args]: string[], launch: Launch, output: Output): Promise<Ending> {
  const { cwd, env, signal, reaper } = launch;
  return new Promise((done) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...env, PWD: cwd },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    child.on('error', (error) => {
      const why = codeOf(error) === 'ENOENT' ? 'was not found' : `cannot be run (${codeOf(error)})`;
      done(noAnswer(existsSync(cwd) ? `${program} ${why}` : `the folder ${cwd} does not exist`));
    });
    const group = child.pid;
    if (group === undefined) return;
    reaper.add(group);
    if (launch.lowPriority) lowerPriority(group);
    const pipes = [child.stdout, child.stderr];
    for (const pipe of pipes) pipe.on('data', (chunk: Buffer) => output.add(chunk));

    const timers: NodeJS.Timeout[] = [];
    const terminate = () => {
      signalGroup(group, 'SIGTERM');
      timers.push(setTimeout(signalGroup, KILL_AFTER_MS, group, 'SIGKILL'));
    };
    signal.addEventListener('abort', terminate);
    // A turn later, so that output which arrived while the daemon was busy is still read.
    const hangUp = () => setImmediate(() => pipes.map((pipe) => pipe.destroy()));
    child.on('exit', () => timers.push(setTimeout(hangUp, DRAIN_MS)));
    child.on('close', (code, killedBy) => {
      timers.forEach(clearTimeout);
      signal.removeEventListener('abort', terminate);
      signalGroup(group, 'SIGKILL');
      reaper.remove(group);
      if (code !== null) done({ kind: 'exited', code });
      // A crash is the code's failure. Being killed from outside says nothing about it.
      else if (killedBy && CRASHES.test(killedBy)) done({ kind: 'exited', code: 128 + constants.signals[killedBy] });
      else done(noAnswer(`${program} was ended by ${killedBy}`));
    });
  });
}

async function runStep(step: Step, launch: Launch, output: Output): Promise<Ending> {
  const cwd = resolve(launch.cwd, step.cwd);
  const argv = (await Promise.all(step.words.map((word) => expand(word, cwd)))).flat();
  if (launch.signal.aborted) return noAnswer('it was cancelled');
  const ending = await runProgram(argv, { ...launch, cwd, env: { ...launch.env, ...step.env } }, output);
  if (ending.kind !== 'exited') return ending;
  const { code } = ending;
  if (code in SHELL_CODES) return noAnswer(`a program that it needs ${SHELL_CODES[code]} (exit ${code})`);
  if (!step.negated) return ending;
  // A search that could not look has not shown that nothing is there.
  if (code > 1 && SEARCH_TOOLS.has(basename(argv[0] ?? ''))) return noAnswer(`${argv[0]} failed with exit ${code}`);
  return { kind: 'exited', code: code === 0 ? 1 : 0 };
}

/** Runs a check's steps in turn, each in a process group of its own, and leaves none of it running. */
export async function runCommand(command: string, launch: Launch): Promise<{ ending: Ending; output: string }> {
  const output = new Output();
  const stop = new AbortController();
  const cancel = () => stop.abort('it was cancelled');
  const cancelTimer = launch.clock.after(launch.timeoutMs, () =>
    stop.abort(`it timed out after ${formatDuration(launch.timeoutMs, 'exact')}`),
  );
  launch.signal.addEventListener('abort', cancel);
  if (launch.signal.aborted) cancel();
  let ending: Ending = { kind: 'exited', code: 0 };
  try {
    for (const step of stepsOf(command)) {
      ending = await runStep(step, { ...launch, signal: stop.signal }, output);
      if (ending.kind !== 'exited' || ending.code !== 0) break;
    }
  } finally {
    cancelTimer();
    launch.signal.removeEventListener('abort', cancel);
  }
  return { ending: stop.signal.aborted ? noAnswer(stop.signal.reason) : ending, output: output.text() };
}
