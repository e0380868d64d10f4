import { goalFor, isWorker } from '../../shared/goal/queries.ts';
import { briefing, failureReport, progressText, termsText } from '../../shared/goal/wording.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { statusOf } from '../../shared/rpc/status.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { noticeBranchSwitch } from '../sessions/branch.ts';
import { goalInScope, type Scope } from './scope.ts';

export async function status(
  daemon: Daemon,
  { sweep, ...scope }: Scope & { sweep: boolean },
  call: Call,
): Promise<Status> {
  const { store, checker, changes, paths, clock } = daemon;
  const session = scope.session ?? call.actor.session;
  store.refresh();
  await noticeBranchSwitch(daemon);
  const seen = goalFor(store.state, session);
  const isChecking = !!seen && !!checker.roundOf(seen.id);
  // A round sweeps for itself.
  if (sweep && seen?.status === 'active' && !isChecking) await checker.look(seen);
  const goal = goalFor(store.state, session);
  const round = goal && checker.roundOf(goal.id);
  return statusOf(store.state, {
    paths,
    session,
    pid: process.pid,
    now: clock.now(),
    version: changes.version,
    evidence: goal?.status === 'active' ? checker.ledger.evidence(goal) : undefined,
    evaluating: !!goal && checker.isEvaluating(goal.id),
    checking: round?.running ?? [],
    queued: round?.queued ?? [],
    problems: [...store.problems.values(), ...daemon.alarm.problems()],
  });
}

export const readingHandlers: Handlers<'goal.status' | 'goal.changed' | 'goal.describe'> = {
  'goal.status': status,

  async 'goal.changed'(daemon, { after, wait_ms, ...scope }, call) {
    await daemon.changes.wait({ after, ms: wait_ms, signal: call.signal });
    return status(daemon, scope, call);
  },

  'goal.describe'({ store }, scope, call) {
    const goal = goalInScope(store.state, scope, call);
    const session = call.actor.session ?? null;
    const binds = goal?.status === 'active' && (session === null || isWorker(goal, session));
    return {
      text: [briefing(goal, session, binds), binds && failureReport(goal)].filter(Boolean).join('\n'),
      terms: goal?.status !== 'active' ? null : termsText(goal, binds),
      standing: binds ? progressText(goal, session) : null,
    };
  },
};
