import { refused } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { type Move, requireMove } from '../../shared/goal/moves.ts';
import { goalFor, goalOfScope } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import type { Call, Daemon } from '../daemon.ts';

export interface Scope {
  session?: string;
}

/** The goal that a call is about: the named session's own, or else the one that the caller sees. */
export function goalInScope(state: State, { session }: Scope, { actor }: Call): Goal | undefined {
  if (!session) return goalFor(state, actor.session);
  if (actor.role === 'agent' && session !== actor.session) {
    throw refused("That is another session's goal. Leave out --session.");
  }
  const own = goalOfScope(state, session);
  if (own || !goalOfScope(state, null)) return own;
  throw refused(`Session ${session} has no goal of its own. Leave out --session to mean the project's.`);
}

/** Changes the goal in scope, if its status allows the move. */
export const changeGoal = <Result>(
  { store }: Daemon,
  scope: Scope,
  call: Call,
  move: Move,
  transition: (change: Change, goal: Goal) => Result,
): Promise<Result> =>
  store.update(call.actor, (change) => transition(change, requireMove(goalInScope(change.state, scope, call), move)));
