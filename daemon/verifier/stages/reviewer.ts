import { messageOf } from '../../../shared/errors.ts';
import type { Change } from '../../../shared/goal/change.ts';
import { reportStall } from '../../../shared/goal/lifecycle.ts';
import { isNewTestOpen } from '../../../shared/goal/new-tests.ts';
import { anyMidTurn, goalById, isLive, liveWorkers, unclaimed } from '../../../shared/goal/queries.ts';
import {
  countReviewCost,
  dropConcerns,
  hasConcerns,
  hasReviewer,
  recordReview,
  startReview,
  subjectOfReview,
} from '../../../shared/goal/reviewer.ts';
import { hostOfChoice } from '../../../shared/goal/reviewer-choice.ts';
import { awaitsReviewer, commitFailure, reviewResumesAt } from '../../../shared/goal/run-queries.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { ReviewJob } from '../../../shared/rpc/review-job.ts';
import { clip } from '../../../shared/text.ts';
import type { Changes } from '../../runtime/changes.ts';
import type { Store } from '../../store/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Outcome } from '../reviewer/consult.ts';
import type { Reviews, Starter } from '../reviewer/reviews.ts';
import { skipped } from '../reviewer/verdict.ts';
import type { WorkDiffParts } from '../work-diff.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts extends WorkDiffParts {
  changes: Changes;
  store: Store;
  workspace: Workspace;
  reviews: Reviews;
}

/** A Stop's hook offers to start the reviewer a moment after the Stop itself. */
const OFFER_MS = 20_000;

const NEEDS_SESSION =
  'The checks pass, and the review needs a sign-in. Send the agent a message, or run `goalctl check`';

/** Asks whether a reviewer objects. It can only add findings: if it fails, the goal goes on without it. */
export class ReviewerStage implements Stage {
  readonly #parts: Parts;
  /** For each goal, the subject whose review waits for a worker's next Stop. */
  readonly #deferred = new Map<string, string>();
  /** The goals whose files changed during their last review. */
  readonly #wasOutdated = new Set<string>();
  readonly activity = 'having the change reviewed';
  /** Its own concerns must go once the tree has changed. */
  readonly precedesFindings = true;

  constructor(parts: Parts) {
    this.#parts = parts;
    // A review ends with the daemon that waited for it.
    for (const { id, review } of parts.store.state.goals) {
      if (review.under_way) this.#update(id, () => {}).catch(() => {});
    }
  }

  isDue(goal: Goal, { content }: Subject): boolean {
    if (goal.review.last?.subject === subjectOfReview(goal, content)) return reviewResumesAt(goal) !== undefined;
    if (goal.weakening.findings.length > 0) return hasConcerns(goal);
    if (commitFailure(goal, content)) return false;
    return hasReviewer(goal) && unclaimed(goal).length === 0 && !isNewTestOpen(goal);
  }

  mustWait(goal: Goal, { content }: Subject): boolean {
    const { runtime, store, reviews } = this.#parts;
    if (goal.status === 'paused' || awaitsReviewer(goal, runtime.clock.now())) return true;
    if (reviews.starterFor(goal.id) || reviews.isStopWaiting(goal.id)) return false;
    // A sign-off from the dashboard or the phone cannot start the reviewer. The run's runner will.
    if (goal.run) return true;
    return this.#deferred.get(goal.id) === subjectOfReview(goal, content) && liveWorkers(store.state, goal).length > 0;
  }

