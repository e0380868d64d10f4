import type { Change } from '../../shared/goal/change.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { goalById, isLive, openManual } from '../../shared/goal/queries.ts';
import { accept, markShown, recordComparison, reject, requireSeen, underReview } from '../../shared/goal/review.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { wakeWorkers } from '../../shared/goal/waking.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Store } from '../store/store.ts';
import { settleOn } from '../verifier/branch.ts';
import { diffOfFindings, examine, type FindingParts } from '../verifier/findings.ts';
import type { Verifier } from '../verifier/verifier.ts';
import { MAX_DIFF_BYTES, type WorkDiffParts, workDiff, workPatches } from '../verifier/work-diff.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { changeGoal, type Selector, selectGoal } from './selection.ts';

interface Parts extends WorkDiffParts, FindingParts {
  changes: Changes;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  verifier: Verifier;
}

export function reviewHandlers(parts: Parts): Handlers<'goal.review' | 'goal.diff' | 'goal.accept' | 'goal.reject'> {
  const { changes, store, workspace, baselines, verifier } = parts;

  /** The goal, with its findings brought up to date with the files. */
  async function withCurrentFindings(selector: Selector, call: Call, { show = false } = {}): Promise<Goal> {
    const goal = requireMove(selectGoal(store.state, selector, call), 'check');
    if (!isLive(goal)) return goal;
    const snapshot = await workspace.scan();
    const tree = workspace.contentId(goal);
    const comparison = await examine(parts, goal, snapshot);
    await changeGoal(store, selector, call, 'change', (_change, current) => {
      recordComparison(current, comparison, tree);
      if (show) markShown(current);
    });
    return goalById(store.state, goal.id) ?? goal;
  }

  /** As with `unblock`, the user continues the goal on whichever branch they are on. */
  const decide = (selector: Selector, call: Call, decision: (change: Change, goal: Goal) => void) =>
    changeGoal(store, selector, call, 'change', (change, goal) => {
      decision(change, goal);
      if (goal.status === 'active') settleOn(goal, workspace.head);
      return goal;
    });

  /** Only after the verdict, since most sign-offs end the goal and need no turn. */
  const wakeIfWorkIsLeft = (goalId: string, { actor }: Call) =>
    store.updateQuietly((change) => {
      const goal = goalById(change.state, goalId);
      if (goal) wakeWorkers(change, goal);
    }, actor);

  return {
    async 'goal.review'({ work_diff, ...selector }, call) {
      const goal = await withCurrentFindings(selector, call, { show: call.actor.role === 'user' });
      if (!isLive(goal)) return { findings: [], diff: '', reason: null, claims: [] };
      const { findings, reason } = goal.weakening;
      const diff = await diffOfFindings(parts, goal, workspace.snapshot, findings);
      const work = work_diff ? await workDiff(parts, goal, workspace.snapshot, MAX_DIFF_BYTES) : undefined;
      return { findings, diff, work_diff: work?.text, reason, claims: openManual(goal).filter(({ claim }) => claim) };
    },

    async 'goal.diff'(selector, call) {
      const goal = requireMove(selectGoal(store.state, selector, call), 'review');
      const snapshot = await workspace.scan();
      const tree = workspace.contentId(goal, snapshot);
      const { files = null, left_out = [] } = (await workPatches(parts, goal, snapshot, MAX_DIFF_BYTES)) ?? {};
      return { tree, files, left_out };
    },

    async 'goal.accept'({ id, wait_ms, ...selector }, call) {
      const accepted = await baselines.lock.run(async () => {
        const before = selectGoal(store.state, selector, call);
        const goal = await withCurrentFindings(selector, call);
        requireSeen(before, goal, id);
        const { tests } = underReview(goal, id);
        // The acceptance is recorded first. If the baseline then fails to move, the changes come up for review again.
        await decide(selector, call, (change, current) => accept(change, current, id));
        if (tests) await baselines.take(goal, workspace.snapshot);
        return goalById(store.state, goal.id) ?? goal;
      });
      const work = verifier.check(accepted, { purpose: 'awaited' }).then(() => wakeIfWorkIsLeft(accepted.id, call));
      await changes.wait({ work, ms: wait_ms, signal: call.signal });
      return goalById(store.state, accepted.id) ?? accepted;
    },

    async 'goal.reject'({ id, reason, ...selector }, call) {
      await withCurrentFindings(selector, call);
      return decide(selector, call, (change, goal) => {
        reject(change, goal, id, reason);
        wakeWorkers(change, goal);
      });
    },
  };
}
