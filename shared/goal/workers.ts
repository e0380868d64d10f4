import { refused } from '../errors.ts';
import { shortId } from '../text.ts';
import type { Change } from './change.ts';
import { archive } from './lifecycle.ts';
import { MINUTE } from './limits.ts';
import { requireMove } from './moves.ts';
import { goalFor, goalOfScope, isLive, isWorker, liveWorkers, roleOf, sessionById } from './queries.ts';
import { heldByRun } from './run-queries.ts';
import type { Goal, Host, Session } from './schema.ts';

const ENDED_SESSIONS_KEPT = 50;

export interface Identity {
  id: string;
  host?: Host;
  pid?: number;
}

type Role = Goal['roles'][number]['role'];

function setRole(goal: Goal, session: string, role: Role): void {
  if (roleOf(goal, session) === role) return;
  goal.roles = [...goal.roles.filter((entry) => entry.session !== session), { session, role }];
}

function forgetOldSessions({ state }: Change): void {
  const hasOwnGoal = (session: Session) => isLive(goalOfScope(state, session.id));
  const old = state.sessions.filter((session) => session.ended && !hasOwnGoal(session)).slice(0, -ENDED_SESSIONS_KEPT);
  if (old.length === 0) return;
  const ids = new Set(old.map(({ id }) => id));
  state.sessions = state.sessions.filter(({ id }) => !ids.has(id));
  state.goals = state.goals.filter((goal) => !goal.session || !ids.has(goal.session));
  for (const goal of state.goals) {
    goal.roles = goal.roles.filter(({ session, role }) => role !== 'standby' || !ids.has(session));
  }
}

/** Records a sign of life. Most change nothing, and so cost no write. */
export function seeSession(change: Change, { id, host, pid }: Identity, heard: boolean): Session {
  const { state, at } = change;
  let session = sessionById(state, id);
  if (!session) {
    session = { id, host: null, pid: null, heard, mid_turn: false, seen_at: at, ended: null, transcript: null };
    state.sessions.push(session);
    forgetOldSessions(change);
  }
  session.host = host ?? session.host;
  session.pid = pid ?? session.pid;
  session.heard ||= heard;
  session.ended = null;
  if (Math.abs(change.now - Date.parse(session.seen_at)) > MINUTE) session.seen_at = at;
  return session;
}

export function join(change: Change, goal: Goal, session: string): void {
  if (goal.run && goal.run.id !== change.actor.run) throw refused(heldByRun(goal.run));
  if (goal.session || roleOf(goal, session) === 'worker') return;
  const live = new Set(liveWorkers(change.state, goal).map(({ id }) => id));
  goal.roles = goal.roles.filter((entry) => entry.role !== 'worker' || live.has(entry.session));
  setRole(goal, session, 'worker');
  change.log(goal, 'worker joined', `Session ${shortId(session)} works on the goal`);
}

function releaseTasks(goal: Goal, session: string): void {
  for (const task of goal.tasks) {
    if (task.owner === session && task.status === 'in_progress') {
      Object.assign(task, { status: 'pending', owner: null });
    }
  }
}

export function leave(change: Change, goal: Goal, session: string): void {
  requireMove(goal, 'change');
  if (goal.session) throw refused("This is the session's own goal. End it with `/goal pause` or `/goal abandon`.");
  if (!isWorker(goal, session)) {
    throw refused('This session does not work on the goal. `/goal start` makes it a worker.');
  }
  setRole(goal, session, 'left');
  if (liveWorkers(change.state, goal).length === 0) goal.roles = goal.roles.filter(({ role }) => role !== 'worker');
  releaseTasks(goal, session);
  change.log(goal, 'worker left', `Session ${shortId(session)} left the goal`);
}

export function endSession(change: Change, session: Session, how: NonNullable<Session['ended']>): void {
  if (session.ended === how) return;
  const goal = goalFor(change.state, session.id);
  const wasLive = !session.ended;
  session.ended = how;
  session.mid_turn = false;
  delete session.wake_due;
  delete session.has_waiter;
  if (!goal || !wasLive || !isLive(goal) || !isWorker(goal, session.id)) return;
  releaseTasks(goal, session.id);
  change.log(goal, 'worker left', `Session ${shortId(session.id)} ${how === 'died' ? 'died' : 'ended'}`);
}

export function deleteSession(change: Change, session: Session): void {
  const own = goalOfScope(change.state, session.id);
  if (own) archive(change, own, 'cleared', 'Its session was deleted');
  endSession(change, session, 'exit');
}

/** `/clear` gives a window a new session id. The new session takes over the old one's roles and goal. */
export function inheritRoleAfterClear(
  change: Change,
  session: Session,
  isOtherWindow: (other: Session) => boolean,
): void {
  const { state } = change;
  const previous = state.sessions.findLast(
    (other) =>
      other.id !== session.id &&
      other.pid &&
      other.pid === session.pid &&
      other.ended !== 'exit' &&
      !isOtherWindow(other),
  );
  if (!previous) return;
  const own = goalOfScope(state, previous.id);
  if (own && !goalOfScope(state, session.id)) own.session = session.id;
  endSession(change, previous, 'exit');
  const goal = goalOfScope(state, null);
  const role = goal && isLive(goal) ? roleOf(goal, previous.id) : undefined;
  if (goal?.run) return;
  if (goal && role === 'worker') join(change, goal, session.id);
  else if (goal && role) setRole(goal, session.id, role);
}

/** Gives a session that has no role yet its role in the project's goal. A run's goal has no worker but the run's agent. */
export function assignRole(change: Change, session: Session, justStarted: boolean): void {
  const goal = goalFor(change.state, session.id);
  if (!goal || goal.session || !isLive(goal)) return;
  if (goal.run) {
    if (goal.run.id === change.actor.run) join(change, goal, session.id);
    else setRole(goal, session.id, 'standby');
    return;
  }
  if (roleOf(goal, session.id)) return;
  const hasRole = (role: Role) =>
    goal.roles.some((entry) => entry.role === role && sessionById(change.state, entry.session)?.heard !== false);
  const attended = liveWorkers(change.state, goal).some(({ id }) => id !== session.id);
  // After the last worker's `leave`, nobody is a worker, and only `start` makes one.
  const takes = hasRole('worker') ? justStarted && !attended : !hasRole('left');
  if (takes || goal.guard === 'all') join(change, goal, session.id);
  else setRole(goal, session.id, 'standby');
}
