import { existsSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { basename, resolve } from 'node:path';
import { SEARCH_TOOLS } from '../../shared/goal/allow-list.ts';
import type { Env } from '../../shared/project/paths.ts';
import { type Step, stepsOf, type Word } from '../../shared/shell/steps.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Clock } from '../runtime/clock.ts';
import { runProcess, signalGroup } from '../runtime/process.ts';
import { expandGlob } from './glob.ts';
import { Output } from './output.ts';
import type { Reaper } from './reaper.ts';

/** A command that failed and one that never gave an answer are different facts. */
export type CommandEnd = { kind: 'exited'; code: number } | { kind: 'no_answer'; why: string; missingProgram?: string };

export interface CommandOptions {
  cwd: string;
  env: Env;
  timeoutMs: number;
  lowPriority: boolean;
  signal: AbortSignal;
  clock: Clock;
  reaper: Reaper;
}

const KILL_AFTER_MS = 2_000;
const LOW_PRIORITY = 10;
const CRASHES = /^SIG(SEGV|ABRT|BUS|FPE|ILL|TRAP)$/;
const SHELL_CODES: Record<number, string> = { 126: 'cannot be run', 127: 'was not found' };

const noAnswer = (why: string): CommandEnd => ({ kind: 'no_answer', why });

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

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, LOW_PRIORITY);
  } catch {
    // It has ended, or runs lower already.
  }
}

async function runProgram(argv: string[], options: CommandOptions, output: Output): Promise<CommandEnd> {
  const { cwd, env, signal, reaper } = options;
  const [program] = argv;
  const keep = (chunk: Buffer) => output.add(chunk);
  let group: number | undefined;
  const end = await runProcess(argv, {
    cwd,
    env: { ...env, PWD: cwd },
    signal,
    graceMs: KILL_AFTER_MS,
    onStdout: keep,
    onStderr: keep,
    onStart(pid) {
      group = pid;
      reaper.add(pid);
      if (options.lowPriority) lowerPriority(pid);
    },
  });
  if (group !== undefined) {
    signalGroup(group, 'SIGKILL');
    reaper.remove(group);
  }
  if (end.kind === 'exited') return end;
  if (end.kind === 'not_started') {
    if (!existsSync(cwd)) return noAnswer(`the folder ${cwd} does not exist`);
    if (end.errorCode !== 'ENOENT') return noAnswer(`${program} cannot be run (${end.errorCode})`);
    return { kind: 'no_answer', why: `${program} was not found`, missingProgram: program };
  }
  // A crash is the code's own failure. Being killed from outside says nothing about the code.
  if (CRASHES.test(end.signal)) return { kind: 'exited', code: 128 + constants.signals[end.signal] };
  return noAnswer(`${program} was ended by ${end.signal}`);
}

async function runStep(step: Step, options: CommandOptions, output: Output): Promise<CommandEnd> {
  const cwd = resolve(options.cwd, step.cwd);
  const argv = (await Promise.all(step.words.map((word) => expand(word, cwd)))).flat();
  if (options.signal.aborted) return noAnswer('it was cancelled');
  const end = await runProgram(argv, { ...options, cwd, env: { ...options.env, ...step.env } }, output);
  if (end.kind !== 'exited') return end;
  const { code } = end;
  if (code in SHELL_CODES) return noAnswer(`a program that it needs ${SHELL_CODES[code]} (exit ${code})`);
  if (!step.negated) return end;
  // A search that could not look has not shown that nothing is there.
  if (code > 1 && SEARCH_TOOLS.has(basename(argv[0] ?? ''))) return noAnswer(`${argv[0]} failed with exit ${code}`);
  return { kind: 'exited', code: code === 0 ? 1 : 0 };
}

/** Runs a check's steps in turn, each in a process group of its own, and leaves none of it running. */
export async function runCommand(command: string, options: CommandOptions): Promise<{ end: CommandEnd; text: string }> {
  const output = new Output();
  const stop = new AbortController();
  const cancel = () => stop.abort('it was cancelled');
  const cancelTimer = options.clock.after(options.timeoutMs, () =>
    stop.abort(`it timed out after ${formatDuration(options.timeoutMs, 'exact')}`),
  );
  options.signal.addEventListener('abort', cancel);
  if (options.signal.aborted) cancel();
  let end: CommandEnd = { kind: 'exited', code: 0 };
  try {
    for (const step of stepsOf(command)) {
      end = await runStep(step, { ...options, signal: stop.signal }, output);
      if (end.kind !== 'exited' || end.code !== 0) break;
    }
  } finally {
    cancelTimer();
    options.signal.removeEventListener('abort', cancel);
  }
  return { end: stop.signal.aborted ? noAnswer(stop.signal.reason) : end, text: output.text() };
}
