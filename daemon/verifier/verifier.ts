import { setImmediate } from 'node:timers/promises';
import type { Actor, Change } from '../../shared/goal/change.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { anyMidTurn, goalById } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { allChecksMet, type Freshness, judgeGoal } from '../../shared/goal/stop-decision.ts';
import { applyPassWithoutStop } from '../../shared/goal/stop-transition.ts';
import type { Checks, RunRequest, RunSummary } from '../checks/checks.ts';
import type { Instant } from '../checks/result-cache.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { followBranch, pauseUnlessHome } from './branch.ts';
import { StageRunner } from './stages/runner.ts';
import type { Stage } from './stages/stage.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  stages: Stage[];
}

/** A Stop that waits for the verdict on a goal. */
export interface WaitingStop {
  goalId: string;
  actor: Actor;
  /** On the steady clock. After it, the Stop is answered with the results that there are. */
  deadline: number;
  signal: AbortSignal;
  /** Whether the goal still holds the session. */
  isHeld(state: State): boolean;
}

/** Runs in the store's queue, with results and findings that are about the tree as it is at that moment. */
export type Apply<Outcome> = (change: Change, goal: Goal, freshness: Freshness) => Outcome;

/** The work that a Stop asked for. If that Stop's time runs out, the work goes on, and the next Stop takes it up. */
interface Verification {
  since: Instant;
  work?: Promise<unknown>;
  /** When the work last ended, on the steady clock. */
  endedAt?: number;
  failure?: unknown;
}

/** How long a finished verification waits for the agent's next Stop. */
const VERIFICATION_LIFE_MS = 5 * MINUTE;

