import { MINUTE } from '../../shared/goal/limits.ts';
import { checksOf, goalById, isWorker, sessionById } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { shortId } from '../../shared/text.ts';
import type { Daemon } from '../daemon.ts';
import { noticeBranchSwitch } from '../sessions/branch.ts';

/** Edits come in bursts, which share a round. */
const QUIET_MS = 300;
const MAX_CREDIT_MS = 5 * MINUTE;
const BYSTANDER_OUTDATINGS = 3;

/** Runs checks while the model thinks, so that its Stop finds the answer ready. */
export class RunAhead {
  readonly #daemon: Daemon;
  #cancelTimer: (() => void) | undefined;
  #isRunning = false;
  #isDue = false;
  #isForced = false;
  /** Grows by half of all time, and shrinks by the time spent running. */
  #creditMs = 0;
  #creditedAt: number;
  #outdatedByBystander = 0;
  /** Resolves when the run under way, if any, has ended. */
  idle: Promise<void> = Promise.resolve();

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    this.#creditedAt = daemon.clock.steady();
  }

  /** Something may have changed. `force`: it was outside the tree, so current results do not count. */
  poke({ force = false } = {}): void {
    this.#isDue = true;
    this.#isForced ||= force;
    this.#schedule(QUIET_MS);
  }

  /** A session did something: a round that this has outdated need not go on. */
  giveWay(): void {
    const { checker, log } = this.#daemon;
    for (const goal of this.#activeGoals()) {
      const round = checker.roundOf(goal.id);
      round?.cancelIfOutdated(goal);
      if (round?.purpose === 'ahead' && !round.isCancelled) {
        checker.look(goal).catch((err) => log.error({ err }, 'sweep failed'));
      }
    }
  }

  close(): void {
    this.#isDue = false;
    this.#cancelTimer?.();
  }

  #activeGoals(): Goal[] {
    const { state } = this.#daemon.store;
    // The own goal of a session that has ended waits for it to be resumed.
    const isWanted = (goal: Goal) => goal.status === 'active' && !sessionById(state, goal.session)?.ended;
    return state.goals.filter((goal) => isWanted(goal) && checksOf(goal).length > 0);
  }

  #schedule(ms: number): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.#daemon.clock.after(ms, () => {
      if (!this.#isRunning) this.idle = this.#run();
    });
  }

  #credit(spentMs = 0): number {
    const now = this.#daemon.clock.steady();
    this.#creditMs = Math.min(MAX_CREDIT_MS, this.#creditMs + (now - this.#creditedAt) / 2 - spentMs);
    this.#creditedAt = now;
    return this.#creditMs;
  }

  async #run(): Promise<void> {
    const { activities, checker, clock, log } = this.#daemon;
    // The end of that round or command comes back here.
    if (!this.#isDue || activities.isWorkerInShell) return;
    const credit = this.#credit();
    if (credit < 0) return this.#schedule(-2 * credit);
    const fresh = this.#isForced;
    const started = clock.steady();
    this.#isRunning = true;
    this.#isDue = false;
    this.#isForced = false;
    try {
      await noticeBranchSwitch(this.#daemon);
      for (const goal of this.#activeGoals()) {
        const since = checker.ledger.mark();
        await checker.look(goal);
        const evaluation = checker.evaluate(goal.id, {
          purpose: goal.start === 'unknown' ? 'first' : 'ahead',
          since,
          fresh,
        });
        const round = checker.roundOf(goal.id);
        await evaluation;
        if (round) this.#watchBystanders(goal, round.outdatedBy);
      }
    } catch (err) {
      log.error({ err }, 'running ahead failed');
    }
    this.#credit(clock.steady() - started);
    this.#isRunning = false;
    if (this.#isDue) this.#schedule(0);
  }

  #watchBystanders(goal: Goal, outdatedBy: string[]): void {
    const { activities, store } = this.#daemon;
    const bystander = outdatedBy.map((path) => activities.editorOf(path)).find((id) => id && !isWorker(goal, id));
    this.#outdatedByBystander = bystander ? this.#outdatedByBystander + 1 : 0;
    if (!bystander || this.#outdatedByBystander !== BYSTANDER_OUTDATINGS) return;
    const note = `Session ${shortId(bystander)} keeps outdating the checks with its edits. Give it its own git worktree`;
    void store.updateQuietly((change) => change.log(goalById(change.state, goal.id), 'warning', note));
  }
}
