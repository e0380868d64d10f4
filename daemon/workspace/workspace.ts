import { join, relative } from 'node:path';
import type { Matcher } from '../../shared/glob.ts';
import { goalById, isLive } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { installsPackages } from '../../shared/shell/mentions.ts';
import type { CheckPlace } from '../../shared/tree/check-folders.ts';
import { inputsOf, reportGlobs, sourcesOf, treeId } from '../../shared/tree/sources.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { Actions, type Moment } from './actions.ts';
import { PackageEdits } from './package-edits.ts';
import { type Head, Repository } from './repository.ts';
import { changedPaths, type ScannedFiles, type Snapshot, Tree } from './tree.ts';
import { WriteLog } from './write-log.ts';

/** The tree and the sessions' actions as they stood when some checks began. */
export interface Checkpoint extends Moment {
  snapshot: Snapshot;
  scan: number;
  wasAnyoneWriting: boolean;
}

/** What changed since a checkpoint. */
export interface TreeChanges {
  /** Whether any session used a tool that may write. */
  sessionActed: boolean;
  /** Files that the checks themselves wrote. */
  outputs: string[];
  /** Every other file that changed. */
  edited: string[];
}

const ANY_PATH: Matcher = () => true;

/** The project's files, and who changed what and when. Its answers are as of the latest `scan`. */
export class Workspace {
  readonly #runtime: Runtime;
  readonly #contextFile: () => string | undefined;
  readonly #repository: Repository;
  readonly #tree: Tree;
  /** By goal id. */
  readonly #coveredChecks = new Map<string, CheckPlace[]>();
  /** Untracked files that checks have been seen to write. */
  readonly #outputs = new Set<string>();
  /** Files that changed once during a run while no session acted. Each is an output, or a person edited it. */
  readonly #possibleOutputs = new Set<string>();
  /** The criteria's `inputs` that have been seen to match a file. */
  readonly #matchingInputs = new Set<string>();
  #editedOutputCount = 0;
  readonly #writeLog: WriteLog;
  readonly actions: Actions;
  readonly packageEdits: PackageEdits;

