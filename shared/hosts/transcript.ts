import { readLines } from '../lines.ts';
import type { ApiError } from './api-error.ts';

const MAX_LINE_BYTES = 32 * 2 ** 20;

/** One model reply's tokens, less cached input. A reply may be written several times, so it has an id. */
export interface ReplyUsage {
  id: string;
  tokens: number;
  at?: number;
}

/** What some new lines of a transcript say. */
export interface TranscriptNews {
  usages: ReplyUsage[];
  /** Whether the last thing said was the user's interrupt. Undefined if nothing was said. */
  interrupted?: boolean;
  /** The API error that was the last thing said, or null if something else was. Undefined if nothing was said. */
  error?: ApiError | null;
}

/** Reads one transcript file, line by line and in order. */
export interface TranscriptReader {
  /** Adds what the line says to `news`. It may throw on a line that makes no sense. */
  readLine(line: Buffer, news: TranscriptNews): void;
  /** Whether the host is compressing the goal out of the model's context. True once for each compression. */
  takeCompression?(): boolean;
}

/** Adds what a transcript says from a byte offset on to `news`. Gives the offset that follows its last whole line. */
export async function readTranscript(
  path: string,
  start: number,
  reader: TranscriptReader,
  news: TranscriptNews,
): Promise<number> {
  let offset = start;
  for await (const { lines, end } of readLines(path, start, { maxLineBytes: MAX_LINE_BYTES })) {
    for (const line of lines) {
      try {
        reader.readLine(line, news);
      } catch {
        // The format is the host's own and may change. A line that makes no sense counts for nothing.
      }
    }
    offset = end;
  }
  return offset;
}

export const sumOf = (counts: Record<string, unknown>, ...names: string[]): number =>
  names.reduce((total, name) => total + (Number(counts[name]) || 0), 0);

export const timeOf = (timestamp: string | undefined): number | undefined =>
  timestamp ? Date.parse(timestamp) : undefined;
