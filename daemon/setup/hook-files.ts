import { type FSWatcher, watch } from 'node:fs';
import { resolve } from 'node:path';
import type { Change } from '../../shared/goal/change.ts';
import { reportStall, silence } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { isLive, liveWorkers } from '../../shared/goal/queries.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { describeLostFiles, findLostFiles, hostFilesOf, type LostFiles } from '../../shared/setup/lost-files.ts';
import { describeOutdatedHooks } from '../../shared/setup/outdated.ts';
import { readRecord, type SetupRecord } from '../../shared/setup/record.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';

/** Lets `git clean` finish with the folder, and is still sooner than the agent's next Stop. */
const AFTER_CHANGE_MS = 250;
/** A stash may be dropped, which touches none of the files. */
const ASK_AGAIN_MS = 5_000;
/** A stash is often popped within seconds. */
const CALL_AFTER_MS = MINUTE;

/** While a goal is live, puts back the hosts' files that `init` wrote, or tells the user why it cannot. */
export class HookFiles {
  readonly #runtime: Runtime;
  readonly #store: Store;
  #setup: { version: string; record?: SetupRecord } = { version: '' };
  /** The files' versions at the last inspection, and its time. */
  #seen = { version: '', at: 0 };
  #problems: string[] = [];
  /** The deleted files that the last attempt could not write. */
  #unwritable: string[] = [];
  #watchers: FSWatcher[] = [];
  #cancelTimer: (() => void) | undefined;
  #restoring: Promise<void> | undefined;
  /** When all was last in place. Unset if this daemon never saw that, or has called the user since. */
  #inPlaceAt: number | undefined;
  /** The reason with which the user was called. */
  #called: string | undefined;
  #isClosed = false;

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime;
    this.#store = store;
    runtime.bus.on('tick', () => this.#inspect());
    runtime.bus.on('commit', ({ before }) => before.goals.some(isLive) || this.#inspectSoon());
    this.#inspectSoon();
  }

  problems(): string[] {
    this.#inspect();
    const isNeeded = this.#store.state.goals.some(isLive);
    return [...this.#problems, ...(isNeeded ? describeOutdatedHooks(this.#setup.record) : [])];
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#cancelTimer?.();
    this.#watch([]);
    await this.#restoring;
  }

  #inspectSoon(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = this.#runtime.clock.after(AFTER_CHANGE_MS, () => this.#inspect());
  }

  #inspect(): void {
    if (this.#isClosed || this.#restoring) return;
    const { paths, env, clock } = this.#runtime;
    const record = this.#store.state.goals.some(isLive) ? this.#record() : undefined;
    const files = hostFilesOf(record).map((file) => resolve(paths.root, file));
    const version = [this.#setup.version, ...files.map(fileVersionOf)].join();
    const isDue = this.#problems.length > 0 && clock.steady() - this.#seen.at >= ASK_AGAIN_MS;
    if (version !== this.#seen.version || isDue) {
      this.#seen = { version, at: clock.steady() };
      this.#watch(files);
      const lost = findLostFiles(paths, env, record);
      this.#unwritable = lost.deleted.filter((file) => this.#unwritable.includes(file));
      this.#problems = describeLostFiles({ ...lost, deleted: this.#unwritable });
      if (lost.deleted.length > 0) {
        this.#restoring = this.#restore(lost).finally(() => {
          this.#restoring = undefined;
        });
        return;
      }
    }
    this.#followCall(!!record);
  }

  #record(): SetupRecord | undefined {
    const { paths } = this.#runtime;
    const version = fileVersionOf(paths.setup);
    if (version !== this.#setup.version) this.#setup = { version, record: readRecord(paths) };
    return this.#setup.record;
  }

  #watch(files: string[]): void {
    for (const watcher of this.#watchers) watcher.close();
    this.#watchers = files.flatMap((file) => {
      try {
        return watch(file, { persistent: false }, () => this.#inspectSoon()).on('error', () => {});
      } catch {
        // The file is gone, or the system has no watch to spare. The ticks remain.
        return [];
      }
    });
  }

  async #restore(lost: LostFiles): Promise<void> {
    const { paths, log } = this.#runtime;
    const restored: string[] = [];
    const failed: string[] = [];
    for (const file of lost.deleted) {
      try {
        const { restoreFile } = await import('./restore.ts');
        if (this.#store.isSameCheckout && restoreFile(paths, file)) restored.push(file);
      } catch (err) {
        if (!this.#unwritable.includes(file)) log.warn({ err, file }, "could not put goald's hooks back");
        failed.push(file);
      }
    }
    this.#unwritable = failed;
    this.#problems = describeLostFiles({ ...lost, deleted: failed });
    if (restored.length === 0) return;
    this.#inspectSoon();
    const note = `goald's hooks were deleted, and are put back: ${restored.join(', ')}`;
    void this.#store.updateQuietly((change) => change.log(undefined, 'warning', note));
  }

  /** Calls the user once, when hooks that were in place have stayed away from a worker. Their return ends the call. */
  #followCall(isSetUp: boolean): void {
    const now = this.#runtime.clock.steady();
    const called = this.#called;
    if (this.#problems.length === 0) {
      this.#inPlaceAt = isSetUp ? now : undefined;
      this.#called = undefined;
      const endCall = (change: Change) => silence(change, ({ reason }) => reason === called, 'The hooks are back');
      if (called && isSetUp) void this.#store.updateQuietly(endCall);
    } else if (this.#inPlaceAt !== undefined && now - this.#inPlaceAt >= CALL_AFTER_MS) {
      const reason = this.#problems.join(' ');
      this.#inPlaceAt = undefined;
      this.#called = reason;
      void this.#store.updateQuietly((change) => {
        const { state } = change;
        const goal = state.goals.find((each) => each.status === 'active' && liveWorkers(state, each).length > 0);
        if (goal) reportStall(change, goal, reason);
      });
    }
  }
}
