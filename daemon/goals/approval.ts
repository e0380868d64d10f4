import { existsSync, rmSync } from 'node:fs';
import { applyTransition, type Change } from '../../shared/goal/change.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { goalById, isLive, isManual, needsDaemon } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { join, seeSession } from '../../shared/goal/workers.ts';
import { toolchainOf } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Call, Daemon } from '../daemon.ts';
import { currentBranch } from '../workspace/git.ts';
import { requireAllowed, requireValidPatterns } from './admission.ts';
import { extendBaseline, takeBaseline } from './baseline.ts';
import { goalInScope, type Scope } from './scope.ts';

interface Approval {
  allow: boolean;
  env?: Env;
}

const isThroughHost = ({ actor }: Call) => actor.via === 'slash' || actor.via === 'dialog';

function grantEnvironment(daemon: Daemon, change: Change, goal: Goal, env: Env | undefined): void {
  if (env || !change.state.toolchains[goal.id]) change.state.toolchains[goal.id] = toolchainOf(env ?? daemon.env);
}

function runFirstRound({ checker, log }: Daemon, goalId: string): void {
  checker
    .evaluate(goalId, { purpose: 'first', since: checker.ledger.mark() })
    .catch((err) => log.error({ err }, 'round failed'));
}

/** With no goal, hooks report nothing, so a turn or a tool call that was under way then may have ended long ago. */
function forgetUnreportedWork({ activities }: Daemon, { state }: Change): void {
  if (needsDaemon(state)) return;
  for (const session of state.sessions.filter(({ ended }) => !ended)) {
    session.mid_turn = false;
    activities.endAllTools(session.id);
  }
}

/** Admits a new goal, takes its baseline, and only then lets `put` make it the goal. */
export async function begin(daemon: Daemon, goal: Goal, approval: Approval, call: Call, put: (change: Change) => Goal) {
  const { store, checker, paths, log, clock } = daemon;
  await requireValidPatterns(goal.criteria);
  requireAllowed(daemon, goal, approval.allow);
  if (existsSync(`${paths.goals}/${goal.id}`) || goalById(store.state, goal.id)) {
    log.warn({ id: goal.id }, 'goal id collision; adding a timestamp');
    goal.id = `${goal.id.slice(0, 60)}-${clock.now()}`;
  }
  if (goal.criteria.some(isManual)) log.warn({ goal: goal.id }, 'the goal has criteria with nothing to verify');
  const { session, host } = call.actor;
  try {
    const tree = await checker.tree.sweep();
    await takeBaseline(daemon, goal);
    checker.setBaselineTree(goal, tree);
    checker.environments.setApprover(goal.id, approval.env);
    goal.branch = currentBranch(paths.root);
    await store.update(call.actor, (change) => {
      forgetUnreportedWork(daemon, change);
      grantEnvironment(daemon, change, put(change), approval.env);
      if (!session || !isLive(goal) || goal.session) return;
      // A typed command comes through the host's hooks. A shell may belong to a session that has none.
      const setter = seeSession(change, { id: session, host, pid: call.caller.pid }, isThroughHost(call));
      setter.mid_turn ||= call.actor.via === 'terminal';
      join(change, goal, session);
    });
  } catch (error) {
    if (!goalById(store.state, goal.id)) rmSync(`${paths.goals}/${goal.id}`, { recursive: true, force: true });
    throw error;
  }
  runFirstRound(daemon, goal.id);
  return goal;
}

/** Tries an edit on a copy, admits what comes out and extends the baseline to it, and only then makes the edit. */
export async function revise<Result>(
  daemon: Daemon,
  scope: Scope & Partial<Approval>,
  call: Call,
  edit: (change: Change, goal: Goal) => Result,
  before = requireMove(goalInScope(daemon.store.state, scope, call), 'change'),
): Promise<Result> {
  const { store, clock, checker } = daemon;
  const transition = (change: Change) => edit(change, requireMove(goalById(change.state, before.id), 'change'));
  const after = goalById(applyTransition(store.state, call.actor, clock.now(), transition).state, before.id) ?? before;
  await requireValidPatterns(after.criteria);
  requireAllowed(daemon, after, scope.allow ?? false, before);
  await extendBaseline(daemon, after);
  // A host's environment has none of what the user prepared in their terminal for the other checks.
  const env = isThroughHost(call) ? undefined : scope.env;
  const result = await store.update(call.actor, (change) => {
    if (isLive(after)) grantEnvironment(daemon, change, after, env);
    return transition(change);
  });
  checker.environments.setApprover(before.id, env);
  if (after.status === 'active') runFirstRound(daemon, before.id);
  return result;
}
