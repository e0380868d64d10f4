import { posix } from 'node:path';
import type { Matcher } from '../../shared/glob.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { checksOf } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Freshness } from '../../shared/goal/stop-decision.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { leadsOut } from '../../shared/relative-path.ts';
import { namesIn } from '../integrity/disk.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Moment } from '../workspace/actions.ts';
import { changedPaths, type Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findReports, versionOfReports } from './report-files.ts';

/** A moment, with its time on both clocks. */
export interface Instant extends Moment {
  wall: number;
  steady: number;
}

/** The circumstances under which a result was true. */
export interface CacheEntry {
  run: string;
  /** Undefined when files kept changing. Such a result serves only those who were waiting for it. */
  snapshot: Snapshot | undefined;
  start: Moment;
  /** Shared by a round's entries. `end` is unset while the round goes on. */
  round: { end?: Instant };
  reportVersion?: string;
  /** The state of the `.env` files beside the check. git ignores them, so no scan sees a person's edit. */
  envFilesVersion?: string;
}

const RESULT_LIFE_MS = 5 * MINUTE;

/** Knows which results still describe the tree. Nothing here is stored: when goald is unsure, the checks run again. */
export class ResultCache {
  readonly #runtime: Runtime;
  readonly #workspace: Workspace;
  /** By goal, and then by criterion. */
  readonly #entries = new Map<string, Map<string, CacheEntry>>();

  constructor(runtime: Runtime, workspace: Workspace) {
    this.#runtime = runtime;
    this.#workspace = workspace;
  }

  add(goal: Goal, criterion: Criterion, entry: CacheEntry): void {
    this.#entries.set(goal.id, (this.#entries.get(goal.id) ?? new Map()).set(criterion.id, entry));
    entry.envFilesVersion = this.#envFilesVersion(criterion.cwd);
  }

  now(): Instant {
    const { clock } = this.#runtime;
    return { ...this.#workspace.actions.nextMoment(), wall: clock.now(), steady: clock.steady() };
  }

  /** Whether the criterion's last result is about this very tree, and no session has written anything since its run. */
  isUndisturbed(goal: Goal, { id, result }: Criterion): boolean {
    const { actions } = this.#workspace;
    const writesThen = this.#entries.get(goal.id)?.get(id)?.start.writeCount ?? 0;
    return result?.tree === this.#workspace.contentId(goal) && writesThen === actions.counts.writeCount;
  }

  forget(goalId: string): void {
    this.#entries.delete(goalId);
  }

  /** Drops the final checks' results from before then, so that they run again once all else passes. */
  dropFinalResults(goal: Goal, since: Instant): void {
    const { fresh } = this.freshness(goal, since);
    for (const { id, final, result } of checksOf(goal)) {
      if (final && !fresh.has(result?.run ?? '')) this.#entries.get(goal.id)?.delete(id);
    }
  }

  /** A result for the tree `from` also holds for `to`, when they differ only by outputs and by `edited` non-inputs. */
  carryOver(goal: Goal, from: Snapshot, to: Snapshot, edited: string[]): void {
    const isSource = this.#workspace.sources(goal);
    for (const criterion of checksOf(goal)) {
      const entry = this.#entries.get(goal.id)?.get(criterion.id);
      const isInput = this.#workspace.inputs(criterion, isSource);
      if (entry?.snapshot && ![...changedPaths(entry.snapshot, from), ...edited].some(isInput)) entry.snapshot = to;
    }
  }

  /** Drops each result whose `.env` files or observed report have been written since. */
  async dropRewritten(goal: Goal): Promise<void> {
    const entries = this.#entries.get(goal.id);
    for (const folder of new Set(checksOf(goal).map(({ cwd }) => cwd))) {
      const version = this.#envFilesVersion(folder);
      for (const { id, cwd } of checksOf(goal)) {
        if (cwd === folder && entries?.get(id)?.envFilesVersion !== version) entries?.delete(id);
      }
    }
    for (const criterion of checksOf(goal).filter(({ verify_command }) => !verify_command)) {
      const version = versionOfReports(await findReports(this.#runtime.paths.root, criterion));
      if (entries?.get(criterion.id)?.reportVersion !== version) entries?.delete(criterion.id);
    }
  }

  /** As of the latest scan, for a caller who began to ask at `since`. No result expires while that caller waits. */
  freshness(goal: Goal, since: Instant): Freshness {
    const workspace = this.#workspace;
    const isSource = workspace.sources(goal);
    const current = new Set<string>();
    const fresh = new Set<string>();
    for (const criterion of checksOf(goal)) {
      const entry = this.#entries.get(goal.id)?.get(criterion.id);
      if (!entry || entry.run !== criterion.result?.run) continue;
      const { snapshot, round, start } = entry;
      if (snapshot && changedPaths(snapshot, workspace.snapshot).some(workspace.inputs(criterion, isSource))) continue;
      const mayBeOutdated = this.#mayHaveChangedOutsideTree(criterion, start, since, isSource);
      const isFresh = !round.end || round.end.sequence > since.sequence;
      if (isFresh && (!mayBeOutdated || start.sequence > since.sequence)) fresh.add(entry.run);
      if (mayBeOutdated) continue;
      if (isFresh || (snapshot && round.end && this.#isRecent(round.end, since))) current.add(entry.run);
    }
    return { current, fresh, content: workspace.contentId(goal) };
  }

  /**
   * Whether a session ran a command, or edited a file that no scan sees, such as an ignored `.env`, after the run
   * began. Once the caller has begun to ask, only a worker counts, or a busy observer could put off a verdict for ever.
   */
  #mayHaveChangedOutsideTree(criterion: Criterion, start: Moment, since: Moment, isSource: Matcher): boolean {
    const { actions, snapshot } = this.#workspace;
    if (start.workerCommandCount !== actions.counts.workerCommandCount) return true;
    if (start.sequence < since.sequence && start.commandCount !== since.commandCount) return true;
    const isUnscannedInput = this.#workspace.inputs(criterion, (path) => !snapshot.has(path) || !isSource(path));
    for (const [path, { sequence, byWorker }] of actions.edits) {
      const counts = sequence > start.sequence && (byWorker || sequence < since.sequence);
      if (counts && (leadsOut(path) || isUnscannedInput(path))) return true;
    }
    return false;
  }

  #envFilesVersion(cwd: string): string {
    const { root } = this.#runtime.paths;
    const paths = [...new Set(['.', cwd || '.'])].flatMap((folder) =>
      namesIn(root, folder).flatMap((name) => (name.startsWith('.env') ? posix.join(folder, name) : [])),
    );
    const ignored = paths.filter((path) => !this.#workspace.snapshot.has(path));
    return ignored.map((path) => path + fileVersionOf(`${root}/${path}`)).join();
  }

  #isRecent(end: Instant, since: Instant): boolean {
    const ages = [since.wall - end.wall, since.steady - end.steady];
    return this.#runtime.env.GOALD_NO_REUSE !== '1' && ages.every((age) => age >= 0 && age < RESULT_LIFE_MS);
  }
}
