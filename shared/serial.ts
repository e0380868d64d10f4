const ignore = () => {};

/** Runs work one piece at a time, in the order of the calls. A failure does not stop the next piece. */
export class Serial {
  #last: Promise<void> = Promise.resolve();

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.then(ignore, ignore);
    return result;
  }

  /** Resolves once all the work given so far has ended. It never rejects. */
  get idle(): Promise<void> {
    return this.#last;
  }
}

/** One run at a time. Callers that arrive during a run share the next one, so no answer is older than its call. */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  const serial = new Serial();
  let next: Promise<T> | undefined;
  return () => {
    next ??= serial.run(() => {
      next = undefined;
      return work();
    });
    return next;
  };
}
