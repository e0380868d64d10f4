import { posix, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isLive } from '../../shared/goal/queries.ts';
import { listProcesses, originOf } from '../../shared/processes/process-list.ts';
import { leadsOut } from '../../shared/relative-path.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Actions, ShellLine, StartedLine } from '../workspace/actions.ts';
import type { CommandProfiles } from './profile/profiles.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  actions: Actions;
  profiles: CommandProfiles;
}

const POLL_MS = 100;
/** The system knows a process's start only roughly. */
const START_ERROR_MS = 2_000;

/** By then a command that was allowed to run has a process. */
const LAUNCH_MS = 5_000;

/** A test run as the list of processes would show it, and when its tool call began. */
interface TestRun {
  text: string;
  startedAt: number;
}

/** Launchers change a command line: `yarn test` shows as `node /…/yarn.js test`, and `npm test` at first as `npm`. */
function shows(commandLine: string, text: string): boolean {
  const [program = '', ...args] = text.split(' ');
  const words = commandLine.trim().split(' ');
  const isProgram = (word: string) => posix.parse(word).name.replace(/-cli$|.*=/, '') === program;
  if (commandLine.includes(text) || words.join() === program) return true;
  return words.some(isProgram) && args.every((arg) => words.includes(arg));
}

/** The agents' own test runs. A check that ran beside one would fight it for ports, databases and lock files. */
export class AgentTestRuns {
  readonly #parts: Parts;
  /** Test runs whose tool call has ended, and that may go on in the background. */
  #maybeRunning: TestRun[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isTestRun(line: ShellLine): boolean {
    return this.#testRunsIn(line).length > 0;
  }

  /** Resolves when none is under way, or at the deadline, and says whether it had to wait. */
  async awaitEnd(signal: AbortSignal, deadline: number): Promise<boolean> {
    const { runtime } = this.#parts;
    let hasWaited = false;
    while (!signal.aborted && (await this.isAnyUnderWay())) {
      if (runtime.clock.steady() >= deadline) {
        // A run that outlasts the check's own timeout is a watcher or is stuck, and must not delay later rounds.
        this.#maybeRunning = [];
        break;
      }
      hasWaited = true;
      await delay(POLL_MS);
    }
    return hasWaited;
  }

  async isAnyUnderWay(): Promise<boolean> {
    const { actions } = this.#parts;
    // Another session's call may be left at a permission prompt all night, so its word alone is not taken for long.
    const isSurelyRunning = (line: StartedLine) =>
      (line.byWorker || Date.now() - line.startedAt < LAUNCH_MS) && this.isTestRun(line);
    if (actions.runningLines.some(isSurelyRunning)) return true;
    const inForeground = await this.#withProcess(this.#runsOf(actions.runningLines));
    this.#maybeRunning = await this.#withProcess([...this.#maybeRunning, ...this.#runsOf(actions.takeEndedLines())]);
    return inForeground.length + this.#maybeRunning.length > 0 || actions.runningLines.some(isSurelyRunning);
  }

  #testRunsIn(line: ShellLine): string[] {
    const { store, profiles } = this.#parts;
    return profiles.testRunsIn(line, store.state.goals.filter(isLive));
  }

  #runsOf(lines: StartedLine[]): TestRun[] {
    return lines.flatMap((line) => this.#testRunsIn(line).map((text) => ({ text, startedAt: line.startedAt })));
  }

  async #withProcess(runs: TestRun[]): Promise<TestRun[]> {
    if (runs.length === 0) return [];
    const { root } = this.#parts.runtime.paths;
    const processes = await listProcesses();
    return runs.filter(({ text, startedAt }) =>
      processes
        .filter((each) => shows(each.commandLine(), text))
        .map(originOf)
        .some(
          (origin) => origin.startedAt > startedAt - START_ERROR_MS && !leadsOut(relative(root, origin.folder ?? root)),
        ),
    );
  }
}
