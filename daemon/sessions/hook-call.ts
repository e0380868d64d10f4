import type { Change } from '../../shared/goal/change.ts';
import { sessionById } from '../../shared/goal/queries.ts';
import type { Session } from '../../shared/goal/schema.ts';
import { inheritRoleAfterClear, seeSession } from '../../shared/goal/workers.ts';
import type { SessionEvent } from '../../shared/rpc/events.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Activity } from './activity.ts';

export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

/** One hook's request to the daemon. */
export interface HookCall extends Call {
  /** The session's. */
  id: string;
  cwd: string;
  activity: Activity;
}

/** Gives a session the role of the one that `/clear` replaced in the same window. */
export function inheritRole(change: Change, session: Session): void {
  // Where all windows have one pid, a session that is at work is another window's.
  inheritRoleAfterClear(change, session, ({ host, mid_turn }) => mid_turn && !!profileOf(host).sharesOneProcess);
}

/** The stored record of the hook's session, which is created if this is its first hook. */
export function storedSession(change: Change, { id, caller: { host, pid } }: HookCall): Session {
  const isNew = !sessionById(change.state, id);
  const session = seeSession(change, { id, host, pid }, true);
  // The new session follows a /clear that goald did not hear of.
  if (isNew && profileOf(host).hasOneSessionPerProcess) inheritRole(change, session);
  return session;
}
