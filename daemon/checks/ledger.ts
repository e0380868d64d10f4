import { relative } from 'node:path';
import { MINUTE } from '../../shared/goal/limits.ts';
import { checksOf } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Evidence } from '../../shared/goal/stop-decision.ts';
import type { Daemon } from '../daemon.ts';
import { inputsOf, isUsualOutput, type Matcher, reportGlobs, sourcesOf, treeId } from '../workspace/sources.ts';
import { changedPaths, type Snapshot, type Tree } from '../workspace/tree.ts';
import { findReports, stampOf } from './report-files.ts';

/** When a round ended: on the ledger's own count, and on both clocks. */
export interface RoundEnd {
  moment: number;
  wall: number;
  steady: number;
}

/** The circumstances under which a result was true. */
export interface Proof {
  run: string;
  /** Undefined when the tree would not hold still. Such a result serves only those who were waiting for it. */
  snapshot: Snapshot | undefined;
  shellEpoch: number;
  startedAt: number;
  round: { end?: RoundEnd };
  stamp?: string;
}

const EVIDENCE_LIFE_MS = 5 * MINUTE;
const EDITS_KEPT = 5_000;
const ANY_PATH: Matcher = () => true;

/** Knows which results still describe the tree. Nothing here is stored: when unsure, the checks run again. */
export class Ledger {
  readonly #daemon: Daemon;
  readonly #tree: Tree;
  readonly #proofs = new Map<string, Map<string, Proof>>();
  /** When a session's edit tool last wrote each path of the project, oldest first. */
  readonly #edits = new Map<string, { moment: number; at: number }>();
  /** The criteria's `inputs` that have been seen to match a file. */
  readonly #matchingInputs = new Set<string>();
  #editedOutputs = 0;
  #moments = 0;
  /** Untracked files that checks have been seen to write. */
  readonly outputs = new Set<string>();

  constructor(daemon: Daemon, tree: Tree) {
    this.#daemon = daemon;
    this.#tree = tree;
  }

  /** A number that orders this moment among runs. */
  mark(): number {
    return ++this.#moments;
  }

  record(goal: Goal, criterion: Criterion, proof: Proof): void {
    this.#proofs.set(goal.id, (this.#proofs.get(goal.id) ?? new Map()).set(criterion.id, proof));
  }

  forget(goalId: string): void {
    this.#proofs.delete(goalId);
  }

  noteEdit(path: string): void {
    if (path.startsWith('../')) return;
    if (!this.#edits.delete(path) && this.#looksLikeOutput(path)) this.#editedOutputs += 1;
    this.#edits.set(path, { moment: this.mark(), at: Date.now() });
    if (this.#edits.size > EDITS_KEPT) this.#edits.delete(this.#edits.keys().next().value ?? '');
  }

  /** Whether the write at that time was a session's edit. */
  isHandwritten(path: string, modifiedAt: number): boolean {
    return Math.floor(modifiedAt) <= (this.#edits.get(path)?.at ?? 0);
  }

  /** Inputs that match no file are a slip, and narrow nothing: else no edit would ever outdate the result. */
  inputs(criterion: Criterion, among: Matcher): Matcher {
    const key = [criterion.cwd, ...criterion.inputs].join('\0');
    if (criterion.inputs.length === 0 || this.#matchingInputs.has(key)) return inputsOf(criterion, among);
    if (![...this.#tree.latest.keys()].some(inputsOf(criterion, ANY_PATH))) return among;
    this.#matchingInputs.add(key);
    return inputsOf(criterion, among);
  }

  sources(goal: Goal): Matcher {
    const { paths, store } = this.#daemon;
    return sourcesOf(goal, relative(paths.root, store.contextFile ?? paths.folder));
  }

  #looksLikeOutput(path: string): boolean {
    return this.outputs.has(path) || (isUsualOutput(path) && this.#tree.isUntracked(path));
  }

  /** Sources less what checks write: the files whose change is somebody's work. */
  #work(goal: Goal): Matcher {
    const isSource = this.sources(goal);
    return (path) => isSource(path) && (!this.#looksLikeOutput(path) || this.#edits.has(path));
  }

  contentId(goal: Goal, snapshot = this.#tree.latest): string {
    const key = JSON.stringify([goal.outputs, reportGlobs(goal), this.outputs.size, this.#editedOutputs]);
    return treeId(snapshot, this.#work(goal), key);
  }

  lastSourceChange(goal: Goal, criterion: Criterion) {
    return this.#tree.lastChange(this.inputs(criterion, this.#work(goal)));
  }

  /** Proofs that held on `from` hold on `to`, when the two differ only by a round's own outputs and `others`. */
  carryOver(goal: Goal, from: Snapshot, to: Snapshot, others: string[]): void {
    const isSource = this.sources(goal);
    for (const criterion of checksOf(goal)) {
      const proof = this.#proofs.get(goal.id)?.get(criterion.id);
      const isInput = this.inputs(criterion, isSource);
      if (proof?.snapshot && ![...changedPaths(proof.snapshot, from), ...others].some(isInput)) proof.snapshot = to;
    }
  }

  /** Drops the proof of each observed report that has been written since it was read. */
  async checkReports(goal: Goal): Promise<void> {
    for (const criterion of checksOf(goal).filter(({ verify_command }) => !verify_command)) {
      const stamp = stampOf(await findReports(this.#daemon.paths.root, criterion));
      const proofs = this.#proofs.get(goal.id);
      if (proofs?.get(criterion.id)?.stamp !== stamp) proofs?.delete(criterion.id);
    }
  }

  /** A worker's command, or an edit to a file outside the tree, such as an ignored `.env`. */
  #mayHaveChangedUnseen(criterion: Criterion, { shellEpoch, startedAt }: Proof, isSource: Matcher): boolean {
    if (shellEpoch !== this.#daemon.activities.shellEpoch) return true;
    const isUnseen = this.inputs(criterion, (path) => !this.#tree.latest.has(path) || !isSource(path));
    for (const [path, { moment }] of this.#edits) if (moment > startedAt && isUnseen(path)) return true;
    return false;
  }

  /** The evidence as of the latest sweep, for someone who began to ask at the moment `since`. */
  evidence(goal: Goal, since = this.mark()): Evidence {
    const { clock, env } = this.#daemon;
    const isSource = this.sources(goal);
    const isYoung = ({ wall, steady }: RoundEnd) =>
      env.GOALD_NO_REUSE !== '1' &&
      [clock.now() - wall, clock.steady() - steady].every((age) => age >= 0 && age < EVIDENCE_LIFE_MS);
    const current = new Set<string>();
    const fresh = new Set<string>();
    for (const criterion of checksOf(goal)) {
      const proof = this.#proofs.get(goal.id)?.get(criterion.id);
      if (!proof || proof.run !== criterion.result?.run) continue;
      const { snapshot, round } = proof;
      if (snapshot && changedPaths(snapshot, this.#tree.latest).some(this.inputs(criterion, isSource))) continue;
      if (proof.startedAt < since && this.#mayHaveChangedUnseen(criterion, proof, isSource)) continue;
      const isFresh = !round.end || round.end.moment > since;
      if (isFresh) fresh.add(proof.run);
      if (isFresh || (snapshot && round.end && isYoung(round.end))) current.add(proof.run);
    }
    return { current, fresh, content: this.contentId(goal) };
  }
}
