import { badInput } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { goalFor, isLive, isWorker, sessionById } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import { resetTimeOf } from '../../shared/goal/waking.ts';
import { briefing } from '../../shared/goal/wording/briefing.ts';
import { wakeUp } from '../../shared/goal/wording/news.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Changes } from '../runtime/changes.ts';
import { TICK_MS } from '../runtime/clock.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Outbox } from './outbox.ts';
import type { SessionTracker } from './tracker.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  tracker: SessionTracker;
  outbox: Outbox;
}

interface Waiter {
  session: string;
  since: number;
  replaced: AbortController;
}

/** The calls with which hosts wait to wake their idle sessions. A window has one, and each wake is given once. */
export class Waiters {
  readonly #parts: Parts;
  readonly #byWindow = new Map<string, Waiter>();
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves with the prompt that wakes the caller's session, or with null once this waiter is not needed. */
  async wait(since: number, { caller: { session, host, pid }, signal }: Call): Promise<string | null> {
    if (!session) throw badInput('The call names no session. Give caller.session.');
    // A waiter outlives /clear, which gives its window another session id.
    const window = pid && profileOf(host).hasOneSessionPerProcess ? `${host} ${pid}` : session;
    const earlier = this.#byWindow.get(window);
    if (earlier && earlier.since > since) return null;
    const waiter = { session, since, replaced: new AbortController() };
    this.#byWindow.set(window, waiter);
    earlier?.replaced.abort();
    try {
      return await this.#nextWake(session, AbortSignal.any([signal, waiter.replaced.signal]));
    } finally {
      if (this.#byWindow.get(window) === waiter) this.#byWindow.delete(window);
      void this.#recordPresence(session);
    }
  }

  /** The waiters come back to the next daemon, so they stay on record. */
  close(): void {
    this.#isClosed = true;
  }

  async #nextWake(id: string, signal: AbortSignal): Promise<string | null> {
    const { changes, store } = this.#parts;
    while (!signal.aborted && isLive(goalFor(store.state, id))) {
      const { version } = changes;
      await this.#recordPresence(id);
      const prompt = !signal.aborted && this.#whyDue(store.state, id) && (await this.#takeWake(id));
      if (prompt) return prompt;
      await changes.wait({ after: version, ms: TICK_MS, signal });
    }
    return null;
  }

  async #recordPresence(id: string): Promise<void> {
    const { store } = this.#parts;
    const hasWaiter = () => [...this.#byWindow.values()].some(({ session }) => session === id);
    const known = sessionById(store.state, id);
    if (this.#isClosed || !known || !!known.has_waiter === hasWaiter()) return;
    await store.updateQuietly(({ state }) => {
      const session = sessionById(state, id);
      if (session) session.has_waiter = hasWaiter();
    });
  }

  #whyDue(state: State, id: string): 'continued' | 'reset' | undefined {
    const { runtime, tracker } = this.#parts;
    const session = sessionById(state, id);
    const goal = goalFor(state, id);
    if (this.#isClosed || !session || session.ended || session.mid_turn) return undefined;
    if (goal?.status !== 'active' || !isWorker(goal, id)) return undefined;
    if (session.wake_due) return 'continued';
    const resetsAt = resetTimeOf(session);
    const notBefore = tracker.activityOf(id).resetWakes?.notBefore ?? 0;
    return resetsAt && runtime.clock.now() >= Math.max(resetsAt, notBefore) ? 'reset' : undefined;
  }

  async #takeWake(id: string): Promise<string | undefined> {
    const { runtime, store, tracker, outbox } = this.#parts;
    const why = await store.update(runtime.self, ({ state }) => {
      const due = this.#whyDue(state, id);
      const session = sessionById(state, id);
      if (!due || !session) return undefined;
      session.mid_turn = true;
      delete session.wake_due;
      if (session.stall) session.stall.resets_at = null;
      return due;
    });
    if (!why) return undefined;
    const activity = tracker.activityOf(id);
    // From here on, a session that does not wake is silent, and the watchdog calls the user.
    activity.phase = { kind: 'working' };
    activity.lastEventAt = runtime.clock.steady();
    if (activity.transcript) Object.assign(activity.transcript, { endsInInterrupt: false, endsInError: null });
    if (why === 'reset') {
      // A provider may keep naming a reset that is only moments away.
      const count = activity.resetWakes?.count ?? 0;
      activity.resetWakes = { count: count + 1, notBefore: runtime.clock.now() + MINUTE * 2 ** Math.min(count, 6) };
    }
    outbox.dropContext(id);
    outbox.add(id, { context: briefing(goalFor(store.state, id), id, true) });
    return wakeUp(why);
  }
}
