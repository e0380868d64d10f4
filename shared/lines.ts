import { createReadStream, existsSync } from 'node:fs';

const CHUNK_BYTES = 256 * 1024;
/** Far past the largest goal, which is the longest line of a history. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 10;

/** Some lines of a file, and the byte offset that follows the last whole one. */
export interface Lines {
  lines: Buffer[];
  end: number;
}

export interface LineOptions {
  /** Also give a last line that has no newline. It does not move `end`. */
  unfinished?: boolean;
  /** The start of a longer line is dropped, so that it is not kept in memory. Its tail may arrive as a line. */
  maxLineBytes?: number;
}

/** A file's lines from a byte offset, a chunk's worth at a time. A missing file has none. */
export async function* readLines(
  file: string,
  from = 0,
  { unfinished = false, maxLineBytes = MAX_LINE_BYTES }: LineOptions = {},
): AsyncIterable<Lines> {
  if (!existsSync(file)) return;
  let rest = Buffer.alloc(0);
  let end = from;
  for await (const chunk of createReadStream(file, { start: from, highWaterMark: CHUNK_BYTES })) {
    const bytes = Buffer.concat([rest, chunk]);
    const lines: Buffer[] = [];
    let start = 0;
    for (let stop = bytes.indexOf(NEWLINE, rest.length); stop >= 0; stop = bytes.indexOf(NEWLINE, start)) {
      lines.push(bytes.subarray(start, stop));
      start = stop + 1;
    }
    if (bytes.length - start > maxLineBytes) start = bytes.length;
    rest = bytes.subarray(start);
    end += start;
    yield { lines, end };
  }
  if (unfinished && rest.length > 0) yield { lines: [rest], end };
}
