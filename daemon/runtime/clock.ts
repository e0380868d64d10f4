export interface Clock {
  /** Wall time in milliseconds. It can jump. */
  now(): number;
  /** Milliseconds that never jump, and stand still while the machine sleeps. */
  steady(): number;
  /** Calls back once, and returns the function that cancels it. */
  after(ms: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  steady: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

export const TICK_MS = 2_000;
/** The daemon reads the clock at every tick, so a longer gap between two readings is sleep. */
const SLEEP_GAP_MS = 5_000;

/** Leaves sleep out of a clock's steady time and of its timers. On macOS, Node's own run on through it. */
export function awakeClock(clock: Clock): Clock {
  let readAt = clock.steady();
  let sleptMs = 0;
  function steady(): number {
    const now = clock.steady();
    if (now - readAt > SLEEP_GAP_MS) sleptMs += now - readAt - TICK_MS;
    readAt = now;
    return now - sleptMs;
  }
  function after(ms: number, callback: () => void): () => void {
    const due = steady() + ms;
    let cancel = clock.after(ms, function fire() {
      const leftMs = due - steady();
      if (leftMs > TICK_MS) cancel = clock.after(leftMs, fire);
      else callback();
    });
    return () => cancel();
  }
  return { now: () => clock.now(), steady, after };
}
