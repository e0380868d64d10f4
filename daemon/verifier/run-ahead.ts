import { MINUTE } from '../../shared/goal/limits.ts';
import { checksOf, goalById, isWorker, sessionById } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { shortId } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Actions } from '../workspace/actions.ts';
import type { Verifier } from './verifier.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  actions: Actions;
  verifier: Verifier;
}

/** `fresh`: something changed outside the tree, so results that look current do not count. */
interface Request {
  fresh: boolean;
}

/*
 *   idle ──schedule──▶ scheduled ──timer──▶ running ──▶ idle
 *                          ▲                   │
 *                          └── asked meanwhile ┘
 */
type Phase =
  | { kind: 'idle' }
  | { kind: 'scheduled'; request: Request; cancelTimer(): void }
  | { kind: 'running'; next?: Request }
  | { kind: 'closed' };

/** Edits come in bursts, which share a round. */
const QUIET_MS = 300;
const MAX_CREDIT_MS = 5 * MINUTE;
const OUTDATED_BY_OBSERVER_LIMIT = 3;

/** Runs checks while the model thinks, so that its Stop finds the results ready. */
export class RunAhead {
  readonly #parts: Parts;
  #phase: Phase = { kind: 'idle' };
  /** Keeps these runs to half of all time: it grows by half of the time that passes, less the time spent running. */
  #creditMs = 0;
  #creditedAt: number;
  #outdatedByObserver = 0;
  /** Resolves when the run under way, if any, has ended. */
  idle: Promise<void> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#creditedAt = parts.runtime.clock.steady();
  }

  /** Asks for a run, because something may have changed. */
  schedule({ fresh = false } = {}): void {
    const phase = this.#phase;
    if (phase.kind === 'running') phase.next = { fresh: fresh || !!phase.next?.fresh };
    else if (phase.kind === 'scheduled') this.#startTimer({ fresh: fresh || phase.request.fresh }, QUIET_MS);
    else if (phase.kind === 'idle') this.#startTimer({ fresh }, QUIET_MS);
  }

  close(): void {
    if (this.#phase.kind === 'scheduled') this.#phase.cancelTimer();
    this.#phase = { kind: 'closed' };
  }

  #startTimer(request: Request, ms: number): void {
    if (this.#phase.kind === 'scheduled') this.#phase.cancelTimer();
    const cancelTimer = this.#parts.runtime.clock.after(ms, () => {
      // The end of the worker's command will call `schedule` again.
      if (this.#parts.actions.isWorkerCommandRunning) return;
      const credit = this.#updateCredit();
      if (credit < 0) this.#startTimer(request, -2 * credit);
      else this.idle = this.#run(request);
    });
    this.#phase = { kind: 'scheduled', request, cancelTimer };
  }

  #updateCredit(spentMs = 0): number {
    const now = this.#parts.runtime.clock.steady();
    this.#creditMs = Math.min(MAX_CREDIT_MS, this.#creditMs + (now - this.#creditedAt) / 2 - spentMs);
    this.#creditedAt = now;
    return this.#creditMs;
  }

  async #run({ fresh }: Request): Promise<void> {
    const { runtime, store, verifier } = this.#parts;
    const started = runtime.clock.steady();
    const running: Phase = { kind: 'running' };
    // A check could harm the edits of any session in this folder, not only a worker's.
    const isAgentAtWork = () => store.state.sessions.some(({ mid_turn, ended }) => mid_turn && !ended);
    this.#phase = running;
    try {
      await verifier.followBranch();
      for (const goal of this.#activeGoals()) {
        const { outdatedBy } = await verifier.check(goal, { purpose: 'ahead', fresh, isAgentAtWork });
        if (outdatedBy) this.#warnOfObserver(goal, outdatedBy);
      }
    } catch (err) {
      runtime.log.error({ err }, 'running ahead failed');
    }
    this.#updateCredit(runtime.clock.steady() - started);
    if (this.#phase !== running) return;
    this.#phase = { kind: 'idle' };
    if (running.next) this.#startTimer(running.next, 0);
  }

  #activeGoals(): Goal[] {
    const { state } = this.#parts.store;
    // The own goal of a session that has ended waits for that session to be resumed.
    const isWanted = (goal: Goal) => goal.status === 'active' && !sessionById(state, goal.session)?.ended;
    return state.goals.filter((goal) => isWanted(goal) && checksOf(goal).length > 0);
  }

  /** An observer is a session in the same folder that does not work on the goal. */
  #warnOfObserver(goal: Goal, outdatedBy: string[]): void {
    const { actions, store } = this.#parts;
    const observer = outdatedBy.map((path) => actions.editorOf(path)).find((id) => id && !isWorker(goal, id));
    this.#outdatedByObserver = observer ? this.#outdatedByObserver + 1 : 0;
    if (!observer || this.#outdatedByObserver !== OUTDATED_BY_OBSERVER_LIMIT) return;
    const note = `Session ${shortId(observer)} keeps outdating the checks with its edits. Give it its own git worktree`;
    void store.updateQuietly((change) => change.log(goalById(change.state, goal.id), 'warning', note));
  }
}
