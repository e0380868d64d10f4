import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { resultLinesIn } from '../../shared/reports/runner-output.ts';
import { plain } from '../../shared/text.ts';

/** Where in a text the last match of a pattern starts and ends. */
export type Search = (text: string) => { start: number; end: number } | undefined;

/** Some of the output, and its offset in the whole. */
interface Span {
  start: number;
  text: string;
}

// All in characters. The first piece is the head.
const PIECE = 256 * 1024;
const TAIL = 1792 * 1024;
const RESULT_LINES = 4 * 1024 * 1024;
/** How far a match may reach past the piece in which it starts. */
const LOOK_AHEAD = 16 * 1024;
export const GAP = '[goald left out some lines here]\n';

export const wholeLines = (text: string): string => text.slice(0, text.lastIndexOf('\n') + 1);

/** A check's output, bounded: its start, its end, and from its middle the lines that a verdict depends on. */
export class Output {
  readonly #searches: Search[];
  readonly #decoder = new StringDecoder();
  #unfinished = '';
  #length = 0;
  #head: Span | undefined;
  readonly #tail: Span[] = [];
  readonly #resultLines: Span[] = [];
  #resultLength = 0;
  readonly #lastMatches = new Map<Search, Span>();

  constructor(searches: Search[] = []) {
    this.#searches = searches;
  }

  add(chunk: Buffer): void {
    this.#unfinished += this.#decoder.write(chunk);
    if (this.#unfinished.length >= PIECE) this.#addPiece(wholeLines(this.#unfinished).length || PIECE);
  }

  /** Cut by whole lines, so that it leaves no half of a secret, which masking would not know. */
  text(): string {
    this.#addPiece(this.#unfinished.length);
    const middle = [...this.#resultLines, ...this.#lastMatches.values()].sort((a, b) => a.start - b.start);
    const parts = [this.#head?.text ?? ''];
    let end = this.#head?.text.length ?? 0;
    let hasGap = false;
    for (const span of [...middle, ...this.#tail]) {
      if (span.start > end) {
        if (parts.at(-1)?.match(/[^\n]$/)) parts.push('\n');
        // Only the first gap and the last are marked, since a mark would split a summary of several lines.
        if (!hasGap || span === this.#tail[0]) parts.push(GAP);
        hasGap = true;
      }
      if (span.start + span.text.length <= end) continue;
      parts.push(span.text.slice(Math.max(0, end - span.start)));
      end = span.start + span.text.length;
    }
    return parts.join('');
  }

  #addPiece(length: number): void {
    const text = plain(stripVTControlCharacters(this.#unfinished.slice(0, length)).replace(/\r\n?/g, '\n'));
    this.#unfinished = this.#unfinished.slice(length);
    this.#tail.push({ start: this.#length, text });
    this.#length += text.length;
    const allowed = () => (this.#head ? TAIL : PIECE + TAIL);
    while (this.#length - (this.#tail[0]?.start ?? this.#length) > allowed()) {
      // A line longer than a piece goes as a whole, so that the tail starts at a line.
      for (let piece = this.#tail.shift(); piece; piece = piece.text.endsWith('\n') ? undefined : this.#tail.shift()) {
        this.#sift(piece);
      }
    }
  }

  #sift({ start, text }: Span): void {
    this.#head ??= { start, text: wholeLines(text) };
    const searched = text + (this.#tail[0]?.text ?? this.#unfinished).slice(0, LOOK_AHEAD);
    for (const search of this.#searches) {
      const match = search(searched);
      if (!match) continue;
      const from = wholeLines(searched.slice(0, match.start)).length;
      const to = searched.indexOf('\n', Math.max(match.start, match.end - 1)) + 1 || searched.length;
      this.#lastMatches.set(search, { start: start + from, text: searched.slice(from, to) });
    }
    if (this.#resultLength > RESULT_LINES) return;
    for (const { index, 0: line } of resultLinesIn(text)) {
      // Copied, since a slice would keep its whole piece in memory.
      this.#resultLines.push({ start: start + index, text: Buffer.from(line).toString() });
      this.#resultLength += line.length;
    }
  }
}
