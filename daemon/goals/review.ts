import type { Change } from '../../shared/goal/change.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { goalById, isLive, openManual } from '../../shared/goal/queries.ts';
import { accept, markShown, recordInspection, reject, requireSeen, underReview } from '../../shared/goal/review.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { currentBranch } from '../workspace/git.ts';
import { diffOf, inspect, takeBaseline } from './baseline.ts';
import { changeGoal, goalInScope, type Scope } from './scope.ts';

/** The goal, with its findings brought up to date with the files. */
async function inspected(daemon: Daemon, scope: Scope, call: Call, { show = false } = {}): Promise<Goal> {
  const { store, checker } = daemon;
  const goal = requireMove(goalInScope(store.state, scope, call), 'check');
  if (!isLive(goal)) return goal;
  await checker.tree.sweep();
  const inspection = await inspect(daemon, goal);
  await changeGoal(daemon, scope, call, 'change', (_change, current) => {
    recordInspection(current, inspection);
    if (show) markShown(current);
  });
  return goalById(store.state, goal.id) ?? goal;
}

/** As with `unblock`, the user continues the goal on whichever branch they are on. */
const giveVerdict = (daemon: Daemon, scope: Scope, call: Call, verdict: (change: Change, goal: Goal) => void) =>
  changeGoal(daemon, scope, call, 'change', (change, goal) => {
    verdict(change, goal);
    if (goal.status === 'active') goal.branch = currentBranch(daemon.paths.root);
    return goal;
  });

export const reviewHandlers: Handlers<'goal.review' | 'goal.accept' | 'goal.reject'> = {
  async 'goal.review'(daemon, scope, call) {
    const goal = await inspected(daemon, scope, call, { show: call.actor.role === 'user' });
    if (!isLive(goal)) return { findings: [], diff: '', reason: null, claims: [] };
    const { findings, reason } = goal.weakening;
    const diff = await redact(await diffOf(daemon, goal, findings), daemon.checker.environments.of(goal));
    return { findings, diff, reason, claims: openManual(goal).filter(({ claim }) => claim) };
  },

  async 'goal.accept'(daemon, { id, wait_ms, ...scope }, call) {
    const { store, checker, changes } = daemon;
    const accepted = await daemon.authoring(async () => {
      const before = goalInScope(store.state, scope, call);
      const goal = await inspected(daemon, scope, call);
      requireSeen(before, goal, id);
      const { tests } = underReview(goal, id);
      // Recorded first: if the baseline then fails to move, the changes come up again rather than pass unrecorded.
      await giveVerdict(daemon, scope, call, (change, current) => accept(change, current, id));
      if (tests) await takeBaseline(daemon, goal);
      return goal;
    });
    const since = checker.ledger.mark();
    await checker.look(accepted);
    const work = checker.evaluate(accepted.id, { purpose: 'awaited', since });
    await changes.wait({ work, ms: wait_ms, signal: call.signal });
    return goalById(store.state, accepted.id) ?? accepted;
  },

  async 'goal.reject'(daemon, { id, reason, ...scope }, call) {
    await inspected(daemon, scope, call);
    return giveVerdict(daemon, scope, call, (change, goal) => reject(change, goal, id, reason));
  },
};
