import type { Clock } from './clock.ts';

/** Measures how long the daemon has had nothing to do. */
export class IdleTimer {
  readonly #clock: Clock;
  #holders = 0;
  #busyAt: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#busyAt = clock.steady();
  }

  get idleMs(): number {
    return this.#holders > 0 ? 0 : this.#clock.steady() - this.#busyAt;
  }

  reset(): void {
    this.#busyAt = this.#clock.steady();
  }

  /** The daemon counts as busy until the returned function is called. */
  keepBusy(): () => void {
    this.#holders += 1;
    return () => {
      this.#holders -= 1;
      this.reset();
    };
  }
}