  constructor(runtime: Runtime, contextFile: () => string | undefined) {
    const { paths, env } = runtime;
    this.#runtime = runtime;
    this.#contextFile = contextFile;
    const gitEnv = () => ({ ...env, PATH: `${env.PATH}:/usr/bin:/usr/local/bin` });
    this.#repository = new Repository(paths.root, gitEnv);
    this.#tree = new Tree(paths.root, gitEnv, this.#repository);
    this.#writeLog = new WriteLog(runtime);
    this.actions = new Actions((line, from) => {
      if (this.#hasLiveGoal) this.#writeLog.add({ from, to: Date.now(), installs: installsPackages(line) });
    });
    this.packageEdits = new PackageEdits(runtime, this.#writeLog, (path) => this.isTracked(path));
    runtime.bus.on('commit', ({ before, state }) => {
      for (const goal of before.goals) if (!isLive(goalById(state, goal.id))) this.#coveredChecks.delete(goal.id);
      for (const goal of state.goals) if (isLive(goal) && !this.#coveredChecks.has(goal.id)) this.cover(goal);
    });
  }

  get #hasLiveGoal(): boolean {
    return this.#coveredChecks.size > 0;
  }

  /** Makes the folders of the goal's checks part of the tree, even ignored ones. */
  cover({ id, criteria }: Goal): void {
    this.#coveredChecks.set(
      id,
      criteria.map(({ cwd, verify_command }) => ({ cwd, verify_command })),
    );
    this.#tree.coverChecks([...this.#coveredChecks.values()].flat());
  }

  /** Looks at every file, and gives the tree as it is after this call. */
  scan(): Promise<Snapshot> {
    return this.#tree.scan();
  }

  get snapshot(): Snapshot {
    return this.#tree.latest;
  }

  get head(): Head {
    return this.#repository.head;
  }

  scannedFiles(snapshot: Snapshot): ScannedFiles {
    return this.#tree.scannedFiles(snapshot);
  }

  isTracked(path: string): boolean {
    return this.#tree.isTracked(path);
  }

  /** Whether a file that the snapshot lacks is still on the disk, and no session has edited it. */
  isMerelyIgnored(path: string, snapshot: Snapshot): boolean {
    if (snapshot.has(path) || this.actions.edits.has(path)) return false;
    return statOf(`${this.#runtime.paths.root}/${path}`)?.isDirectory() === false;
  }

  /** `path` is from the root, and may lead out of the project. */
  recordEdit(path: string, session: string, byWorker: boolean): void {
    if (!this.actions.edits.has(path) && this.#looksLikeOutput(path)) this.#editedOutputCount += 1;
    this.actions.recordEdit(path, session, byWorker);
    if (this.#hasLiveGoal && !this.isTracked(path)) this.#writeLog.add({ path, at: Date.now() });
  }

  /**
   * What sessions wrote that is ignored or outside the project, less the `.env` files that are meant to be.
   * `isIntact` says that no tool has written the file since.
   */
  unlistedFiles(snapshot: Snapshot): { path: string; isIntact: boolean }[] {
    const edited = [...this.actions.edits].map(([path, { at }]) => [path, at] as const);
    const files = [...new Map([...this.#writeLog.files, ...edited])].flatMap(([path, at]) => {
      if (snapshot.has(path) || /(^|\/)\.env/.test(path)) return [];
      const stats = statOf(join(this.#runtime.paths.root, path));
      return stats?.isFile() ? { path, isIntact: Math.floor(stats.mtimeMs) <= at } : [];
    });
    return files.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Whether the file's write at that time was made by a session's edit tool. */
  wasWrittenByEdit(path: string, modifiedAt: number): boolean {
    return Math.floor(modifiedAt) <= (this.actions.edits.get(path)?.at ?? 0);
  }

  /** Whether a session's edit tool wrote the file last. */
  isEdited(path: string): boolean {
    return this.wasWrittenByEdit(path, statOf(`${this.#runtime.paths.root}/${path}`)?.mtimeMs ?? Infinity);
  }

  /** The files that make up the goal's tree. */
  sources(goal: Goal): Matcher {
    const { paths } = this.#runtime;
    return sourcesOf(goal, relative(paths.root, this.#contextFile() ?? paths.folder));
  }

  /** The criterion's inputs among some files. Inputs that match no file narrow nothing, or no edit would count. */
  inputs(criterion: Criterion, among: Matcher): Matcher {
    const key = [criterion.cwd, ...criterion.inputs].join('\0');
    if (criterion.inputs.length === 0 || this.#matchingInputs.has(key)) return inputsOf(criterion, among);
    if (![...this.snapshot.keys()].some(inputsOf(criterion, ANY_PATH))) return among;
    this.#matchingInputs.add(key);
    return inputsOf(criterion, among);
  }

  /** Names the content of the goal's tree, less what the checks write. */
  contentId(goal: Goal, snapshot = this.snapshot): string {
    const key = JSON.stringify([goal.outputs, reportGlobs(goal), this.#outputs.size, this.#editedOutputCount]);
    return treeId(snapshot, this.work(goal), key);
  }

  lastSourceChange(goal: Goal, criterion: Criterion): { path: string; at: number } {
    return this.#tree.lastChange(this.inputs(criterion, this.work(goal)));
  }

  checkpoint(): Checkpoint {
    const { latest: snapshot, scanCount: scan } = this.#tree;
    return { ...this.actions.nextMoment(), snapshot, scan, wasAnyoneWriting: this.actions.isAnyoneWriting };
  }

  /**
   * Whether checks may begin without another scan, as if they had begun at the checkpoint. A file that was edited
   * in place since is then found by the scan after them, and outdates their results.
   */
  async isStillAt({ scan, writeCount, wasAnyoneWriting }: Checkpoint): Promise<boolean> {
    if (wasAnyoneWriting || !(await this.#tree.hasSamePaths())) return false;
    return this.#tree.scanCount === scan && this.actions.counts.writeCount === writeCount;
  }

  changesSince(checkpoint: Checkpoint): TreeChanges {
    const sessionActed = checkpoint.wasAnyoneWriting || this.actions.counts.writeCount !== checkpoint.writeCount;
    // A session may have changed a file and changed it back, and so may a checkout and its return.
    const touched = sessionActed
      ? this.#tree.touchedSince(checkpoint.scan)
      : this.#tree.checkedOutSince(checkpoint.scan);
    const paths = [...new Set([...changedPaths(checkpoint.snapshot, this.snapshot), ...touched])];
    const isOutput = (path: string) => {
      if (this.isTracked(path) || this.actions.editorOf(path)) return false;
      if (this.#outputs.has(path)) return true;
      return !sessionActed && (!checkpoint.snapshot.has(path) || this.#possibleOutputs.has(path));
    };
    return { sessionActed, outputs: paths.filter(isOutput), edited: paths.filter((path) => !isOutput(path)) };
  }

  /** Remembers what some checks wrote, once they have ended. */
  learnOutputs({ sessionActed, outputs, edited }: TreeChanges): void {
    for (const path of outputs) this.#outputs.add(path);
    if (!sessionActed) for (const path of edited) this.#possibleOutputs.add(path);
  }

  #looksLikeOutput(path: string): boolean {
    return this.#outputs.has(path) || this.#tree.isUsualOutput(path);
  }

  /** Sources less what checks write: the files whose change is somebody's work. */
  work(goal: Goal): Matcher {
    const isSource = this.sources(goal);
    const isOutput = (path: string) => this.#looksLikeOutput(path) || goal.written_by_checks.includes(path);
    return (path) => isSource(path) && (!isOutput(path) || this.actions.edits.has(path));
  }
}
