import type { Logger } from 'pino';

/** Closes the daemon once, however many ask. A clean-up that fails does not keep the rest from running. */
export class Shutdown {
  readonly #log: Logger;
  readonly #unpublish: () => void;
  readonly #cleanUps: (() => unknown)[] = [];
  #markFinished = () => {};
  readonly finished = new Promise<void>((resolve) => {
    this.#markFinished = resolve;
  });
  hasBegun = false;

  /** `unpublish` runs at once, ahead of every clean-up, so that no new client finds the socket. */
  constructor(log: Logger, unpublish: () => void) {
    this.#log = log;
    this.#unpublish = unpublish;
  }

  /** The last one added runs first. */
  add(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  async run(why: string): Promise<void> {
    if (this.hasBegun) return this.finished;
    this.hasBegun = true;
    this.#log.info({ why }, 'stopping');
    this.#unpublish();
    for (const cleanUp of this.#cleanUps.reverse()) {
      await Promise.resolve()
        .then(cleanUp)
        .catch((err) => this.#log.error({ err }, 'clean-up failed'));
    }
    this.#markFinished();
  }
}
