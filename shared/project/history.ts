import { createReadStream, existsSync } from 'node:fs';
import type { HistoryEntry } from './approved.ts';

export { type GoalSummary, summarizeGoals } from './history-summary.ts';

const CHUNK_BYTES = 256 * 1024;
/** Far past the largest goal. A longer line is damage, and is not kept in memory. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 10;
const ENTRY_START = '{"seq":';

/** Some lines of a file, and the byte offset that follows the last whole one. */
export interface Lines {
  lines: Buffer[];
  end: number;
}

/** A file's lines, a chunk's worth at a time. A last line with no newline comes too, but does not move `end`. */
export async function* readLines(file: string, from = 0): AsyncIterable<Lines> {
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
    if (bytes.length - start > MAX_LINE_BYTES) start = bytes.length;
    rest = bytes.subarray(start);
    end += start;
    yield { lines, end };
  }
  if (rest.length > 0) yield { lines: [rest], end };
}

/** The entry on a line. It may follow what is left of a torn one. */
export function parseEntry(line: Buffer, start = line.indexOf(ENTRY_START)): HistoryEntry | undefined {
  if (start < 0) return undefined;
  try {
    const entry: HistoryEntry = JSON.parse(line.toString('utf8', start));
    const { at, action, note, actor, goal } = entry;
    const texts = [at, action, note, actor.role, ...(goal ? [goal.statement, goal.status] : [])];
    return texts.every((text) => typeof text === 'string') ? entry : undefined;
  } catch {
    return parseEntry(line, line.indexOf(ENTRY_START, start + 1));
  }
}

export interface ReadOptions {
  /** The byte offset of a line. */
  from?: number;
  /** Picks the lines of a chunk that are worth parsing, which is most of the cost. */
  select?(lines: Buffer[]): Buffer[];
}

/** Streams history.jsonl. A missing file is an empty history, and a damaged line loses only itself. */
export async function* readHistory(file: string, { from, select }: ReadOptions = {}): AsyncIterable<HistoryEntry> {
  for await (const { lines } of readLines(file, from)) {
    for (const line of select?.(lines) ?? lines) {
      const entry = parseEntry(line);
      if (entry) yield entry;
    }
  }
}

const HEAD_BYTES = 200;
const HEAD = /^\{"seq":\d+,"at":"[^"]*","goal_id":(?:"([^"]*)"|null),"action":"([^"]*)"/;
const MILESTONES = /^(set|edited|replaced|cleared|paused|resumed|blocked|unblocked|achieved|abandoned)$/;

/** A `select` that keeps all that `summarizeGoals` needs: the changes of status and terms, and each goal's last line. */
export function milestones(lines: Buffer[]): Buffer[] {
  const seen = new Set<string | undefined>();
  const isNeeded = (line: Buffer) => {
    const [, goalId, action] = HEAD.exec(line.toString('latin1', 0, HEAD_BYTES)) ?? [];
    if (!action || MILESTONES.test(action)) return true;
    // A torn line may hide a whole one, and is not its goal's last.
    if (seen.has(goalId) || action === 'drafted') return line.includes(ENTRY_START, 1);
    if (parseEntry(line)?.goal_id === (goalId ?? null)) seen.add(goalId);
    return true;
  };
  return lines.toReversed().filter(isNeeded).reverse();
}

/** A `select` that keeps the lines which may be about one goal. */
export function mentioning(goalId: string): ReadOptions['select'] {
  const mark = Buffer.from(`"goal_id":${JSON.stringify(goalId)}`);
  return (lines) => lines.filter((line) => line.includes(mark));
}
