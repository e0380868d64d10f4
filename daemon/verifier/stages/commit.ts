import { isNewTestOpen } from '../../../shared/goal/new-tests.ts';
import { goalById, isLive, unclaimed } from '../../../shared/goal/queries.ts';
import { commitFailure, isCommitProven } from '../../../shared/goal/run-queries.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { shortCommit } from '../../../shared/text.ts';
import type { CleanCheckoutParts } from '../clean-checkout.ts';
import type { CommitParts } from '../run-commits.ts';
import type { Stage, Subject } from './stage.ts';

const MAX_REWRITES = 3;
const ALWAYS_REWRITTEN = {
  id: null,
  failure: { reason: 'A commit hook changes files at every commit', excerpt: '', log: null, signature: 'rewritten' },
};

/** Asks whether a run's work, once committed, passes in a clean checkout. */
export class CommitStage implements Stage {
  readonly #parts: CleanCheckoutParts & CommitParts;
  /** When the last answer was recorded, among the sessions' actions. */
  #answeredAt = 0;
  /** How many commits in a row have changed the files. */
  #rewrites = 0;
  readonly activity = 'committing the work, and checking it in a clean checkout';

  constructor(parts: CleanCheckoutParts & CommitParts) {
    this.#parts = parts;
  }

  /** Each Stop asks anew after a failure, since `git add` or a mended hook changes no file. */
  isDue(goal: Goal, { content, since }: Subject): boolean {
    if (!goal.run || isCommitProven(goal, content) || unclaimed(goal).length > 0 || isNewTestOpen(goal)) return false;
    return !commitFailure(goal, content) || (!!since && since.sequence > this.#answeredAt);
  }

  async run(goal: Goal, { content }: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store, workspace } = this.#parts;
    const { proveCommit } = await import('../prove-commit.ts');
    const answer = goal.run && (await proveCommit(this.#parts, goal, goal.run, content, signal));
    this.#rewrites = answer ? 0 : this.#rewrites + 1;
    if (signal.aborted || (!answer && this.#rewrites < MAX_REWRITES)) return;
    const commit = answer ? { ...answer, tree: content } : { ...ALWAYS_REWRITTEN, tree: workspace.contentId(goal) };
    await store.update(runtime.self, (change) => {
      const current = goalById(change.state, goal.id);
      if (!current?.run || !isLive(current)) return;
      current.run.commit = commit;
      const passed = `Commit ${commit.id && shortCommit(commit.id)} passes in a clean checkout`;
      change.log(current, 'evaluation', commit.failure?.reason ?? passed);
    });
    this.#answeredAt = workspace.actions.nextMoment().sequence;
  }
}
