import type { Change } from '../../shared/goal/change.ts';
import { block, reportStall } from '../../shared/goal/lifecycle.ts';
import { anyMidTurn, spentMeter, spentOf } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';

/** A turn is far past a budget once it has used this many times as much. */
const OVERRUN_FACTOR = 1.5;

/** A budget crossed mid-turn is said once. The goal is blocked at the Stop that follows. */
export function askToWrapUp(change: Change, goal: Goal): void {
  const spent = goal.status === 'active' && !goal.allowance.wrap_up_sent && spentMeter(goal, change.now);
  if (!spent || !anyMidTurn(change.state, goal)) return;
  goal.allowance.wrap_up_sent = true;
  goal.allowance.wrap_up_time_ms = spentOf(goal, change.now).time_ms;
  change.log(goal, 'wrap up', spent);
}

function isFarPastBudget(goal: Goal, now: number): boolean {
  const { limits, allowance } = goal;
  const spent = spentOf(goal, now);
  const isOverrun = (meter: 'time_ms' | 'tokens') => spent[meter] >= OVERRUN_FACTOR * (limits[meter] ?? Infinity);
  return isOverrun('time_ms') || isOverrun('tokens') || spent.time_ms - allowance.wrap_up_time_ms >= limits.stall_ms;
}

/** goald cannot end a turn, so it calls the user about one that does not wrap up. */
export function enforceBudgets(change: Change): void {
  for (const goal of change.state.goals) {
    const spent = goal.status === 'active' && spentMeter(goal, change.now);
    if (!spent) continue;
    if (!anyMidTurn(change.state, goal)) block(change, goal, 'budget', spent);
    else if (!goal.allowance.wrap_up_sent) askToWrapUp(change, goal);
    else if (!goal.allowance.overrun_reported && isFarPastBudget(goal, change.now)) {
      goal.allowance.overrun_reported = true;
      // The alarm names no session, or the agent's next action would end it.
      reportStall(change, goal, `${spent}, and the agent's turn runs on far past it. Interrupt the agent to end it`);
    }
  }
}
