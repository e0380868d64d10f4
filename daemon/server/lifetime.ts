import { isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { TICK_MS } from '../runtime/clock.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';

const IDLE_MS = 60_000;

/** The runner starts the daemon of a parked run again when it needs it. */
const isAttended = (goal: Goal) => isLive(goal) && !goal.run?.is_parked;

interface Parts {
  runtime: Runtime;
  store: Store;
  idleTimer: IdleTimer;
  isReachable(): boolean;
  isCallingUser(): boolean;
  close(why: string): unknown;
}

/** Ticks, and closes the daemon when it has nothing left to serve. Gives the function that stops the ticks. */
export function startTicking({ runtime, store, idleTimer, isReachable, isCallingUser, close }: Parts): () => void {
  const { clock, bus } = runtime;

  function reasonToClose(): string | undefined {
    if (!store.isSameCheckout) return 'the project folder is gone';
    if (!isReachable()) return 'the socket is gone';
    if (isCallingUser() || store.isUnsaved || store.state.goals.some(isAttended)) idleTimer.reset();
    return idleTimer.idleMs >= IDLE_MS ? 'idle' : undefined;
  }

  let cancel = clock.after(TICK_MS, function tick() {
    cancel = clock.after(TICK_MS, tick);
    const reason = reasonToClose();
    if (reason) return void close(reason);
    store.refresh();
    bus.emit('tick');
  });
  return () => cancel();
}
