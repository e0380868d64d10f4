import { existsSync, realpathSync } from 'node:fs';
import { badInput } from '../../shared/errors.ts';
import { applyTransition, type Change } from '../../shared/goal/change.ts';
import { sessionById } from '../../shared/goal/queries.ts';
import type { Session } from '../../shared/goal/schema.ts';
import { assignRole, seeSession, succeed } from '../../shared/goal/workers.ts';
import type { Call, Daemon } from '../daemon.ts';
import type { Activity } from './activity.ts';

/** One hook's call on the daemon. */
export interface Visit extends Call {
  id: string;
  cwd: string;
  activity: Activity;
}

export function openVisit({ activities, paths, clock }: Daemon, call: Call): Visit {
  const { session: id, cwd } = call.caller;
  if (!id) throw badInput('The event names no session. Give caller.session.');
  const activity = activities.of(id);
  activity.lastEventAt = clock.steady();
  return { ...call, id, activity, cwd: cwd && existsSync(cwd) ? realpathSync.native(cwd) : paths.root };
}

export function sessionOf(change: Change, { id, caller: { host, pid } }: Visit): Session {
  const isNew = !sessionById(change.state, id);
  const session = seeSession(change, { id, host, pid }, true);
  // A Claude Code process has one session at a time, so this one follows a /clear that goald did not hear of.
  if (isNew && host === 'claude') succeed(change, session);
  return session;
}

/**
 * Records that the session is at work, and says whether that gave it a part in a goal. Hooks come with every action,
 * so the reply waits for the write only then.
 */
export async function recordWork({ store, clock }: Daemon, visit: Visit): Promise<boolean> {
  const transition = (change: Change) => {
    const session = sessionOf(change, visit);
    session.mid_turn = true;
    assignRole(change, session, false);
  };
  const { state } = applyTransition(store.state, visit.actor, clock.now(), transition);
  if (state === store.state) return false;
  const isNewToGoal = state.goals !== store.state.goals;
  const written = store.updateQuietly(transition, visit.actor);
  if (isNewToGoal) await written;
  return isNewToGoal;
}
