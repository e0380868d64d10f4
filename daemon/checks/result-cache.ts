import type { Matcher } from '../../shared/glob.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { checksOf } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Freshness } from '../../shared/goal/stop-decision.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { changedPaths, type Snapshot } from '../workspace/tree.ts';
import type { Checkpoint, Workspace } from '../workspace/workspace.ts';
import { findReports, versionOfReports } from './report-files.ts';

/** When a round ended: as a sequence number, and on both clocks. */
export interface RoundEnd {
  sequence: number;
  wall: number;
  steady: number;
}

/** The circumstances under which a result was true. */
export interface CacheEntry {
  run: string;
  /** Undefined when files kept changing. Such a result serves only those who were waiting for it. */
  snapshot: Snapshot | undefined;
  start: Pick<Checkpoint, 'sequence' | 'commandCount'>;
  /** Shared by a round's entries. `end` is unset while the round goes on. */
  round: { end?: RoundEnd };
  reportVersion?: string;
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
  }

  forget(goalId: string): void {
    this.#entries.delete(goalId);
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

  /** Drops the result of each observed report that has been written since it was read. */
  async dropRewrittenReports(goal: Goal): Promise<void> {
    for (const criterion of checksOf(goal).filter(({ verify_command }) => !verify_command)) {
      const version = versionOfReports(await findReports(this.#runtime.paths.root, criterion));
      const entries = this.#entries.get(goal.id);
      if (entries?.get(criterion.id)?.reportVersion !== version) entries?.delete(criterion.id);
    }
  }

  /** As of the latest scan, for a caller who began to ask at the sequence number `since`. */
  freshness(goal: Goal, since: number): Freshness {
    const workspace = this.#workspace;
    const isSource = workspace.sources(goal);
    const current = new Set<string>();
    const fresh = new Set<string>();
    for (const criterion of checksOf(goal)) {
      const entry = this.#entries.get(goal.id)?.get(criterion.id);
      if (!entry || entry.run !== criterion.result?.run) continue;
      const { snapshot, round, start } = entry;
      if (snapshot && changedPaths(snapshot, workspace.snapshot).some(workspace.inputs(criterion, isSource))) continue;
      if (start.sequence < since && this.#mayHaveChangedOutsideTree(criterion, entry, isSource)) continue;
      const isFresh = !round.end || round.end.sequence > since;
      if (isFresh) fresh.add(entry.run);
      if (isFresh || (snapshot && round.end && this.#isRecent(round.end))) current.add(entry.run);
    }
    return { current, fresh, content: workspace.contentId(goal) };
  }

  /** A worker ran a command, or a session edited a file that no scan sees, such as an ignored `.env`. */
  #mayHaveChangedOutsideTree(criterion: Criterion, { start }: CacheEntry, isSource: Matcher): boolean {
    const { actions, snapshot } = this.#workspace;
    if (start.commandCount !== actions.commandCount) return true;
    const isUnscanned = this.#workspace.inputs(criterion, (path) => !snapshot.has(path) || !isSource(path));
    for (const [path, { sequence }] of actions.edits) if (sequence > start.sequence && isUnscanned(path)) return true;
    return false;
  }

  #isRecent({ wall, steady }: RoundEnd): boolean {
    const { clock, env } = this.#runtime;
    const ages = [clock.now() - wall, clock.steady() - steady];
    return env.GOALD_NO_REUSE !== '1' && ages.every((age) => age >= 0 && age < RESULT_LIFE_MS);
  }
}
