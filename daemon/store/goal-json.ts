import { randomUUID } from 'node:crypto';
import type { Goal, Progress } from '../../shared/goal/schema.ts';

// A goal's log is most of what is written, twice a commit, and changes by an entry at a time. So each entry's text is kept.

const INDENT = '\n        ';
/** Stands for a log until the rest has been written out. No user's text can hold it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(\\d+)"`);

const entryTexts = new WeakMap<Progress, string>();
let last: { log: Progress[]; bytes: Buffer } | undefined;

function entryText(entry: Progress): string {
  let text = entryTexts.get(entry);
  if (text === undefined) {
    text = JSON.stringify(entry);
    entryTexts.set(entry, text);
  }
  return text;
}

function logBytes(log: Progress[]): Buffer {
  if (last?.log !== log) last = { log, bytes: Buffer.from(log.map(entryText).join(`,${INDENT}`)) };
  return last.bytes;
}

/** The JSON text that `write` gives, in pieces. It must pass each goal through `prepare`. */
export function goalJson(write: (prepare: (goal: Goal) => Goal) => string): (string | Buffer)[] {
  const logs: Progress[][] = [];
  const prepare = (goal: Goal) =>
    goal.progress.length > 0 ? { ...goal, progress: [`${MARK}${logs.push(goal.progress) - 1}`] as never } : goal;
  const pieces = write(prepare).split(MARKED);
  return pieces.map((piece, index) => (index % 2 === 0 ? piece : logBytes(logs[Number(piece)] ?? [])));
}
