import { CHECK_TIMEOUT_MS } from '../../shared/goal/limits.ts';
import { checksOf, commandKey, goalById, isLive } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Freshness } from '../../shared/goal/stop-decision.ts';
import type { Commit, Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { ToolCall } from '../workspace/actions.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { AgentTestRuns } from './agent-runs.ts';
import { CopyRun } from './copy-run.ts';
import { Environments } from './environments.ts';
import type { JobContext, JobResult } from './job.ts';
import { type SharedRun, sharedRunOf } from './live-output.ts';
import { CommandProfiles } from './profile/profiles.ts';
import { type Purpose, RunQueue } from './queue.ts';
import { Recorder } from './recorder.ts';
import { type Instant, ResultCache } from './result-cache.ts';
import { Round } from './round.ts';
import { StartingTrees } from './starting-trees.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  savedTrees: SavedTrees;
}

export interface RunRequest {
  purpose: Purpose;
  /** When the caller began to ask. */
  since: Instant;
  /** Results from before then will not do. */
  fresh?: boolean;
  /** The caller has just called `refresh`. */
  isScanned?: boolean;
  /** While this is true, a round that runs ahead takes only the commands that are safe to interrupt. */
  isAgentAtWork?(): boolean;
  /** It asks for the final checks, and not for the ordinary ones. */
  isFinal?: boolean;
  /** It asks for one run of this check's command, whatever results there are. */
  only?: Criterion;
}

export interface RunSummary {
  /** False if the run was given up, because the goal changed or a session outdated it. */
  isComplete: boolean;
  /** The inputs that changed under its first round. Undefined if no round was needed. */
  outdatedBy?: string[];
}

/** Enough to join one round and see three outdated, so only a tree that changes between rounds gets here. */
const MAX_ROUNDS = 6;

/** How long to wait for an agent's own run of one of these checks. */
const patienceFor = (criteria: Criterion[]) =>
  Math.max(
    0,
    ...criteria.map(({ verify_command, timeout_ms }) => (verify_command ? (timeout_ms ?? CHECK_TIMEOUT_MS) : 0)),
  );

/** Runs rounds, lets all who ask share them, and knows which results are current. */
export class Checks {
  readonly #parts: Parts;
  readonly #cache: ResultCache;
  readonly #recorder: Recorder;
  /** Each goal's queued or running round. */
  readonly #rounds = new Map<string, { round: Round; done: Promise<void> }>();
  readonly #closing = new AbortController();
  readonly agentRuns: AgentTestRuns;
  readonly queue: RunQueue;
  readonly profiles: CommandProfiles;
  readonly environments: Environments;
  readonly startingTrees: StartingTrees;
  /** When the last round ended, by the clock that file times use. Infinity while one runs. */
  busyUntil = 0;

