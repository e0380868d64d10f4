import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { resolve } from 'node:path';
import { SEARCH_TOOLS } from '../../shared/goal/allow-list.ts';
import { runProcess } from '../../shared/process.ts';
import type { Reaper } from '../../shared/processes/reaper.ts';
import { StartedProcesses } from '../../shared/processes/started-processes.ts';
import type { Env } from '../../shared/project/paths.ts';
import { negatedStepsInShell, type Step, stepsOf, textOf, type Word } from '../../shared/shell/steps.ts';
import { programName, withoutWrappers } from '../../shared/shell/wrappers.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Clock } from '../runtime/clock.ts';
import type { CommandEnd } from './command-end.ts';
import { whyNothingWasSearched } from './empty-search.ts';
import { expandGlob } from './glob.ts';
import type { Chunk, LiveOutput } from './live-output.ts';
import { Output } from './output.ts';
import { whyShellGaveUp } from './shell-failure.ts';

export interface CommandOptions {
  cwd: string;
  env: Env;
  timeoutMs: number;
  lowPriority: boolean;
  /** The command is not known to be safe to interrupt, so a cancel gives it time to clean up. */
  mayNeedCleanUp?: boolean;
  /** The command may leave a server in the background, so what it started runs on after exit 0, until the signal. */
  staysUp?: boolean;
  signal: AbortSignal;
  clock: Clock;
  reaper: Reaper;
  /** However long the output is, the text that is given back holds the last match of each of these. */
  patterns?: string[];
  /** Gets all the output as it comes. */
  live?: LiveOutput;
}

/** What all the programs of one run share. */
interface Run extends CommandOptions {
  processes: StartedProcesses;
  /** Aborted once all the processes have ended. */
  finished: AbortSignal;
}

const LOW_PRIORITY = 10;
const CRASHES = /^SIG(SEGV|ABRT|BUS|FPE|ILL|TRAP)$/;
const ENDING_BYTES = 16 * 1024;

const noAnswer = (why: string): CommandEnd => ({ kind: 'no_answer', why });
const isSearch = ({ words }: Step) => SEARCH_TOOLS.has(programName(withoutWrappers(words.map(textOf))[0]));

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

async function runProgram(argv: string[], run: Run, keep: (chunk: Chunk) => void): Promise<CommandEnd> {
  const { cwd, processes, reaper } = run;
  const [program] = argv;
  if (run.signal.aborted) return noAnswer('it was cancelled');
  const marked = processes.marked(argv, cwd, { ...run.env, PWD: cwd });
  const end = await runProcess(marked.argv, {
    cwd,
    env: marked.env,
    readUntil: run.finished,
    onStdout: (bytes) => keep({ stream: 'stdout', bytes }),
    onStderr: (bytes) => keep({ stream: 'stderr', bytes }),
    onStart(pid) {
      processes.addGroup(pid);
      reaper.watch(processes);
      if (run.lowPriority) lowerPriority(pid);
    },
    onExit(pid) {
      processes.noteLeaderEnded(pid);
      reaper.narrow();
    },
  });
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

async function runStep(step: Step, shared: Run, output: Output): Promise<CommandEnd> {
  const cwd = resolve(shared.cwd, step.cwd);
  const run = { ...shared, cwd, env: { ...shared.env, ...step.env } };
  const argv = (await Promise.all(step.words.map((word) => expand(word, cwd)))).flat();
  let ending = Buffer.alloc(0);
  const end = await runProgram(argv, run, (chunk) => {
    output.add(chunk.bytes);
    run.live?.add(chunk);
    ending = Buffer.concat([ending, chunk.bytes.subarray(-ENDING_BYTES)]).subarray(-ENDING_BYTES);
  });
  if (end.kind !== 'exited') return end;
  const { code } = end;
  const shellFailure = whyShellGaveUp(code, ending.toString());
  if (shellFailure) return { kind: 'no_answer', why: shellFailure, shellCode: code };
  if (!step.negated) return end;
  if (code === 0 || !isSearch(step)) return { kind: 'exited', code: code === 0 ? 1 : 0 };
  // A search that could not look has not shown that nothing is there.
  if (code > 1) return noAnswer(`${argv[0]} failed with exit ${code}`);
  const search = withoutWrappers(argv);
  const why = await whyNothingWasSearched(search, cwd, ending.toString(), async (probe) => {
    const probed = await runProgram([...argv.slice(0, -search.length), ...probe], run, () => {});
    return probed.kind === 'exited' ? probed.code : undefined;
  });
  return why ? noAnswer(why) : { kind: 'exited', code: 0 };
}

async function runSteps(command: string, run: Run, output: Output): Promise<CommandEnd> {
  for (const step of stepsOf(command)) {
    const end = await runStep(step, run, output);
    if (end.kind !== 'exited' || end.code !== 0) return end;
  }
  // A shell negates a search's error as it does "nothing found", so each such search is tried by itself.
  for (const step of negatedStepsInShell(command).filter(isSearch)) {
    const end = await runStep(step, run, new Output());
    if (end.kind === 'no_answer') return end;
  }
  return { kind: 'exited', code: 0 };
}

/** Runs a check's steps in turn. What one step starts runs on for the next, and all of it has ended when this resolves. */
export async function runCommand(command: string, options: CommandOptions): Promise<{ end: CommandEnd; text: string }> {
  const { patterns = [], reaper } = options;
  const output = new Output(patterns.length > 0 ? patterns.map((await import('./pattern.ts')).searchFor) : []);
  const processes = new StartedProcesses('check');
  const [stop, finished] = [new AbortController(), new AbortController()];
  stop.signal.addEventListener('abort', () => void processes.end({ letsCleanUp: options.mayNeedCleanUp }));
  const cancel = () => stop.abort('it was cancelled');
  const cancelTimer = options.clock.after(options.timeoutMs, () =>
    stop.abort(`it timed out after ${formatDuration(options.timeoutMs, 'exact')}`),
  );
  options.signal.addEventListener('abort', cancel);
  if (options.signal.aborted) cancel();
  reaper.watch(processes);
  try {
    const run = { ...options, processes, signal: stop.signal, finished: finished.signal };
    const end = await runSteps(command, run, output);
    const hasSucceeded = end.kind === 'exited' && end.code === 0;
    if (options.staysUp && hasSucceeded && !stop.signal.aborted) await once(stop.signal, 'abort');
    return { end: stop.signal.aborted ? noAnswer(stop.signal.reason) : end, text: output.text() };
  } finally {
    cancelTimer();
    options.signal.removeEventListener('abort', cancel);
    await processes.end();
    finished.abort();
    reaper.forget(processes);
  }
}
