/** Unless the user says otherwise, Gemini CLI compresses its chat once a request has filled half the window. */
export const FULL_TOKENS = 2 ** 19;

/** A line of Gemini CLI's transcript. A reply may be written several times. */
export type WindowStep = { reply: string; isFull: boolean } | 'compressed';

/**
 * No hook of Gemini CLI reports a compression. One that is foreseen lets the goal go out with the very request that
 * is compressed; any other is made up for in the next. Either way the goal is said once.
 */
export class Compressions {
  #isFull = false;
  #foreseenBy: string | undefined;
  #isDue = false;

  see(step: WindowStep): void {
    if (step === 'compressed') {
      this.#isDue ||= !this.#foreseenBy;
      this.#foreseenBy = undefined;
      this.#isFull = false;
    } else if (step.reply !== this.#foreseenBy) {
      this.#foreseenBy = step.isFull && !this.#isFull ? step.reply : undefined;
      this.#isFull = step.isFull;
      this.#isDue ||= !!this.#foreseenBy;
    }
  }

  /** Whether the goal must be said again. True once. */
  take(): boolean {
    const isDue = this.#isDue;
    this.#isDue = false;
    return isDue;
  }
}
