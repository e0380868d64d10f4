import type { Change } from '../../shared/goal/change.ts';
import { raiseAlarm } from '../../shared/goal/lifecycle.ts';
import { goalFor, isWorker } from '../../shared/goal/queries.ts';
import type { Session } from '../../shared/goal/schema.ts';
import { clip, oneLine, shortId } from '../../shared/text.ts';
import type { Daemon } from '../daemon.ts';
import type { Visit } from './visit.ts';

/** Calls the user about a worker, once for each cause. The goal stays active. */
export function callUser(
  { activities }: Daemon,
  change: Change,
  session: Session,
  cause: string,
  reason: string,
): void {
  const goal = goalFor(change.state, session.id);
  const { called } = activities.of(session.id);
  if (goal?.status !== 'active' || !isWorker(goal, session.id) || called.has(cause)) return;
  called.add(cause);
  const note = `${clip(oneLine(reason), 400)} (${[session.host, shortId(session.id)].filter(Boolean).join(' ')})`;
  raiseAlarm(change, goal, 'stalled', note);
  change.log(goal, 'stalled', note);
}

/** The session works again, so the user need not come after all. */
export function signOfLife({ store }: Daemon, { id, activity, actor }: Visit): void {
  Object.assign(activity, { interrupted: false, escaped: false, permission: undefined, quietUntil: 0, excused: false });
  // A retry after an API error may only fail again. Any other stall is over, and the next one is news.
  for (const cause of activity.called) if (cause !== 'api_error') activity.called.delete(cause);
  const isAboutIt = ({ alarm }: Change['state']) =>
    alarm?.kind === 'stalled' && alarm.reason.endsWith(`${shortId(id)})`);
  if (!isAboutIt(store.state) || activity.called.has('api_error')) return;
  const standDown = (change: Change) => {
    if (!isAboutIt(change.state)) return;
    change.state.alarm = null;
    change.log(undefined, 'silenced', 'The session works again');
  };
  void store.updateQuietly(standDown, actor);
}
