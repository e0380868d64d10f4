import { relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isLive } from '../../shared/goal/queries.ts';
import { leadsOut } from '../../shared/relative-path.ts';
import { listProcesses, originOf } from '../runtime/process-list.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Actions, ShellLine } from '../workspace/actions.ts';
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

/** The agents' own test runs. A check that ran beside one would fight it for ports, databases and lock files. */
export class AgentTestRuns {
  readonly #parts: Parts;
  /** Test runs whose tool call has ended, and that may go on in the background. */
  #maybeRunning: { text: string; startedAt: number }[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isTestRun(line: ShellLine): boolean {
    return this.#testRunsIn(line).length > 0;
  }

  /** Resolves when none is under way, or at the deadline, and says whether it had to wait. */
  async awaitEnd(signal: AbortSignal, deadline: number): Promise<boolean> {
    const { runtime, actions } = this.#parts;
    const isInForeground = () => actions.runningLines.some((line) => this.isTestRun(line));
    let hasWaited = false;
    while (!signal.aborted && ((await this.#isInBackground()) || isInForeground())) {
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

  #testRunsIn(line: ShellLine): string[] {
    const { store, profiles } = this.#parts;
    return profiles.testRunsIn(line, store.state.goals.filter(isLive));
  }

  async #isInBackground(): Promise<boolean> {
    const { runtime, actions } = this.#parts;
    for (const line of actions.takeEndedLines()) {
      this.#maybeRunning.push(...this.#testRunsIn(line).map((text) => ({ text, startedAt: line.startedAt })));
    }
    if (this.#maybeRunning.length === 0) return false;
    const { root } = runtime.paths;
    const processes = await listProcesses();
    this.#maybeRunning = this.#maybeRunning.filter(({ text, startedAt }) =>
      processes
        .filter((each) => each.commandLine().includes(text))
        .map(originOf)
        .some(
          (origin) => origin.startedAt > startedAt - START_ERROR_MS && !leadsOut(relative(root, origin.folder ?? root)),
        ),
    );
    return this.#maybeRunning.length > 0;
  }
}
