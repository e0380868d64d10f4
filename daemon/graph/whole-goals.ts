import type { HistoryEntry } from '../../shared/project/approved.ts';
import { readGoalHistory } from '../../shared/project/history.ts';
import { GoalReplay } from '../../shared/project/history-changes.ts';

/** Gives the whole goal for lines that hold only changes, though the copy may begin anywhere in the history. */
export class WholeGoals {
  readonly #file: string;
  #replay = new GoalReplay();
  /** The goals whose earlier lines the replay has had. */
  readonly #known = new Set<string>();
  #seq = 0;

  constructor(file: string) {
    this.#file = file;
  }

  async fillIn(entries: HistoryEntry[]): Promise<HistoryEntry[]> {
    const [first] = entries;
    if (first && first.seq !== this.#seq + 1) {
      this.#replay = new GoalReplay();
      this.#known.clear();
    }
    const filled: HistoryEntry[] = [];
    for (const entry of entries) {
      const { goal_id: id, changes, seq } = entry;
      if (id && changes && !this.#replay.has(id) && !this.#known.has(id)) await this.#readUpTo(id, seq);
      filled.push(this.#replay.next(entry));
      this.#seq = seq;
    }
    return filled;
  }

  async #readUpTo(goalId: string, seq: number): Promise<void> {
    this.#known.add(goalId);
    for await (const entry of readGoalHistory(this.#file, goalId)) {
      if (entry.seq >= seq) return;
      this.#replay.next(entry);
    }
  }
}
