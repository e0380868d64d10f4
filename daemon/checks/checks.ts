import { checksOf, goalById, isLive } from '../../shared/goal/queries.ts';
import { recordStart } from '../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { allChecksMet, type Freshness } from '../../shared/goal/stop-decision.ts';
import { Serial } from '../../shared/serial.ts';
import type { Commit, Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { Environments } from './environments.ts';
import { Recorder } from './recorder.ts';
import { ResultCache } from './result-cache.ts';
import { type Purpose, Round } from './round.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
}

export interface RunRequest {
  purpose: Purpose;
  /** The sequence number at which the caller began to ask. */
  since: number;
  /** Results from before then will not do. */
  fresh?: boolean;
  /** Whether a round that runs ahead may include commands that rewrite sources. Other rounds always do. */
  mayRewrite?(): boolean;
}

export interface RunSummary {
  /** False if the run was given up, because the goal changed or a session outdated it. */
  isComplete: boolean;
  /** The inputs that changed under its first round. Undefined if no round was needed. */
  outdatedBy?: string[];
}

/** Enough to join one round and see three outdated, so only a tree that changes between rounds gets here. */
const MAX_ROUNDS = 6;

/** Runs rounds one at a time, lets all who ask share them, and knows which results are current. */
export class Checks {
  readonly #parts: Parts;
  readonly #cache: ResultCache;
  readonly #recorder: Recorder;
  readonly #queue = new Serial();
  /** Each goal's queued or running round. */
  readonly #rounds = new Map<string, { round: Round; done: Promise<void> }>();
  #isClosed = false;
  readonly environments: Environments;
  /** When the last round ended, by the clock that file times use. Infinity while one runs. */
  busyUntil = 0;

  constructor(parts: Parts) {
    const { runtime, store, workspace } = parts;
    this.#parts = parts;
    this.#cache = new ResultCache(runtime, workspace);
    this.#recorder = new Recorder({ ...parts, cache: this.#cache });
    this.environments = new Environments(runtime, store, (goalId) => this.#cache.forget(goalId));
    runtime.bus.on('commit', (commit) => this.#dropUnwanted(commit));
  }

  /** The criteria that the goal's round runs now and has yet to run. Undefined if it has no round. */
  progress(goalId: string): Pick<Round, 'running' | 'queued'> | undefined {
    return this.#rounds.get(goalId)?.round;
  }

  setStartingTree(goalId: string, snapshot: Snapshot): void {
    this.#recorder.setStartingTree(goalId, snapshot);
  }

  /** Which of the goal's results describe the tree, as of the latest `refresh`. */
  freshness(goal: Goal, since = this.#parts.workspace.actions.nextSequence()): Freshness {
    return this.#cache.freshness(goal, since);
  }

  /** Looks at the files and reports, so that `freshness` is about them as they are now. */
  async refresh(goal: Goal): Promise<void> {
    await this.#parts.workspace.scan();
    await this.#cache.dropRewrittenReports(goal);
    this.#rounds.get(goal.id)?.round.cancelIfOutdated(goal);
  }

  /** Cancels each round that runs ahead and that a session's action has outdated. */
  cancelStaleRuns(): void {
    const { store, runtime } = this.#parts;
    for (const [goalId, { round }] of this.#rounds) {
      const goal = goalById(store.state, goalId);
      if (!goal || round.purpose !== 'ahead') continue;
      round.cancelIfOutdated(goal);
      if (!round.isCancelled) this.refresh(goal).catch((err) => runtime.log.error({ err }, 'scan failed'));
    }
  }

  /** Runs rounds until every check has the result that is asked for. */
  async run(asked: Goal, request: RunRequest): Promise<RunSummary> {
    const { store, workspace } = this.#parts;
    const summary: RunSummary = { isComplete: false };
    if (asked.status === 'paused' && request.purpose !== 'awaited') return summary;
    await this.refresh(asked);
    for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
      const goal = goalById(store.state, asked.id);
      if (!goal || goal.status !== asked.status || !isLive(goal) || this.#isClosed) return summary;
      if (this.#missing(goal, request).length === 0) break;
      const { round, done } = this.#rounds.get(goal.id) ?? this.#enqueue(goal.id, request);
      if (request.purpose === 'awaited') round.purpose = 'awaited';
      await done;
      summary.outdatedBy ??= round.outdatedBy;
      // The session's edit has already scheduled another run, so do not retry here.
      if (request.purpose !== 'awaited' && round.wasOutdatedBySession) return summary;
      if (request.purpose === 'ahead' && round.isCancelled) return summary;
      if (round.isCancelled) await workspace.scan();
    }
    await this.#recordGreenStart(asked.id, request.since);
    return { ...summary, isComplete: true };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const { round } of this.#rounds.values()) round.cancel();
    await this.#queue.idle;
  }

  /** The checks that must run to answer the request. */
  #missing(goal: Goal, { purpose, since, fresh, mayRewrite }: RunRequest): Criterion[] {
    const have = this.freshness(goal, since)[fresh ? 'fresh' : 'current'];
    const runsAll = purpose !== 'ahead' || mayRewrite?.();
    const allowed = checksOf(goal).filter((check) => runsAll || !this.#recorder.rewritesSources(check));
    const missing = allowed.filter(({ result }) => !result || !have.has(result.run));
    // Any command may write an observed report.
    const observesAgain = missing.some(({ verify_command }) => verify_command);
    return allowed.filter((check) => missing.includes(check) || (observesAgain && !check.verify_command));
  }

  #enqueue(goalId: string, request: RunRequest) {
    const { runtime, store, workspace } = this.#parts;
    const round = new Round(runtime, workspace, request.purpose);
    const waitsInQueue = this.#rounds.size > 0;
    const done = this.#queue.run(async () => {
      try {
        if (waitsInQueue) await workspace.scan();
        const goal = goalById(store.state, goalId);
        if (round.purpose === 'ahead' && workspace.actions.isWorkerCommandRunning) round.cancel();
        // Nothing has been approved for a new clone at the same path.
        if (!store.isSameCheckout) round.cancel();
        if (!goal || round.isCancelled) return;
        this.busyUntil = Number.POSITIVE_INFINITY;
        const criteria = this.#missing(goal, { ...request, purpose: round.purpose });
        await this.#recorder.record(goal, round, round.run(goal, criteria, this.environments));
      } finally {
        this.busyUntil = Date.now();
        this.#rounds.delete(goalId);
      }
    });
    this.#rounds.set(goalId, { round, done });
    return { round, done };
  }

  /** An edit can leave only checks that already pass. No round runs then, so the start is recorded here. */
  async #recordGreenStart(goalId: string, since: number): Promise<void> {
    const { store, runtime } = this.#parts;
    const goal = goalById(store.state, goalId);
    if (goal?.start !== 'unknown' || !allChecksMet(goal, this.freshness(goal, since))) return;
    await store.update(runtime.self, (change) => {
      const current = goalById(change.state, goalId);
      if (current) recordStart(change, current, []);
    });
  }

  /** A goal that was paused, ended or removed runs nothing more. Nor does a check that was edited away. */
  #dropUnwanted({ before, state }: Commit): void {
    for (const { id, status } of before.goals) {
      const goal = goalById(state, id);
      const round = this.#rounds.get(id)?.round;
      if (goal) round?.cancelIfEdited(goal);
      if (goal?.status === status || goal?.status === 'active' || goal?.status === 'blocked') continue;
      round?.cancel();
      this.#cache.forget(id);
      if (isLive(goal)) continue;
      this.environments.forget(id);
      this.#recorder.forget(id);
    }
  }
}
