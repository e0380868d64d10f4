import { reportStall } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { goalById, isSnoozed, liveWorkers } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { AfterDeath } from '../../shared/processes/after-death.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { isWaiting } from './activity.ts';
import type { SessionTracker } from './tracker.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  tracker: SessionTracker;
}

/**
 * An agent at work restarts the daemon with its next hook. One that waits sends no hook, so if the daemon ends
 * meanwhile, nothing runs the checks or notices that the agent never came back.
 */
export class TerminationWatch {
  readonly #parts: Parts;
  /** The shell that starts another daemon if this one is killed. It exists only while an agent waits. */
  #restarter: AfterDeath | undefined;
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `command` starts a daemon. `wasKilled`: this daemon was started in that way, after the last one was killed. */
  restartIfKilled(command: string[], wasKilled: boolean): void {
    const { bus, clock } = this.#parts.runtime;
    // A daemon that is killed again at once stays down.
    const notBefore = clock.steady() + (wasKilled ? MINUTE : 0);
    const follow = () => {
      if (this.#isClosed || clock.steady() < notBefore || this.#waitedFor().length === 0) this.#dropRestarter();
      else this.#restarter ??= this.#spawnRestarter(command);
    };
    for (const event of ['tick', 'request'] as const) bus.on(event, follow);
    if (!wasKilled) return;
    const reason =
      "goald's daemon was killed while the agent waited, and has started again. See that the agent resumes";
    void this.#call(this.#waitedFor({ isRestarted: true }), reason);
  }

  /** `cause` is given unless the daemon was asked to stop. Says whether the user was called. */
  async close(cause?: string): Promise<boolean> {
    this.#isClosed = true;
    this.#dropRestarter();
    if (!cause) return false;
    const effect = 'Nothing watches the goal until you run `goalctl daemon start`';
    return this.#call(this.#waitedFor(), `goald's daemon was ended (${cause}) while the agent waited. ${effect}`);
  }

  /** The goals whose agent waits. A restarted daemon no longer knows why a worker has stopped. */
  #waitedFor({ isRestarted = false } = {}): Goal[] {
    const { runtime, store, tracker } = this.#parts;
    const hasWaitingWorker = (goal: Goal) =>
      liveWorkers(store.state, goal).some(({ id }) => isRestarted || isWaiting(tracker.activityOf(id)));
    const active = store.state.goals.filter(({ status, run }) => status === 'active' && !run);
    return active.filter((goal) => isSnoozed(goal, runtime.clock.now()) || hasWaitingWorker(goal));
  }

  async #call(goals: Goal[], reason: string): Promise<boolean> {
    if (goals.length === 0) return false;
    const isRecorded = await this.#parts.store.updateQuietly((change) => {
      for (const goal of goals.flatMap(({ id }) => goalById(change.state, id) ?? [])) {
        if (goal.status !== 'active') continue;
        // A worker's return to work ends the alarm that names it.
        reportStall(change, goal, reason, liveWorkers(change.state, goal)[0]?.id);
      }
      return true;
    });
    return !!isRecorded;
  }

  #spawnRestarter(command: string[]): AfterDeath {
    const { env, log } = this.#parts.runtime;
    const restarter = new AfterDeath(command, env, { log });
    restarter.setArgument('--after-kill');
    return restarter;
  }

  #dropRestarter(): void {
    this.#restarter?.cancel();
    this.#restarter = undefined;
  }
}
