import fs from 'node:fs';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { HistoryLines } from './history-lines.ts';

const CHUNK_BYTES = 256 * 1024;

/** Where the last whole line ends, and its number. Reads from the end, since the file may be long. */
function lastWholeLine(fd: number): { end: number; seq: number } {
  const { size } = fs.fstatSync(fd);
  for (let length = Math.min(size, CHUNK_BYTES); ; length = Math.min(size, length * 4)) {
    const bytes = Buffer.alloc(length);
    fs.readSync(fd, bytes, 0, length, size - length);
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    const numbers = [...whole.toString('latin1').matchAll(length === size ? /^\{"seq":(\d+),/gm : /\n\{"seq":(\d+),/g)];
    if (numbers.length > 0 || length === size) {
      return { end: size - length + whole.length, seq: Number(numbers.at(-1)?.[1] ?? 0) };
    }
  }
}

/** history.jsonl. Lines are committed in approved.json first, so a failed append is made up for by the next. */
export class HistoryLog {
  readonly #path: string;
  /** Unknown at first, and after a failure that may have left half a line. */
  #written: number | undefined;
  #size = 0;
  #lines = new HistoryLines();

  constructor(path: string) {
    this.#path = path;
  }

  /** Appends the entries that the file lacks, and gives the number of its last line. */
  append(entries: HistoryEntry[]): number {
    const known = this.#written;
    this.#written = undefined;
    const fd = fs.openSync(this.#path, 'a+', 0o600);
    try {
      // Changes build on earlier lines, so they start afresh in a file that is not as it was left.
      const isAsLeft = known !== undefined && fs.fstatSync(fd).size === this.#size;
      if (!isAsLeft) this.#lines = new HistoryLines();
      const written = known ?? this.#mend(fd);
      const missing = entries.filter(({ seq }) => seq > written);
      if (missing.length > 0) {
        fs.writeFileSync(fd, missing.map((entry) => `${this.#lines.lineOf(entry)}\n`).join(''));
        fs.fdatasyncSync(fd);
      }
      this.#size = fs.fstatSync(fd).size;
      this.#written = missing.at(-1)?.seq ?? written;
      return this.#written;
    } finally {
      fs.closeSync(fd);
    }
  }

  #mend(fd: number): number {
    const { end, seq } = lastWholeLine(fd);
    fs.ftruncateSync(fd, end);
    return seq;
  }
}