/** The only part that joins check results, findings and the branch on one tree, and lets a goal be proven. */
export class Verifier {
  readonly #parts: Parts;
  readonly #stages: StageRunner;
  readonly #waitingStops = new Set<WaitingStop>();
  /** Verifications that outlasted their Stop, by goal. */
  readonly #unanswered = new Map<string, Verification>();
  /** One entry for each `check` under way. */
  readonly #checking = new Set<{ goalId: string }>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#stages = new StageRunner(parts);
  }

  /** Waits until the verdict is known, then calls `apply` once. Undefined if the Stop is no longer held. */
  async verify<Outcome>(stop: WaitingStop, apply: Apply<Outcome>): Promise<Outcome | undefined> {
    const { runtime, store, checks } = this.#parts;
    const goal = goalById(store.state, stop.goalId);
    if (!goal) return undefined;
    const verification = this.#takeUnanswered(goal.id) ?? { since: checks.now() };
    this.#waitingStops.add(stop);
    try {
      await checks.refresh(goal);
      const { current } = checks.freshness(goal, verification.since);
      const reused = allChecksMet(goal, { current }) || !this.#resultsNeeded(goal, verification, stop);
      runtime.bus.emit('evidence', { reused });
      // The loop repeats only if the tree or the goal changed just before the verdict could be applied.
      for (let isScanned = true; await this.#awaitVerdict(stop, verification, isScanned); isScanned = false) {
        await this.followBranch();
        const applied = await store.update(stop.actor, (change) => {
          const verified = goalById(change.state, goal.id);
          if (!verified || !stop.isHeld(change.state) || this.#resultsNeeded(verified, verification, stop))
            return undefined;
          const freshness = this.freshness(verified, verification.since);
          if (this.#pauseIfElsewhere(change, verified, freshness, stop.actor.session)) return undefined;
          const isUnfinished = judgeGoal(verified, { freshness, canWait: true, now: change.now }).kind === 'wait';
          if (isUnfinished) this.#unanswered.set(goal.id, verification);
          return { outcome: apply(change, verified, freshness) };
        });
        if (applied) return applied.outcome;
      }
      return undefined;
    } finally {
      this.#waitingStops.delete(stop);
    }
  }

  /** Runs the goal's checks, and then the stages. If all is well and no Stop is coming, that ends the goal. */
  async check(goal: Goal, request: Omit<RunRequest, 'since'> & { since?: Instant }): Promise<RunSummary> {
    const { checks } = this.#parts;
    const { since = checks.now() } = request;
    return this.#whileChecking(goal.id, async () => {
      const summary = await checks.run(goal, { ...request, since });
      const isWanted = ({ runsOnCheck }: Stage, state: State) =>
        (!!runsOnCheck && request.purpose === 'awaited') || this.#isVerdictWanted(state, goal.id);
      if (summary.isComplete && (await this.#stages.run(goal.id, since, isWanted))) {
        await this.#finishWithoutStop(goal.id, since);
      }
      return summary;
    });
  }

  /** For a goal that awaits review: asks the stages whose answer helps the user to decide. */
  async askRemainingStages(goal: Goal): Promise<void> {
    await this.#whileChecking(goal.id, () => this.#stages.run(goal.id, undefined, ({ runsOnCheck }) => !!runsOnCheck));
  }

  isChecking(goalId: string): boolean {
    return [...this.#checking].some((entry) => entry.goalId === goalId);
  }

  /** What the stage under way is doing. */
  activity(goalId: string): string | undefined {
    return this.#stages.activity(goalId);
  }

  /** Which results are current, and which stage is still due. Without `since`, it is a prediction for `status`. */
  freshness(goal: Goal, since?: Instant): Freshness {
    const freshness = this.#parts.checks.freshness(goal, since);
    return { ...freshness, pendingStage: this.#stages.next(goal, freshness, since)?.activity };
  }

  /** A session has written something. Cancels the rounds and stages that this has outdated. */
  cancelStaleWork(): void {
    this.#parts.checks.cancelStaleRuns();
    this.#stages.cancelStale();
  }

  /** Resolves once the stage under way has ended. */
  cancelStage(goalId: string): Promise<void> {
    return this.#stages.cancel(goalId);
  }

  /** Pauses the goals whose branch someone other than a worker has left, and resumes them when HEAD is back. */
  followBranch(byWorker = this.#parts.workspace.actions.mayWorkerMoveHead): Promise<void> {
    return followBranch(this.#parts.store, this.#parts.workspace.head, byWorker);
  }

  close(): Promise<void> {
    return this.#stages.close();
  }

  async #whileChecking<Value>(goalId: string, work: () => Promise<Value>): Promise<Value> {
    const entry = { goalId };
    this.#checking.add(entry);
    try {
      return await work();
    } finally {
      this.#checking.delete(entry);
      this.#parts.runtime.bus.emit('checking');
    }
  }

  #takeUnanswered(goalId: string): Verification | undefined {
    const { runtime, workspace } = this.#parts;
    const verification = this.#unanswered.get(goalId);
    this.#unanswered.delete(goalId);
    if (verification?.since.workerCommandCount !== workspace.actions.counts.workerCommandCount) return undefined;
    const idleMs = verification.work ? 0 : runtime.clock.steady() - (verification.endedAt ?? 0);
    return idleMs < VERIFICATION_LIFE_MS ? verification : undefined;
  }

  hasWaitingStop(goalId: string): boolean {
    return [...this.#waitingStops].some((stop) => stop.goalId === goalId);
  }

  /** The costly stages run only for an agent that has tried to stop, or when nobody is at work. */
  #isVerdictWanted(state: State, goalId: string): boolean {
    const goal = goalById(state, goalId);
    const { workerCommandCount } = this.#parts.workspace.actions.counts;
    const isAwaited = this.#unanswered.get(goalId)?.since.workerCommandCount === workerCommandCount;
    const isUnattended = goal?.status === 'active' && !goal.run && !anyMidTurn(state, goal);
    return this.hasWaitingStop(goalId) || isAwaited || isUnattended;
  }

  /** Which results the Stop must still wait for: any that describe this tree, or new ones. */
  #resultsNeeded(goal: Goal, { since }: Verification, { deadline }: WaitingStop): { fresh: boolean } | undefined {
    const { clock } = this.#parts.runtime;
    const facts = { freshness: this.freshness(goal, since), canWait: clock.steady() < deadline, now: clock.now() };
    const decision = judgeGoal(goal, facts);
    return decision.kind === 'wait' ? decision : undefined;
  }

  /** Resolves with true once the verdict is known or the Stop's time is up, and with false if it is no longer held. */
  async #awaitVerdict(stop: WaitingStop, verification: Verification, wasJustScanned: boolean): Promise<boolean> {
    const { runtime, changes, store } = this.#parts;
    const { goalId, deadline, signal } = stop;
    for (let isScanned = wasJustScanned; ; isScanned = false) {
      const goal = goalById(store.state, goalId);
      if (!goal || signal.aborted || !stop.isHeld(store.state)) return false;
      const needed = this.#resultsNeeded(goal, verification, stop);
      if (!needed) return true;
      // A round that could not be recorded would only fail again.
      if (verification.failure) throw verification.failure;
      verification.work ??= this.#work(goal, verification, { ...needed, isScanned });
      const ms = deadline - runtime.clock.steady();
      await changes.wait({ after: changes.version, work: verification.work, ms, signal });
    }
  }

  /** Never rejects. If the results are current already, only the stages run. */
  async #work(
    goal: Goal,
    verification: Verification,
    { fresh, isScanned }: Pick<RunRequest, 'fresh' | 'isScanned'>,
  ): Promise<void> {
    const { runtime, checks } = this.#parts;
    const { since } = verification;
    const isPassing = !fresh && allChecksMet(goal, checks.freshness(goal, since));
    try {
      await this.check(goal, { purpose: 'awaited', since, fresh, isScanned: isScanned || isPassing });
    } catch (error) {
      verification.failure = error;
    }
    // Work that ends at once, as it does while the daemon closes, must not starve the event loop by being retried.
    await setImmediate();
    verification.work = undefined;
    verification.endedAt = runtime.clock.steady();
  }

  /** Passing checks count only on the goal's own branch. Says whether the goal was paused. */
  #pauseIfElsewhere(change: Change, goal: Goal, freshness: Freshness, session?: string): boolean {
    return allChecksMet(goal, freshness) && pauseUnlessHome(change, goal, this.#parts.workspace.head, session);
  }

  async #finishWithoutStop(goalId: string, since: Instant): Promise<void> {
    const { runtime, store } = this.#parts;
    if (this.hasWaitingStop(goalId)) return;
    await this.followBranch();
    await store.update(runtime.self, (change) => {
      const goal = goalById(change.state, goalId);
      const freshness = goal && this.freshness(goal, since);
      if (!goal || !freshness || !allChecksMet(goal, freshness)) return;
      if (!this.#pauseIfElsewhere(change, goal, freshness)) applyPassWithoutStop(change, goal, freshness);
    });
  }
}
