import type { Actor, Change } from '../../shared/goal/change.ts';
import { goalById, isLive } from '../../shared/goal/queries.ts';
import { type Comparison, recordComparison } from '../../shared/goal/review.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { allChecksMet, type Freshness, judgeGoal } from '../../shared/goal/stop-decision.ts';
import { applyPassWithoutStop } from '../../shared/goal/stop-transition.ts';
import type { Checks, RunRequest, RunSummary } from '../checks/checks.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { followBranch, pauseUnlessHome } from './branch.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  checks: Checks;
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
export type Apply<Outcome> = (change: Change, goal: Goal, freshness: Freshness) => Outcome | undefined;

/** A Stop's own progress: when it began to ask, and the run that it started. */
interface Wait extends WaitingStop {
  since: number;
  run?: Promise<unknown>;
  failure?: unknown;
}

/** The only part that joins check results, findings and the branch on one tree, and lets a goal be proven. */
export class Verifier {
  readonly #parts: Parts;
  readonly #waits = new Set<Wait>();
  /** One entry for each `check` under way. */
  readonly #checking = new Set<{ goalId: string }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Waits until the results decide the Stop, then calls `apply` once. Undefined if the Stop is no longer held. */
  async verify<Outcome>(stop: WaitingStop, apply: Apply<Outcome>): Promise<Outcome | undefined> {
    const { runtime, store, workspace, checks } = this.#parts;
    const wait: Wait = { ...stop, since: workspace.actions.nextSequence() };
    const applyIfDecided: Apply<Outcome> = (change, goal, freshness) =>
      stop.isHeld(change.state) && !this.#resultsNeeded(goal, freshness, wait)
        ? apply(change, goal, freshness)
        : undefined;
    this.#waits.add(wait);
    try {
      const goal = goalById(store.state, stop.goalId);
      if (!goal) return undefined;
      await checks.refresh(goal);
      const isWaited = this.#awaitResults(wait);
      runtime.bus.emit('evidence', { reused: !wait.run });
      // The loop repeats only if the tree or the goal changed while the baseline was being compared.
      for (let isHeld = await isWaited; isHeld; isHeld = await this.#awaitResults(wait)) {
        const outcome = await this.#conclude(stop.goalId, wait.since, stop.actor, applyIfDecided);
        if (outcome !== undefined) return outcome;
      }
      return undefined;
    } finally {
      this.#waits.delete(wait);
    }
  }

  /** Runs the goal's checks. If they all pass and no Stop is coming, that ends the goal. */
  async check(goal: Goal, request: Omit<RunRequest, 'since'> & { since?: number }): Promise<RunSummary> {
    const { runtime, store, workspace, checks } = this.#parts;
    const { since = workspace.actions.nextSequence() } = request;
    const entry = { goalId: goal.id };
    this.#checking.add(entry);
    try {
      const summary = await checks.run(goal, { ...request, since });
      const current = goalById(store.state, goal.id);
      // A waiting Stop concludes for itself, so that the baseline is compared once.
      const hasWaitingStop = [...this.#waits].some(({ goalId }) => goalId === goal.id);
      if (summary.isComplete && !hasWaitingStop && current && allChecksMet(current, checks.freshness(current, since))) {
        await this.#conclude(goal.id, since, runtime.self, (change, passing, freshness) => {
          if (allChecksMet(passing, freshness)) applyPassWithoutStop(change, passing, freshness);
        });
      }
      return summary;
    } finally {
      this.#checking.delete(entry);
      runtime.bus.emit('checking');
    }
  }

  isChecking(goalId: string): boolean {
    return [...this.#checking].some((entry) => entry.goalId === goalId);
  }

  /** Pauses the goals whose branch someone other than a worker has left, and resumes them when HEAD is back. */
  followBranch(byWorker = this.#parts.workspace.actions.mayWorkerMoveHead): Promise<void> {
    return followBranch(this.#parts.store, this.#parts.workspace.head, byWorker);
  }

  /** Which results the Stop must still wait for: any that describe this tree, or new ones. */
  #resultsNeeded(goal: Goal, freshness: Freshness, { deadline }: Wait): { fresh: boolean } | undefined {
    const { clock } = this.#parts.runtime;
    const decision = judgeGoal(goal, { freshness, canWait: clock.steady() < deadline, now: clock.now() });
    return decision.kind === 'wait' ? decision : undefined;
  }

  /** Resolves with true once the results decide the Stop or its time is up, and with false if it is no longer held. */
  async #awaitResults(wait: Wait): Promise<boolean> {
    const { runtime, changes, store, checks } = this.#parts;
    const { goalId, since, deadline, signal } = wait;
    for (;;) {
      const goal = goalById(store.state, goalId);
      if (!goal || signal.aborted || !wait.isHeld(store.state)) return false;
      const needed = this.#resultsNeeded(goal, checks.freshness(goal, since), wait);
      if (!needed) return true;
      // A round that could not be recorded would only fail again.
      if (wait.failure) throw wait.failure;
      wait.run ??= this.check(goal, { purpose: 'awaited', since, fresh: needed.fresh })
        .catch((error) => {
          wait.failure = error;
        })
        .finally(() => {
          wait.run = undefined;
        });
      await changes.wait({ after: changes.version, work: wait.run, ms: deadline - runtime.clock.steady(), signal });
    }
  }

  /** Passing checks count only together with a comparison of that very tree's tests, on the goal's own branch. */
  async #conclude<Outcome>(goalId: string, since: number, actor: Actor, apply: Apply<Outcome>) {
    const { store, workspace, checks } = this.#parts;
    const compared = await this.#compareIfPassing(goalId, since);
    return store.update(actor, (change) => {
      const goal = goalById(change.state, goalId);
      if (!goal || !isLive(goal)) return undefined;
      const freshness = checks.freshness(goal, since);
      if (allChecksMet(goal, freshness)) {
        if (compared?.tree !== workspace.snapshot) return undefined;
        if (pauseUnlessHome(change, goal, workspace.head, actor.session)) return undefined;
        recordComparison(goal, compared.comparison);
      }
      return apply(change, goal, freshness);
    });
  }

  async #compareIfPassing(
    goalId: string,
    since: number,
  ): Promise<{ tree: Snapshot; comparison: Comparison } | undefined> {
    const { store, workspace, baselines, checks } = this.#parts;
    const goal = goalById(store.state, goalId);
    if (!goal || !allChecksMet(goal, checks.freshness(goal, since))) return undefined;
    const tree = workspace.snapshot;
    await this.followBranch();
    return { tree, comparison: await baselines.lock.run(() => baselines.compare(goal, tree)) };
  }
}
