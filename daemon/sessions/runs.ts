import { goalOfScope, liveWorkers } from '../../shared/goal/queries.ts';
import { endSession } from '../../shared/goal/workers.ts';
import { sessionEvent } from '../../shared/rpc/events.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Store } from '../store/store.ts';
import type { SessionEvents } from './events.ts';
import type { Meter } from './meter.ts';
import type { SessionTracker } from './tracker.ts';

interface Parts {
  store: Store;
  events: SessionEvents;
  tracker: SessionTracker;
  meter: Meter;
}

/** What the runner says for an agent whose process has ended. */
export const runSessionHandlers = ({
  store,
  events,
  tracker,
  meter,
}: Parts): Handlers<'run.verdict' | 'run.release'> => ({
  async 'run.verdict'(_params, call) {
    // Some hosts end without a terminal though they are held. A second Stop would be a second strike.
    const unread = events.takeUnreadHold();
    if (unread) return { hold: unread, is_verifying: false };
    const { hold } = await events.handle({ event: sessionEvent.parse({ type: 'stop' }), subagent: false }, call);
    const forAgent = events.takeUnreadHold();
    return { hold: forAgent ?? null, is_verifying: !!hold && !forAgent };
  },

  async 'run.release'(_params, { actor }) {
    const goal = goalOfScope(store.state, null);
    // With no run attached, the workers are the user's own sessions.
    const ids = goal?.run ? liveWorkers(store.state, goal).map(({ id }) => id) : [];
    events.takeUnreadHold();
    for (const id of ids) await meter.readLast(id);
    await store.update({ ...actor, role: 'goald' }, (change) => {
      for (const session of change.state.sessions) if (ids.includes(session.id)) endSession(change, session, 'exit');
    });
    for (const id of ids) tracker.forget(id);
    return true;
  },
});