  constructor(parts: Parts) {
    const { runtime, store, workspace } = parts;
    const profiles = new CommandProfiles(runtime.paths.root, workspace);
    this.#parts = parts;
    this.profiles = profiles;
    this.startingTrees = new StartingTrees(parts);
    this.#cache = new ResultCache(runtime, workspace);
    this.#recorder = new Recorder({ ...parts, cache: this.#cache, profiles, startingTrees: this.startingTrees });
    this.agentRuns = new AgentTestRuns({ runtime, store, actions: workspace.actions, profiles });
    this.queue = new RunQueue(runtime, this.agentRuns, () => store.state.goals.some(({ run }) => run));
    this.environments = new Environments(runtime, store, (goalId) => this.#cache.forget(goalId));
    runtime.bus.on('commit', (commit) => this.#dropUnwanted(commit));
  }

  now(): Instant {
    return this.#cache.now();
  }

  /** The criteria that the goal's round runs now and has yet to run. Undefined if it has no round. */
  progress(goalId: string): Pick<Round, 'running' | 'queued'> | undefined {
    return this.#rounds.get(goalId)?.round;
  }

  /** Which of the goal's results describe the tree, as of the latest `refresh`. */
  freshness(goal: Goal, since = this.now()): Freshness {
    return this.#cache.freshness(goal, since);
  }

  /** Looks at the files and reports, so that `freshness` is about them as they are now. */
  async refresh(goal: Goal): Promise<void> {
    await this.#parts.workspace.scan();
    await this.#cache.dropRewritten(goal);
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

  /** Runs rounds until every ordinary check has the result that is asked for. */
  run(goal: Goal, request: RunRequest): Promise<RunSummary> {
    const summary = this.#runRounds(goal, request);
    if (request.purpose === 'first') this.queue.protectFirstRound(summary);
    return summary;
  }

  /** Runs the final checks that have no current result. It makes one round: if that is outdated, all else comes first. */
  async runFinal(goal: Goal, since: Instant, signal: AbortSignal): Promise<void> {
    const underWay = this.#rounds.get(goal.id);
    if (underWay) return underWay.done;
    const request: RunRequest = { purpose: 'awaited', since, isFinal: true };
    const { round, done } = this.#enqueue(goal.id, request, patienceFor(this.#missing(goal, request)));
    const cancel = () => round.cancelSafely();
    signal.addEventListener('abort', cancel);
    await done.finally(() => signal.removeEventListener('abort', cancel));
  }

  /**
   * For an agent that would run the check itself. It joins the run under way if that is current, and otherwise starts
   * one. A run that has ended is never shown again.
   */
  async share(
    goal: Goal,
    check: Criterion,
    call: Pick<ToolCall, 'line' | 'byWorker'>,
    signal: AbortSignal,
  ): Promise<SharedRun> {
    await this.refresh(goal);
    const joined = this.#rounds.get(goal.id)?.round.currentOutputOf(check);
    if (joined) return sharedRunOf(joined);
    // Other runs make way as they do for any test run of an agent's.
    await this.queue.admit({ ...call, kind: 'command' }, signal, () => {});
    await this.refresh(goal);
    for (let other = this.#rounds.get(goal.id); other; other = this.#rounds.get(goal.id)) {
      const output = other.round.currentOutputOf(check);
      if (output) return sharedRunOf(output);
      if (call.byWorker && !signal.aborted) other.round.cancelSafely();
      await other.done.catch(() => {});
      await this.refresh(goal);
    }
    const request: RunRequest = { purpose: 'awaited', since: this.now(), only: check };
    const { round, done } = this.#enqueue(goal.id, request, patienceFor([check]));
    const output = round.nextOutput;
    if (signal.aborted || this.#closing.signal.aborted) round.cancel();
    done
      .catch((err) => this.#parts.runtime.log.error({ err }, 'a shared run failed'))
      .finally(() => output.finish({ kind: 'no_answer', why: 'it was cancelled' }));
    // An agent that ends its command means to end the run, as when the tests hang.
    return sharedRunOf(output, () => round.cancel());
  }

  /** Runs commands in a scratch copy. Gives undefined if that was cancelled, by the signal or for an agent's tests. */
  runInCopy(
    goal: Goal,
    criteria: Criterion[],
    copy: JobContext['copy'],
    signal: AbortSignal,
  ): Promise<JobResult[] | undefined> {
    const { runtime, workspace } = this.#parts;
    const run = new CopyRun(AbortSignal.any([signal, this.#closing.signal]));
    const context = { runtime, workspace, goal, copy, environments: this.environments, profiles: this.profiles };
    const isSafe = (criterion: Criterion) => this.profiles.isSafeToInterrupt(goal, criterion);
    return this.queue.add(run, patienceFor(criteria), () => run.run(criteria, context, isSafe));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const { round } of this.#rounds.values()) round.cancel();
    await this.queue.idle;
  }

  async #runRounds(asked: Goal, request: RunRequest): Promise<RunSummary> {
    const { store, workspace } = this.#parts;
    const summary: RunSummary = { isComplete: false };
    if (asked.status === 'paused' && request.purpose !== 'awaited') return summary;
    if (!request.isScanned) await this.refresh(asked);
    if (request.fresh) this.#cache.dropFinalResults(asked, request.since);
    for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
      const goal = goalById(store.state, asked.id);
      if (!goal || goal.status !== asked.status || !isLive(goal) || this.#closing.signal.aborted) return summary;
      const missing = this.#missing(goal, request);
      if (missing.length === 0) break;
      const { round, done } = this.#rounds.get(goal.id) ?? this.#enqueue(goal.id, request, patienceFor(missing));
      if (request.purpose === 'awaited' || round.purpose === 'ahead') round.purpose = request.purpose;
      await done;
      summary.outdatedBy ??= round.outdatedBy;
      // The session's action has already scheduled another run, so do not retry here.
      const gaveWay = round.wasOutdatedBySession || (round.purpose === 'ahead' && round.wasCutShort);
      if (request.purpose !== 'awaited' && gaveWay) return summary;
      if (round.isCancelled) await workspace.scan();
    }
    return { ...summary, isComplete: true };
  }

  /** The checks that must run to answer the request. */
  #missing(goal: Goal, { purpose, since, fresh, isAgentAtWork, isFinal = false, only }: RunRequest): Criterion[] {
    if (only)
      return checksOf(goal).filter((each) => !each.final && !each.serve && commandKey(each) === commandKey(only));
    const have = this.freshness(goal, since)[fresh ? 'fresh' : 'current'];
    const isCautious = purpose === 'ahead' && isAgentAtWork?.();
    const mayRun = (check: Criterion) => {
      // With nobody at work, a snooze or an artifact has no other way to end the goal.
      if (purpose === 'ahead' && this.#recorder.rewritesSources(check)) return fresh && !isCautious;
      return !isCautious || this.profiles.isSafeToInterrupt(goal, check);
    };
    const allowed = checksOf(goal).filter((check) => check.final === isFinal && mayRun(check));
    const missing = allowed.filter(({ result }) => !result || !have.has(result.run));
    // Any command may write an observed report.
    const observesAgain = missing.some(({ verify_command }) => verify_command);
    return allowed.filter((check) => missing.includes(check) || (observesAgain && !check.verify_command));
  }

  #enqueue(goalId: string, request: RunRequest, patienceMs: number) {
    const { runtime, store, workspace } = this.#parts;
    const round = new Round(runtime, workspace, request.purpose);
    const waitsInQueue = this.#rounds.size > 0;
    const done = this.queue.add(round, patienceMs, async (hasWaited) => {
      try {
        if (waitsInQueue || hasWaited) await workspace.scan();
        const goal = goalById(store.state, goalId);
        if (round.purpose === 'ahead' && workspace.actions.isWorkerCommandRunning) round.cancel();
        // Nothing has been approved for a new clone at the same path.
        if (!store.isSameCheckout) round.cancel();
        if (!goal || round.isCancelled) return;
        this.busyUntil = Number.POSITIVE_INFINITY;
        await this.#runRound(goal, round, this.#missing(goal, { ...request, purpose: round.purpose }));
      } finally {
        this.busyUntil = Date.now();
        this.#rounds.delete(goalId);
      }
    });
    this.#rounds.set(goalId, { round, done });
    return { round, done };
  }

  #runRound(goal: Goal, round: Round, criteria: Criterion[]): Promise<void> {
    const { environments, profiles } = this;
    const undisturbed = criteria.filter((check) => this.#cache.isUndisturbed(goal, check));
    const isUndisturbed = (check: Criterion) => undisturbed.includes(check);
    const batches = round.run({ goal, criteria, environments, profiles, isUndisturbed });
    return this.#recorder.record(goal, round, batches);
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
      this.startingTrees.forget(id);
      this.#recorder.forget(id);
    }
  }
}
