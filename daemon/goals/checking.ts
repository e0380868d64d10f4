import { cannotMove, requireMove } from '../../shared/goal/moves.ts';
import { checksOf, goalById, isLive, isManual } from '../../shared/goal/queries.ts';
import { claim } from '../../shared/goal/review.ts';
import { judgeGoal } from '../../shared/goal/stop-decision.ts';
import { afterChecks } from '../../shared/goal/wording/replies.ts';
import type { Checks } from '../checks/checks.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Verifier } from '../verifier/verifier.ts';
import { changeGoal, type Selector, selectGoal } from './selection.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  checks: Checks;
  verifier: Verifier;
}

/** Hosts give a tool call about a minute. */
const TOOL_WAIT_MS = 50_000;

export function checkingHandlers(parts: Parts): Handlers<'goal.evaluate' | 'goal.check' | 'goal.complete'> {
  const { runtime, changes, store, checks, verifier } = parts;

  /** Runs every check and waits a while. A goal that has ended keeps the results that it ended with. */
  async function evaluate(selector: Selector, call: Call, waitMs: number) {
    store.refresh();
    const asked = requireMove(selectGoal(store.state, selector, call), 'check');
    const since = checks.now();
    let isDone = !isLive(asked);
    if (!isDone) {
      const work = verifier.check(asked, { purpose: 'awaited', since, fresh: true }).then(() => {
        isDone = true;
      });
      await changes.wait({ work, ms: waitMs, signal: call.signal });
      if (!isDone) runtime.log.warn({ goal: asked.id, waitMs }, 'the evaluation outlasted its caller, and runs on');
    }
    const goal = goalById(store.state, asked.id) ?? asked;
    const { fresh } = checks.freshness(goal, since);
    const finished = checksOf(goal).filter(({ result }) => !isLive(goal) || fresh.has(result?.run ?? ''));
    return { goal, isDone, finished, since };
  }

  async function checkAndTell(selector: Selector, call: Call) {
    const { goal, isDone, since } = await evaluate(selector, call, TOOL_WAIT_MS);
    const freshness = verifier.freshness(goal, since);
    const now = runtime.clock.now();
    const decision = isDone ? judgeGoal(goal, { freshness, canWait: true, now }) : undefined;
    return { text: afterChecks(goal, decision, { ...freshness, session: call.actor.session ?? '', now }) };
  }

  return {
    async 'goal.evaluate'({ wait_ms, ...selector }, call) {
      const { goal, isDone, finished } = await evaluate(selector, call, wait_ms);
      return Object.fromEntries(
        goal.criteria.map((each) => [
          each.id,
          isManual(each) || (each.new_test && isDone) || finished.includes(each) ? each.status : 'pending',
        ]),
      );
    },

    'goal.check'(selector, call) {
      // A run is recorded as progress, which a paused goal takes only from the user.
      const goal = selectGoal(store.state, selector, call);
      if (goal?.status === 'paused' && call.actor.role === 'agent') throw cannotMove(goal, 'work on');
      return checkAndTell(selector, call);
    },

    async 'goal.complete'({ claims, ...selector }, call) {
      await changeGoal(store, selector, call, 'work on', (change, goal) => {
        for (const { id, evidence } of claims) claim(change, goal, id, evidence);
      });
      return checkAndTell(selector, call);
    },
  };
}
