import { refused } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { type Move, requireMove } from '../../shared/goal/moves.ts';
import { goalFor, goalOfScope } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { seenMark } from '../../shared/goal/seen.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Store } from '../store/store.ts';

/** The params that say which goal a call is about. */
export interface Selector {
  session?: string;
  /** How the goal stood when the user was shown it. */
  seen?: string;
}

function goalNamed(state: State, { session }: Selector, { actor }: Call): Goal | undefined {
  if (!session) return goalFor(state, actor.session);
  if (actor.role === 'agent' && session !== actor.session) {
    throw refused("That is another session's goal. Leave out --session.");
  }
  const own = goalOfScope(state, session);
  if (own || !goalOfScope(state, null)) return own;
  throw refused(`Session ${session} has no goal of its own. Leave out --session to mean the project's.`);
}

/** The goal that a call is about: the named session's own, or else the one that the caller sees. */
export function selectGoal(state: State, selector: Selector, call: Call): Goal | undefined {
  const goal = goalNamed(state, selector, call);
  if (!goal || !selector.seen || selector.seen === seenMark(goal)) return goal;
  throw refused('The goal has changed since it was shown, so nothing was done. Look at it again.');
}

/** Changes the selected goal, if its status allows the move. */
export const changeGoal = <Result>(
  store: Store,
  selector: Selector,
  call: Call,
  move: Move,
  transition: (change: Change, goal: Goal) => Result,
): Promise<Result> =>
  store.update(call.actor, (change) => transition(change, requireMove(selectGoal(change.state, selector, call), move)));
