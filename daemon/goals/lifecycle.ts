import { badInput, refused } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { answer } from '../../shared/goal/feedback.ts';
import { abandon, achieve, archive, block, pause, resume, unblock } from '../../shared/goal/lifecycle.ts';
import { canMove, type Move, requireMove } from '../../shared/goal/moves.ts';
import { goalFor, onlyReviewIsLeft } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { wakeWorkers } from '../../shared/goal/waking.ts';
import { handOver } from '../../shared/goal/wording/briefing.ts';
import { join, leave, seeSession } from '../../shared/goal/workers.ts';
import { type Environments, requireSet } from '../checks/environments.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { settleOn } from '../verifier/branch.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Selector, selectGoal } from './selection.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  environments: Environments;
}

/** The moves that free the user. They take effect even when they cannot be saved. */
const WAYS_OUT: Move[] = ['pause', 'abandon'];

/** False, with nothing changed, if there is no goal or its status does not allow the move. */
function move(
  parts: Parts,
  selector: Selector,
  call: Call,
  name: Move,
  transition: (change: Change, goal: Goal) => void,
) {
  const attempt = (change: Change) => {
    const goal = selectGoal(change.state, selector, call);
    if (!goal || !canMove(goal, name)) {
      parts.runtime.log.warn({ move: name, status: goal?.status ?? 'none' }, 'invalid transition');
      return false;
    }
    transition(change, goal);
    // The user continues the goal on whichever branch they are on.
    if (goal.status === 'active') settleOn(goal, parts.workspace.head);
    wakeWorkers(change, goal);
    return true;
  };
  return parts.store.update(call.actor, attempt, { evenUnsaved: WAYS_OUT.includes(name) });
}

/** The transition, and then the variables that the user passes along with it. */
function supplying(
  { environments }: Parts,
  { pass_env: pass }: { pass_env: string[] },
  { caller: { env, via } }: Call,
  transition: (change: Change, goal: Goal) => void,
) {
  requireSet(env ?? {}, pass);
  return (change: Change, goal: Goal) => {
    transition(change, goal);
    if (env && (via === 'terminal' || pass.length > 0)) environments.amend(change, goal, env, { pass, all: false });
  };
}

/** Unblocking helps a goal that awaits review only once the files have changed, as when the user has restored a test. */
async function requireMoreThanReview({ store, workspace }: Parts, selector: Selector, call: Call): Promise<void> {
  const goal = selectGoal(store.state, selector, call);
  if (!goal || !onlyReviewIsLeft(goal)) return;
  await workspace.scan();
  if (goal.passed_tree !== workspace.contentId(goal)) return;
  throw refused(
    'Unblocked, this goal would come straight back for review. See `goalctl review`, then `goalctl accept` or `goalctl reject ID REASON`.',
  );
}

const answering = (text: string) => (change: Change, goal: Goal) => answer(change, goal, text);

function sessionFor({ session }: Selector, { actor }: Call, verb: string): string {
  const id = session ?? actor.session;
  if (id) return id;
  throw badInput(
    `Type \`/goal ${verb}\` in the session, or name it with --session ID. \`goalctl status\` lists the ids.`,
  );
}

type Names =
  `goal.${'block' | 'unblock' | 'answer' | 'pause' | 'resume' | 'achieve' | 'abandon' | 'clear' | 'start' | 'leave'}`;

export const lifecycleHandlers = (parts: Parts): Handlers<Names> => ({
  'goal.block': (params, call) =>
    move(parts, params, call, 'block', (change, goal) =>
      block(change, goal, call.actor.role === 'user' ? 'user' : 'agent', params.reason),
    ),
  async 'goal.unblock'(params, call) {
    if (!params.text && params.pass_env.length === 0) await requireMoreThanReview(parts, params, call);
    const transition = params.text ? answering(params.text) : unblock;
    return move(parts, params, call, 'unblock', supplying(parts, params, call, transition));
  },
  'goal.answer': (params, call) =>
    move(parts, params, call, 'answer', supplying(parts, params, call, answering(params.text))),
  'goal.pause': (params, call) => move(parts, params, call, 'pause', pause),
  'goal.resume': (params, call) => move(parts, params, call, 'resume', supplying(parts, params, call, resume)),
  'goal.achieve': (params, call) =>
    move(parts, params, call, 'achieve', (change, goal) => achieve(change, goal, 'overridden', params.reason)),
  'goal.abandon': (params, call) =>
    move(parts, params, call, 'abandon', (change, goal) => abandon(change, goal, params.reason)),

  'goal.clear': (params, call) =>
    parts.store.update(call.actor, (change) => {
      const goal = selectGoal(change.state, params, call);
      if (goal) archive(change, goal, 'cleared', goal.statement);
      return !!goal;
    }),

  'goal.start': (params, call) =>
    parts.store.update(call.actor, (change) => {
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

  'goal.leave': (params, call) =>
    parts.store.update(call.actor, (change) => {
      const id = sessionFor(params, call, 'leave');
      leave(change, requireMove(goalFor(change.state, id), 'change'), id);
      return true;
    }),
});
