import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { Masker } from '../runtime/runtime.ts';
import type { Chunk, LiveOutput } from './live-output.ts';
import { GAP, wholeLines } from './output.ts';

interface Piece {
  stream: Chunk['stream'];
  text: string;
}

const MAX_HELD_CHARS = 256 * 1024;
/** A key that has begun and not ended. Masking knows its later lines only by its first. */
const OPEN_KEY = /-----BEGIN (?![\s\S]*-----END )/;

/** Cuts one stream only where no secret can be cut in two. */
class StreamText {
  readonly #decoder = new StringDecoder();
  #held = '';
  #isInLostLine: boolean;

  constructor({ followsGap = false } = {}) {
    this.#isInLostLine = followsGap;
  }

  /** Gives the text that is now safe to mask by itself. */
  add(bytes: Buffer): string {
    this.#held += this.#decoder.write(bytes);
    if (this.#isInLostLine) {
      this.#isInLostLine = !this.#held.includes('\n');
      this.#held = this.#held.replace(/^[^\n]*\n?/, '');
    }
    const lines = wholeLines(this.#held);
    const keyAt = lines.search(OPEN_KEY);
    const isTooLong = this.#held.length > MAX_HELD_CHARS;
    const text = isTooLong ? lines || this.#held : keyAt < 0 ? lines : wholeLines(lines.slice(0, keyAt));
    this.#held = this.#held.slice(text.length);
    return text;
  }

  rest(): string {
    return this.#held + this.#decoder.end();
  }
}

const newStreams = (options = {}) => ({ stdout: new StreamText(options), stderr: new StreamText(options) });

/** Reads a run's output for a model: in order, each stream apart, and with its secrets masked. */
export class OutputReader {
  readonly #output: LiveOutput;
  readonly #secrets: Masker;
  #streams = newStreams();
  #position = 0;

  constructor(output: LiveOutput, secrets: Masker) {
    this.#output = output;
    this.#secrets = secrets;
  }

  awaitNews(signal: AbortSignal): Promise<void> {
    return this.#output.awaitNews(this.#position, signal);
  }

  /** What has come since the last call, and how the run ended, if it has. */
  async read() {
    const { chunks, hasGap, next, end } = this.#output.read(this.#position);
    this.#position = next;
    const pieces: Piece[] = [];
    const append = (stream: Piece['stream'], text: string) => {
      const last = pieces.at(-1);
      if (last?.stream === stream) last.text += text;
      else if (text) pieces.push({ stream, text });
    };
    if (hasGap) {
      this.#streams = newStreams({ followsGap: true });
      append('stdout', GAP);
    }
    for (const { stream, bytes } of chunks) append(stream, this.#streams[stream].add(bytes));
    if (end) for (const stream of ['stdout', 'stderr'] as const) append(stream, this.#streams[stream].rest());
    // A colour code inside a secret would hide it from the masking.
    const mask = (text: string) => this.#secrets.mask(stripVTControlCharacters(text));
    const output = await Promise.all(pieces.map(async ({ stream, text }) => ({ stream, text: await mask(text) })));
    return { output, end };
  }
}
