import { rmSync, writeFileSync } from 'node:fs';
import type { Paths } from '../../shared/project/paths.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Shutdown } from '../runtime/shutdown.ts';

interface Parts {
  runtime: Runtime;
  idleTimer: IdleTimer;
  shutdown: Shutdown;
}

/** Exists while a page is open or expected, so that the next daemon serves it without being asked. */
export const audienceFile = ({ state }: Paths): string => `${state}/dashboard-open`;

/** The pages that are open, and the one that is expected. The daemon stays up for them. */
export class Audience {
  readonly #parts: Parts;
  #pages = 0;
  #isExpecting = false;
  #cancelExpectation = () => {};
  #release: (() => void) | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isWatching(): boolean {
    return this.#pages > 0;
  }

  /** Gives the function to call when the page closes. */
  join(): () => void {
    this.#pages += 1;
    this.#update();
    return () => {
      this.#pages -= 1;
      this.#update();
    };
  }

  expect(ms: number): void {
    this.#cancelExpectation();
    this.#cancelExpectation = this.#parts.runtime.clock.after(ms, () => {
      this.#isExpecting = false;
      this.#update();
    });
    this.#isExpecting = true;
    this.#update();
  }

  close(): void {
    this.#cancelExpectation();
  }

  #update(): void {
    const { runtime, idleTimer, shutdown } = this.#parts;
    const isWanted = this.isWatching || this.#isExpecting;
    if (isWanted === !!this.#release || shutdown.hasBegun) return;
    this.#release?.();
    this.#release = isWanted ? idleTimer.keepBusy() : undefined;
    try {
      if (isWanted) writeFileSync(audienceFile(runtime.paths), '', { mode: 0o600 });
      else rmSync(audienceFile(runtime.paths), { force: true });
    } catch (err) {
      runtime.log.warn({ err }, 'could not record whether the dashboard is open');
    }
  }
}
