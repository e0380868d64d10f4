import { refused } from '../../shared/goal/errors.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { goalById, isLive, openManual } from '../../shared/goal/queries.ts';
import { accept, recordInspection, reject, underReview } from '../../shared/goal/review.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { diffOf, inspect, takeBaseline } from './baseline.ts';
import { changeGoal, goalInScope, type Scope } from './scope.ts';

/** The goal, with its findings brought up to date with the files. */
async function inspected(daemon: Daemon, scope: Scope, call: Call): Promise<Goal> {
  const { store, checker } = daemon;
  const goal = requireMove(goalInScope(store.state, scope, call), 'check');
  if (!isLive(goal)) return goal;
  await checker.tree.sweep();
  const inspection = await inspect(daemon, goal);
  await changeGoal(daemon, [scope, call], 'change', (_change, current) => recordInspection(current, inspection));
  return goalById(store.state, goal.id) ?? goal;
}

export const reviewHandlers: Handlers<'goal.review' | 'goal.accept' | 'goal.reject'> = {
  async 'goal.review'(daemon, scope, call) {
    const goal = await inspected(daemon, scope, call);
    if (!isLive(goal)) return { findings: [], diff: '', reason: null, claims: [] };
    const { findings, reason } = goal.weakening;
    const diff = await redact(await diffOf(daemon, goal, findings), daemon.checker.environments.of(goal));
    return { findings, diff, reason, claims: openManual(goal).filter(({ claim }) => claim) };
  },

  async 'goal.accept'(daemon, { id, wait_ms, ...scope }, call) {
    const { store, checker, changes } = daemon;
    const accepted = await daemon.authoring(async () => {
      const shown = goalInScope(store.state, scope, call)?.weakening.findings.map((finding) => finding.id) ?? [];
      const goal = await inspected(daemon, scope, call);
      const { tests } = underReview(goal, id);
      if (tests && shown.length > 0 && goal.weakening.findings.some((finding) => !shown.includes(finding.id))) {
        throw refused('The tests have changed again since they were put up for review. See `goalctl review` first.');
      }
      // Recorded first: if the baseline then fails to move, the changes come up again rather than pass unrecorded.
      await changeGoal(daemon, [scope, call], 'change', (change, current) => accept(change, current, id));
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
    return changeGoal(daemon, [scope, call], 'change', (change, goal) => {
      reject(change, goal, id, reason);
      return goal;
    });
  },
};
