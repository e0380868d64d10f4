import { stripVTControlCharacters } from 'node:util';
import { plain } from '../../shared/text.ts';

const HEAD_BYTES = 256 * 1024;
const TAIL_BYTES = 1792 * 1024;

/** A check's output, bounded: its start and its end. */
export class Output {
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #dropped = 0;

  add(chunk: Buffer): void {
    if (this.#headBytes < HEAD_BYTES) {
      this.#head.push(chunk);
      this.#headBytes += chunk.length;
      return;
    }
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes > TAIL_BYTES) {
      const length = this.#tail.shift()?.length ?? 0;
      this.#tailBytes -= length;
      this.#dropped += length;
    }
  }

  text(): string {
    const whole = this.#dropped ? this.#withGap() : Buffer.concat([...this.#head, ...this.#tail]).toString();
    return plain(stripVTControlCharacters(whole).replace(/\r\n?/g, '\n'));
  }

  /** Cut by whole lines, so that it leaves no half of a secret, which redaction would not know. */
  #withGap(): string {
    const head = Buffer.concat(this.#head).toString();
    const tail = Buffer.concat(this.#tail).toString();
    const gap = `[goald left out ${this.#dropped} bytes here]\n`;
    return head.slice(0, head.lastIndexOf('\n') + 1) + gap + tail.slice(tail.indexOf('\n') + 1);
  }
}
