import { runsWithout } from '../../shared/goal/environment-text.ts';
import { goalFor, isLive, isWorker } from '../../shared/goal/queries.ts';
import { briefing, progressText, termsText } from '../../shared/goal/wording/briefing.ts';
import { failureReport } from '../../shared/goal/wording/failures.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { statusOf } from '../../shared/rpc/status.ts';
import type { Checks } from '../checks/checks.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Approval } from './approval.ts';
import { type Selector, selectGoal } from './selection.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  approval: Approval;
  checks: Checks;
  verifier: Verifier;
  /** What is wrong outside the store, for `status`. */
  otherProblems(): string[];
}

export function readingHandlers(parts: Parts): Handlers<'goal.status' | 'goal.changed' | 'goal.describe'> {
  const { runtime, changes, store, approval, checks, verifier, otherProblems } = parts;

  async function status({ sweep, ...selector }: Selector & { sweep: boolean }, call: Call): Promise<Status> {
    const session = selector.session ?? call.actor.session;
    store.refresh();
    await verifier.followBranch();
    const seen = goalFor(store.state, session);
    // A round scans the tree for itself, and so does a new goal.
    if (sweep && seen?.status === 'active' && !checks.progress(seen.id) && !approval.isBeginning)
      await checks.refresh(seen);
    const goal = goalFor(store.state, session);
    const round = goal && checks.progress(goal.id);
    const missing = goal && isLive(goal) ? goal.environment.missing : [];
    return statusOf(store.state, {
      paths: runtime.paths,
      session,
      pid: process.pid,
      now: runtime.clock.now(),
      version: changes.version,
      freshness: goal?.status === 'active' ? verifier.freshness(goal) : undefined,
      evaluating: !!goal && verifier.isChecking(goal.id),
      verifying: (goal && verifier.activity(goal.id)) ?? null,
      checking: round?.running ?? [],
      queued: round?.queued ?? [],
      problems: [...store.problems.values(), ...otherProblems(), ...(missing.length > 0 ? [runsWithout(missing)] : [])],
    });
  }

  return {
    'goal.status': status,

    async 'goal.changed'({ after, wait_ms, ...rest }, call) {
      await changes.wait({ after, ms: wait_ms, signal: call.signal });
      return status(rest, call);
    },

    'goal.describe'(selector, call) {
      const goal = selectGoal(store.state, selector, call);
      const session = call.actor.session ?? null;
      const binds = goal?.status === 'active' && (session === null || isWorker(goal, session));
      return {
        text: [briefing(goal, session, binds), binds && failureReport(goal)].filter(Boolean).join('\n'),
        terms: goal?.status !== 'active' ? null : termsText(goal, binds),
        standing: binds ? progressText(goal, session) : null,
      };
    },
  };
}
