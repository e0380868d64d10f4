import { requireMove } from '../../shared/goal/moves.ts';
import { checksOf, goalById, isLive, isManual } from '../../shared/goal/queries.ts';
import { claim } from '../../shared/goal/review.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { afterChecks } from '../../shared/goal/wording.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { changeGoal, goalInScope, type Scope } from './scope.ts';

/** Hosts give a tool call about a minute. */
const TOOL_WAIT_MS = 50_000;

/** Runs the checks and waits a while. A goal that has ended keeps the results that it ended with. */
async function evaluate(daemon: Daemon, scope: Scope, call: Call, waitMs: number) {
  const { store, checker, changes, log } = daemon;
  store.refresh();
  const asked = requireMove(goalInScope(store.state, scope, call), 'check');
  const since = checker.ledger.mark();
  let isDone = !isLive(asked);
  if (!isDone) {
    const work = checker.evaluateAfresh(asked, since).then(() => {
      isDone = true;
    });
    await changes.wait({ work, ms: waitMs, signal: call.signal });
    if (!isDone) log.warn({ goal: asked.id, waitMs }, 'the evaluation outlasted its caller, and runs on');
  }
  const goal: Goal = goalById(store.state, asked.id) ?? asked;
  const { fresh } = checker.ledger.evidence(goal, since);
  const isSettled = checksOf(goal).map(
    ({ id, result }) => [id, !isLive(goal) || fresh.has(result?.run ?? '')] as const,
  );
  return { goal, isDone, settled: new Map(isSettled) };
}

async function checkAndTell(daemon: Daemon, scope: Scope, call: Call) {
  const { goal, isDone } = await evaluate(daemon, scope, call, TOOL_WAIT_MS);
  return { text: afterChecks(goal, isDone) };
}

export const checkingHandlers: Handlers<'goal.evaluate' | 'goal.check' | 'goal.complete'> = {
  async 'goal.evaluate'(daemon, { wait_ms, ...scope }, call) {
    const { goal, settled } = await evaluate(daemon, scope, call, wait_ms);
    return Object.fromEntries(
      goal.criteria.map((each) => [each.id, isManual(each) || settled.get(each.id) ? each.status : 'pending']),
    );
  },

  'goal.check': checkAndTell,

  async 'goal.complete'(daemon, { claims, ...scope }, call) {
    await changeGoal(daemon, scope, call, 'work on', (change, goal) => {
      for (const { id, evidence } of claims) claim(change, goal, id, evidence);
    });
    return checkAndTell(daemon, scope, call);
  },
};
