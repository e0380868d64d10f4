import { sessionById } from '../../shared/goal/queries.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import { tell } from '../../shared/rpc/notices.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { EventOf, HookCall } from './hook-call.ts';
import type { StopParts } from './stop.ts';

/** A Stop's reply, unless it is a hold that the host would ignore. Then the agent stops, and the user is called. */
export async function withinHoldLimit(
  { store, tracker }: StopParts,
  { id, activity, caller, actor }: HookCall,
  { continued }: EventOf<'stop'>,
  reply: SessionReply,
): Promise<SessionReply> {
  activity.holdsInTurn = (continued ? (activity.holdsInTurn ?? 0) : 0) + (reply.hold ? 1 : 0);
  const limit = profileOf(caller.host).holdsInTurn;
  if (!reply.hold || !limit || activity.holdsInTurn <= limit) return reply;
  const reason = `The agent stopped, since its host allows only ${limit} holds in a row. Any message carries on`;
  activity.phase = { kind: 'stopped', isWaiting: false };
  await store.updateQuietly((change) => {
    const session = sessionById(change.state, id);
    if (!session) return;
    session.mid_turn = false;
    tracker.callUser(change, session, 'ended', reason);
  }, actor);
  return tell('stalled', `goald: the goal is not met. ${reason}.`);
}
