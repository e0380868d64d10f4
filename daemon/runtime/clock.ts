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