  async run(goal: Goal, { snapshot, content }: Subject, signal: AbortSignal): Promise<void> {
    const { store, workspace, startingTrees, reviews } = this.#parts;
    // The earlier stages are asked first, now that no finding holds them back.
    if (hasConcerns(goal)) return this.#update(goal.id, (_change, current) => dropConcerns(current));
    let subject = subjectOfReview(goal, content);
    const record = (by: string | null, { answer, wasCut = false, tokens = 0, costUsd }: Outcome) =>
      this.#update(goal.id, (change, current) => {
        countReviewCost(current, tokens, costUsd);
        if (answer && !signal.aborted && isLive(current)) {
          recordReview(change, current, { ...answer, subject, by, was_cut: wasCut });
        }
      });
    const skip = (reason: string) => record(null, { answer: skipped(reason) });

    const changed = await startingTrees.workSince(goal, goal.starting_tree, snapshot);
    if (changed?.length === 0) return skip('no file changed');
    const starter = await this.#awaitStarter(goal.id, signal);
    if (signal.aborted) return;
    if (!starter && reviews.isStopWaiting(goal.id)) return skip("the session's hook did not start the reviewer");
    if (!starter) {
      const isWorkerLive = liveWorkers(store.state, goal).length > 0;
      return isWorkerLive ? this.#defer(goal.id, subject) : skip('no session was there to start the reviewer');
    }
    const reviewer = this.#reviewerOf(goal, starter);
    if (!reviewer) return skip("goald knows no host of the agent's to ask, and --reviewer named none");
    const by =
      'command' in reviewer ? clip(reviewer.command, 100) : [reviewer.host, reviewer.model].filter(Boolean).join(':');
    await this.#update(goal.id, (change, current) => startReview(change, current, by));
    const outcome = await import('../reviewer/consult.ts')
      .then(({ consult }) => consult(this.#parts, { goal, snapshot, changed: changed ?? [], reviewer, signal }))
      .catch((error) => ({ answer: skipped(`it could not be prepared: ${messageOf(error)}`) }));
    await workspace.scan();
    const now = subjectOfReview(goal, workspace.contentId(goal));
    // An answer about a tree that has changed is dropped. If that happens twice in a row, the reviewer's own command
    // changes it, and would be asked for ever.
    if (now !== subject && 'command' in reviewer && this.#wasOutdated.has(goal.id)) subject = now;
    if (now === subject || signal.aborted) this.#wasOutdated.delete(goal.id);
    else this.#wasOutdated.add(goal.id);
    await record(by, now === subject ? outcome : { ...outcome, answer: undefined });
  }

  /** Each change made here also ends the review that was under way. */
  #update(goalId: string, transition: (change: Change, goal: Goal) => void): Promise<void> {
    const { runtime, store } = this.#parts;
    return store.update(runtime.self, (change) => {
      const goal = goalById(change.state, goalId);
      if (!goal) return;
      goal.review.under_way = null;
      transition(change, goal);
    });
  }

  async #awaitStarter(goalId: string, signal: AbortSignal): Promise<Starter | undefined> {
    const { runtime, changes, reviews } = this.#parts;
    const deadline = runtime.clock.steady() + OFFER_MS;
    for (;;) {
      const starter = reviews.starterFor(goalId);
      const ms = deadline - runtime.clock.steady();
      if (starter || signal.aborted || ms <= 0 || !reviews.isStopWaiting(goalId)) return starter;
      await changes.wait({ after: changes.version, ms, signal });
    }
  }

  /** While a worker is live, nothing achieves the goal before the review. An idle one may never stop again. */
  async #defer(goalId: string, subject: string): Promise<void> {
    this.#deferred.set(goalId, subject);
    await this.#update(goalId, (change, goal) => {
      if (goal.status !== 'active' || anyMidTurn(change.state, goal)) return;
      reportStall(change, goal, NEEDS_SESSION, liveWorkers(change.state, goal)[0]?.id);
    });
  }

  #reviewerOf(goal: Goal, { host, model }: Starter): ReviewJob['reviewer'] | undefined {
    if (goal.reviewer_command) return { command: goal.reviewer_command };
    const named = hostOfChoice(goal.reviewer);
    if (named) return { host: named.host, model: named.model ?? (named.host === host ? model : undefined) };
    const own = host ?? liveWorkers(this.#parts.store.state, goal)[0]?.host;
    return own ? { host: own, model } : undefined;
  }
}
