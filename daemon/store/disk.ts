import fs from 'node:fs';
import type { Logger } from 'pino';
import { isGoalError } from '../../shared/errors.ts';
import { readProgress } from '../../shared/goal/drafts.ts';
import { SCHEMA_VERSION } from '../../shared/goal/limits.ts';
import { needsDaemon } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import { type Approved, checkoutOf, type HistoryEntry, readApproved } from '../../shared/project/approved.ts';
import { replaceFile, syncFolder } from '../../shared/project/durable.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { migrateState } from '../../shared/project/migrations.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { goalJson } from './goal-json.ts';
import { HistoryLog } from './history-log.ts';

/** goald's own files for a project: the approved copy, the history and the marker that hooks look for. */
export class Disk {
  readonly #paths: Paths;
  readonly #log: Logger;
  readonly #history: HistoryLog;
  /** Held open, so that no later folder can get its inode number. */
  readonly #root: number;
  /** Committed, and perhaps not yet in history.jsonl. */
  #tail: HistoryEntry[] = [];
  #isClosed = false;
  seq = 0;

  constructor(paths: Paths, log: Logger) {
    this.#paths = paths;
    this.#log = log;
    this.#history = new HistoryLog(paths.history);
    this.#root = fs.openSync(paths.root, 'r');
  }

  /** Reads the approved copy and mends what a crash left. A damaged copy is set aside, at `setAside`. */
  load(): { approved?: Approved; setAside?: string; dropped: number } {
    let approved: Approved | undefined;
    let setAside: string | undefined;
    let dropped = 0;
    try {
      approved = readApproved(this.#paths);
      // A bad entry in a goal's log is no reason to lose the goal.
      for (const goal of approved?.state.goals ?? []) {
        const read = readProgress(goal.progress);
        goal.progress = read.progress;
        dropped += read.dropped;
      }
      if (approved) approved.state = migrateState(approved.state);
    } catch (error) {
      if (isGoalError(error) || (error as NodeJS.ErrnoException).syscall) throw error;
      approved = undefined;
      setAside = `${this.#paths.approved}.corrupt-${Date.now()}`;
      fs.renameSync(this.#paths.approved, setAside);
      this.#log.error({ err: error, setAside }, 'the approved copy is damaged');
    }
    this.seq = approved?.seq ?? 0;
    this.#tail = approved?.tail ?? [];
    this.catchUp();
    return { approved, setAside, dropped };
  }

  /** Whether the folder at the project's path is still the one that this daemon started in. */
  get isSameCheckout(): boolean {
    const now = statOf(this.#paths.root);
    if (!now || this.#isClosed) return false;
    const then = fs.fstatSync(this.#root);
    return now.ino === then.ino && now.dev === then.dev;
  }

  close(): void {
    if (!this.#isClosed) fs.closeSync(this.#root);
    this.#isClosed = true;
  }

  get isBehind(): boolean {
    return this.#tail.length > 0;
  }

  /** Takes entries into the history without a commit. The next commit carries them. */
  remember(entries: HistoryEntry[]): void {
    this.#tail = [...this.#tail, ...entries];
    this.seq += entries.length;
  }

  /** If this throws, nothing has changed. */
  commit(state: State, entries: HistoryEntry[], mirrored: string): void {
    const { root, live } = this.#paths;
    fs.mkdirSync(this.#paths.state, { recursive: true, mode: 0o700 });
    // First, so that a live goal never exists without it.
    if (needsDaemon(state) && !fs.existsSync(live)) fs.writeFileSync(live, '', { mode: 0o600 });
    const approved: Omit<Approved, 'state'> = {
      schema_version: SCHEMA_VERSION,
      root,
      checkout: checkoutOf(root),
      mirrored,
      seq: this.seq + entries.length,
      tail: [...this.#tail, ...entries],
    };
    const text = goalJson((prepare) =>
      JSON.stringify({ ...approved, state: { ...state, goals: state.goals.map(prepare) } }),
    );
    replaceFile(this.#paths.approved, text);
    this.remember(entries);
  }

  /** Makes the last commit survive a power cut. */
  confirm(): void {
    syncFolder(this.#paths.state);
  }

  /** Brings what follows from the approved copy up to date. A failure here loses nothing. */
  catchUp(state?: State): void {
    try {
      if (state && !needsDaemon(state)) fs.rmSync(this.#paths.live, { force: true });
      if (state && !this.isBehind) return;
      this.seq = Math.max(this.seq, this.#history.append(this.#tail));
      this.#tail = [];
    } catch (err) {
      this.#log.error({ err }, 'could not write the history; it is kept with the approved copy meanwhile');
    }
  }
}
