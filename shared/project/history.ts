import { readLines } from '../lines.ts';
import { shortHash } from '../text.ts';
import type { HistoryEntry } from './approved.ts';
import { GoalReplay } from './history-changes.ts';

export { type GoalSummary, summarizeGoals } from './history-summary.ts';

const ENTRY_START = '{"seq":';

/** By hand, since a schema would cost several times the parsing. */
function isSound({ seq, at, goal_id, action, note, actor, changes, usage, goal: whole }: HistoryEntry): boolean {
  const goal = whole ?? changes;
  const texts = [at, goal_id ?? '', action, note, actor.role, ...(goal ? [goal.statement, goal.status] : [])];
  const numbers = goal || usage ? [seq, usage?.time_ms, usage?.stops, usage?.tokens] : [seq];
  const lists = [goal?.criteria, goal?.tasks, changes?.order?.criteria, changes?.order?.tasks];
  return (
    texts.every((text) => typeof text === 'string') &&
    numbers.every(Number.isFinite) &&
    lists.every((list = []) => Array.isArray(list) && list.every(Boolean))
  );
}

function parseFrom(line: Buffer, start: number): HistoryEntry | undefined {
  try {
    const entry: HistoryEntry = JSON.parse(line.toString('utf8', start));
    return isSound(entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** The entry on a line. It may follow what is left of a torn one. */
export function parseEntry(line: Buffer): HistoryEntry | undefined {
  const whole = parseFrom(line, 0);
  const start = whole ? 0 : line.lastIndexOf(ENTRY_START);
  return start > 0 ? parseFrom(line, start) : whole;
}

export interface ReadOptions {
  /** The byte offset of a line. */
  from?: number;
  /** Picks the lines of a chunk that are worth parsing, which is most of the cost. */
  select?(lines: Buffer[]): Buffer[];
}

/** Streams history.jsonl. A missing file is an empty history, and a damaged line loses only itself. */
export async function* readHistory(file: string, { from, select }: ReadOptions = {}): AsyncIterable<HistoryEntry> {
  for await (const { lines } of readLines(file, from, { unfinished: true })) {
    for (const line of select?.(lines) ?? lines) {
      const entry = parseEntry(line);
      if (entry) yield entry;
    }
  }
}

const HEAD_BYTES = 200;
const HEAD = /^\{"seq":\d+,"at":"[^"]*","goal_id":(?:"([^"]*)"|null),"action":"([^"]*)"/;
const MILESTONES = /^(set|edited|replaced|cleared|paused|resumed|blocked|unblocked|achieved|abandoned)$/;

/**
 * A `select` that keeps all that `summarizeGoals` needs:
 * the changes of status and terms, and each goal's last line.
 */
export function milestones(lines: Buffer[]): Buffer[] {
  const seen = new Set<string | undefined>();
  const isNeeded = (line: Buffer) => {
    const [, goalId, action] = HEAD.exec(line.toString('latin1', 0, HEAD_BYTES)) ?? [];
    if (!action || MILESTONES.test(action)) return true;
    // A torn line may hide a whole one, and is not its goal's last.
    if (seen.has(goalId) || action === 'drafted') return line.includes(ENTRY_START, 1);
    const entry = parseEntry(line);
    if (entry && entry.action !== 'drafted') seen.add(entry.goal_id ?? undefined);
    return true;
  };
  return lines.toReversed().filter(isNeeded).reverse();
}

/** A `select` that keeps the lines which may be about one goal. */
export function mentioning(goalId: string): (lines: Buffer[]) => Buffer[] {
  const mark = Buffer.from(`"goal_id":${JSON.stringify(goalId)}`);
  return (lines) => lines.filter((line) => line.includes(mark));
}

/** One goal's entries, each that changes it with the whole goal. */
export async function* readGoalHistory(file: string, goalId: string): AsyncIterable<HistoryEntry> {
  const replay = new GoalReplay();
  for await (const entry of readHistory(file, { select: mentioning(goalId) })) {
    if (entry.goal_id === goalId) yield replay.next(entry);
  }
}

/**
 * Names a history among those of all machines. By its first line, since paths repeat on other machines,
 * host names change, and a history that was deleted starts again with the same numbers.
 */
export async function historyKey({ id, history }: { id: string; history: string }): Promise<string | undefined> {
  for await (const { lines } of readLines(history)) if (lines[0]) return `${id}-${shortHash(lines[0].toString())}`;
  return undefined;
}
