import { badInput } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { abandon, achieve, archive, block, pause, resume, unblock } from '../../shared/goal/lifecycle.ts';
import { canMove, type Move, requireMove } from '../../shared/goal/moves.ts';
import { goalFor } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { handOver } from '../../shared/goal/wording.ts';
import { join, leave, seeSession } from '../../shared/goal/workers.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { currentBranch } from '../workspace/git.ts';
import { goalInScope, type Scope } from './scope.ts';

/** The moves that free the user. They take effect even when they cannot be saved. */
const WAYS_OUT: Move[] = ['pause', 'abandon'];

/** False, with nothing changed, if there is no goal or its status does not allow the move. */
function move(daemon: Daemon, scope: Scope, call: Call, name: Move, transition: (change: Change, goal: Goal) => void) {
  const attempt = (change: Change) => {
    const goal = goalInScope(change.state, scope, call);
    if (!goal || !canMove(goal, name)) {
      daemon.log.warn({ move: name, status: goal?.status ?? 'none' }, 'invalid transition');
      return false;
    }
    transition(change, goal);
    // The user continues the goal on whichever branch they are on.
    if (goal.status === 'active') goal.branch = currentBranch(daemon.paths.root);
    return true;
  };
  return daemon.store.update(call.actor, attempt, { evenUnsaved: WAYS_OUT.includes(name) });
}

function sessionFor({ session }: Scope, { actor }: Call, verb: string): string {
  const id = session ?? actor.session;
  if (id) return id;
  throw badInput(
    `Type \`/goal ${verb}\` in the session, or name it with --session ID. \`goalctl status\` lists the ids.`,
  );
}

type Names = `goal.${'block' | 'unblock' | 'pause' | 'resume' | 'achieve' | 'abandon' | 'clear' | 'start' | 'leave'}`;

export const lifecycleHandlers: Handlers<Names> = {
  'goal.block': (daemon, params, call) =>
    move(daemon, params, call, 'block', (change, goal) =>
      block(change, goal, call.actor.role === 'user' ? 'user' : 'agent', params.reason),
    ),
  'goal.unblock': (daemon, params, call) => move(daemon, params, call, 'unblock', unblock),
  'goal.pause': (daemon, params, call) => move(daemon, params, call, 'pause', pause),
  'goal.resume': (daemon, params, call) => move(daemon, params, call, 'resume', resume),
  'goal.achieve': (daemon, params, call) =>
    move(daemon, params, call, 'achieve', (change, goal) => achieve(change, goal, 'overridden', params.reason)),
  'goal.abandon': (daemon, params, call) =>
    move(daemon, params, call, 'abandon', (change, goal) => abandon(change, goal, params.reason)),

  'goal.clear': ({ store }, params, call) =>
    store.update(call.actor, (change) => {
      const goal = goalInScope(change.state, params, call);
      if (goal) archive(change, goal, 'cleared', goal.statement);
      return !!goal;
    }),

  'goal.start': ({ store }, params, call) =>
    store.update(call.actor, (change) => {
      const id = sessionFor(params, call, 'start');
      const goal = requireMove(goalFor(change.state, id), 'work on');
      const isCaller = id === call.actor.session && call.actor.via !== 'terminal';
      const session = seeSession(
        change,
        isCaller ? { id, host: call.actor.host, pid: call.caller.pid } : { id },
        isCaller,
      );
      session.mid_turn ||= isCaller;
      goal.snooze = null;
      join(change, goal, id);
      return { text: handOver(goal, id) };
    }),

  'goal.leave': ({ store }, params, call) =>
    store.update(call.actor, (change) => {
      const id = sessionFor(params, call, 'leave');
      leave(change, requireMove(goalFor(change.state, id), 'change'), id);
      return true;
    }),
};
