import type { Runtime } from './runtime.ts';

/** Counts what a watcher of `status` would want to see, and wakes those who wait for it. */
export class Changes {
  readonly #clock: Runtime['clock'];
  readonly #waiters = new Set<() => void>();
  /** Starts from the time, so that a restarted daemon repeats no version. */
  version = Date.now();

  constructor({ bus, clock }: Runtime) {
    this.#clock = clock;
    const bump = () => {
      this.version += 1;
      for (const wake of [...this.#waiters]) wake();
    };
    bus.on('commit', bump).on('checking', bump);
  }

  /**
   * Resolves at the first of: the version is no longer `after`,
   * `work` is done, `ms` have passed, the signal aborts.
   */
  wait({ after, work, ms, signal }: { after?: number; work?: Promise<unknown>; ms: number; signal: AbortSignal }) {
    return new Promise<void>((resolve, reject) => {
      const finish = (settle: () => void) => {
        cancelTimer();
        this.#waiters.delete(wake);
        signal.removeEventListener('abort', wake);
        settle();
      };
      const wake = () => finish(resolve);
      const cancelTimer = this.#clock.after(ms, wake);
      signal.addEventListener('abort', wake);
      work?.then(wake, (error) => finish(() => reject(error)));
      if (after !== undefined) this.#waiters.add(wake);
      if (signal.aborted || ms <= 0 || (after !== undefined && after !== this.version)) wake();
    });
  }
}
