import { actorName } from '../../shared/goal/change.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { readLines } from '../../shared/lines.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { mentioning, parseEntry } from '../../shared/project/history.ts';
import { GoalReplay } from '../../shared/project/history-changes.ts';
import { isAboutGoal } from '../../shared/project/history-summary.ts';
import { Serial } from '../../shared/serial.ts';
import { clip } from '../../shared/text.ts';
import { isRoutine, type Moment, type Trail } from './api.ts';
import { plot } from './lines.ts';

/** Of routine entries and of the others, each, so that a night of runs crowds out no milestone. */
const MOMENTS_KEPT = 300;
const NOTE_BYTES = 600;
const TRAILS_KEPT = 8;

/** One goal's history, folded as it is read. Each reading takes only what has been added to the file since the last. */
class TrailReader {
  readonly #file: string;
  readonly #goalId: string;
  readonly #lines: Trail['lines'] = { met: [], failing: [], coverage: [], lint: [], value: [], tokens: [] };
  readonly #routine: HistoryEntry[] = [];
  readonly #milestones: HistoryEntry[] = [];
  readonly #readings = new Serial();
  readonly #replay = new GoalReplay();
  #offset = 0;
  #seq = 0;
  #count = 0;
  #from = Number.POSITIVE_INFINITY;
  #until = 0;
  #goal: Goal | undefined;

  constructor(file: string, goalId: string) {
    this.#file = file;
    this.#goalId = goalId;
  }

  /** The trail, and the goal as the history last saw it. */
  async read(): Promise<{ goal: Goal; trail: Trail } | undefined> {
    await this.#readings.run(() => this.#catchUp());
    if (!this.#goal) return undefined;
    const timeline = [...this.#routine, ...this.#milestones].sort((a, b) => b.seq - a.seq).map(momentOf);
    const omitted = this.#count - timeline.length;
    const trail = { lines: this.#lines, timeline, omitted, from: this.#from, until: this.#until };
    return { goal: this.#goal, trail };
  }

  async #catchUp(): Promise<void> {
    const select = mentioning(this.#goalId);
    for await (const { lines, end } of readLines(this.#file, this.#offset)) {
      for (const line of select?.(lines) ?? lines) {
        const entry = parseEntry(line);
        if (entry?.goal_id === this.#goalId && isAboutGoal(entry) && entry.seq > this.#seq) {
          this.#add(this.#replay.next(entry));
        }
      }
      this.#offset = end;
    }
  }

  #add({ goal, figures = {}, ...entry }: HistoryEntry): void {
    const at = Date.parse(entry.at);
    const lines = this.#lines;
    this.#seq = entry.seq;
    this.#count += 1;
    this.#from = Math.min(this.#from, at);
    this.#until = Math.max(this.#until, at);
    this.#goal = goal ?? this.#goal;
    const moments = isRoutine(entry) ? this.#routine : this.#milestones;
    if (moments.push(entry) > MOMENTS_KEPT) moments.shift();

    plot(lines.tokens, 'tokens', at, entry.usage?.tokens);
    plot(lines.met, 'met', at, goal?.criteria.filter(({ status }) => status === 'met').length);
    for (const [id, { failed, lines: covered, errors, warnings = 0, value }] of Object.entries(figures)) {
      // A pattern's number has no name but the criterion's own words.
      const description = value === undefined ? '' : this.#goal?.criteria.find((each) => each.id === id)?.description;
      const isCoverage = /\bcover(age|ed)\b/i.test(description ?? '') && (value ?? 0) <= 100;
      plot(lines.failing, id, at, failed);
      plot(lines.coverage, id, at, isCoverage ? value : covered);
      plot(lines.lint, id, at, errors === undefined ? undefined : errors + warnings);
      plot(lines.value, id, at, isCoverage ? undefined : value);
    }
  }
}

const momentOf = ({ seq, at, action, ready, note, actor }: HistoryEntry): Moment => ({
  seq,
  at,
  action,
  ready: ready && action === 'blocked',
  note: clip(note, NOTE_BYTES),
  by: actorName(actor),
});

/** Gives the function that looks at a goal's trail. It remembers the few that were looked at last. */
export function followTrails() {
  const readers = new Map<string, TrailReader>();
  return (file: string, goalId: string) => {
    const key = `${file}\0${goalId}`;
    const reader = readers.get(key) ?? new TrailReader(file, goalId);
    readers.delete(key);
    readers.set(key, reader);
    for (const stale of [...readers.keys()].slice(0, -TRAILS_KEPT)) readers.delete(stale);
    return reader.read();
  };
}

export type Trails = ReturnType<typeof followTrails>;
