import { isLive } from '../shared/goal/queries.ts';
import type { Daemon } from './daemon.ts';
import type { Lease } from './server/election.ts';

const TICK_MS = 2_000;
const IDLE_MS = 60_000;

/** Ticks, and closes the daemon when it has nothing left to serve or nowhere to serve it. */
export function startTicking(daemon: Daemon, lease: Lease, activated: boolean): Daemon['keepAlive'] {
  const { clock, store, alarm, bus } = daemon;
  let holders = 0;
  let busyAt = clock.steady();

  function reasonToLeave(): string | undefined {
    if (!store.isSameCheckout) return 'the project folder is gone';
    if (!lease.isHeld() || !(activated || lease.isPublished())) return 'the socket is gone';
    if (holders > 0 || alarm.isRinging || store.isUnsaved || store.state.goals.some(isLive)) busyAt = clock.steady();
    return clock.steady() - busyAt >= IDLE_MS ? 'idle' : undefined;
  }

  let cancel = clock.after(TICK_MS, function tick() {
    cancel = clock.after(TICK_MS, tick);
    const reason = reasonToLeave();
    if (reason) return void daemon.close(reason);
    store.refresh();
    bus.emit('tick');
  });
  daemon.onClose(() => cancel());

  return () => {
    holders += 1;
    return () => {
      holders -= 1;
      busyAt = clock.steady();
    };
  };
}
