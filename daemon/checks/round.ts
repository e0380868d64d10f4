import { git } from '../../shared/git.ts';
import { checksOf, definitionOf } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { Reaper } from '../../shared/processes/reaper.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Checkpoint, TreeChanges, Workspace } from '../workspace/workspace.ts';
import { runConfirmed } from './confirmation.ts';
import type { Environments } from './environments.ts';
import { type Job, type JobContext, type JobResult, planJobs, runJob } from './job.ts';
import { LiveOutput } from './live-output.ts';
import type { CommandProfiles } from './profile/profiles.ts';
import type { Purpose, Run } from './queue.ts';
import { CheckServer } from './server.ts';

export interface RoundPlan {
  goal: Goal;
  criteria: Criterion[];
  environments: Environments;
  profiles: CommandProfiles;
  /** Whether nothing has changed since the criterion's last result. */
  isUndisturbed(criterion: Criterion): boolean;
}

/** The results of some of a round's jobs, and what happened to the tree while they ran. */
export interface Batch extends TreeChanges {
  results: JobResult[];
  start: Checkpoint;
  /** The tree after the jobs. */
  snapshot: Snapshot;
  commit: string | null;
  isLast: boolean;
}

/** Quick checks share one scan of the tree, since a scan after each would cost more than they do. */
const BATCH_MS = 1_000;

/** Jobs marked `parallel` run beside the first, unless they need a server. The rest take turns. */
function stagesOf(jobs: Job[]): Job[][] {
  const isParallel = (job: Job) =>
    job.every(({ parallel, verify_command, serve }) => parallel && verify_command && !serve);
  const serial = jobs.filter((job) => !isParallel(job));
  const companion = serial[0]?.[0].verify_command ? serial.splice(0, 1) : [];
  return [[...jobs.filter(isParallel), ...companion], ...serial.map((job) => [job])].filter(({ length }) => length > 0);
}

const runsCommands = (stage: Job[] | undefined) => !!stage?.[0]?.[0].verify_command;

/** One pass over some of a goal's checks. It gives results, and records nothing. */
export class Round implements Run {
  readonly #runtime: Runtime;
  readonly #workspace: Workspace;
  readonly #abort = new AbortController();
  #criteria: Criterion[] = [];
  /** `finishing`: the jobs under way may end, and no more will start. */
  #phase: 'open' | 'finishing' = 'open';
  /** Where the batch under way began. Unset while the round is queued. */
  #start: Checkpoint | undefined;
  #purpose: Purpose;
  /** The output of each run under way, by criterion. */
  readonly #outputs = new Map<string, LiveOutput>();
  /** The output of the next run to start. */
  nextOutput = new LiveOutput();
  unsafeCommand: string | undefined;
  /** Criterion ids, for `status`. */
  running: string[] = [];
  queued: string[] = [];
  /** The inputs that changed while the checks ran. */
  outdatedBy: string[] = [];
  wasOutdatedBySession = false;

  constructor(runtime: Runtime, workspace: Workspace, purpose: Purpose) {
    this.#runtime = runtime;
    this.#workspace = workspace;
    this.#purpose = purpose;
  }

  /** While an agent's shell prints one of its runs, the round is awaited. */
  get purpose(): Purpose {
    const isRead = [...this.#outputs.values()].some(({ readerCount, hasEnded }) => readerCount > 0 && !hasEnded);
    return isRead ? 'awaited' : this.#purpose;
  }

  set purpose(purpose: Purpose) {
    this.#purpose = purpose;
  }

  /** Whether it runs the final checks, and not the ordinary ones. */
  get isFinal(): boolean {
    return this.#criteria.some(({ final }) => final);
  }

  get isCancelled(): boolean {
    return this.#abort.signal.aborted;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Whether it was ended before all its jobs had run. */
  get wasCutShort(): boolean {
    return this.isCancelled || this.#phase === 'finishing';
  }

  cancel(): void {
    this.#abort.abort();
  }

  cancelSafely(): void {
    if (this.unsafeCommand) this.#phase = 'finishing';
    else this.cancel();
  }

  /** Cancels the round if one of its checks was edited or removed. The edit starts a round of its own. */
  cancelIfEdited(goal: Goal): void {
    const isKept = (check: Criterion) =>
      goal.criteria.some(
        (each) => each === check || (each.id === check.id && definitionOf(each) === definitionOf(check)),
      );
    if (!this.#criteria.every(isKept)) this.cancel();
  }

  /** Cancels a round that nobody awaits, if the latest scan or a session's command has outdated it. */
  cancelIfOutdated(goal: Goal): void {
    if (this.purpose !== 'ahead' || !this.#start) return;
    const changes = this.#workspace.changesSince(this.#start);
    // If no session acted, the check itself may have made the change, and should be left to finish writing.
    if (changes.sessionActed) this.#noteChanges(goal, changes);
    const ranCommand = this.#start.commandCount !== this.#workspace.actions.counts.commandCount;
    if (this.outdatedBy.length > 0 || ranCommand) this.cancelSafely();
  }

  /** The output of the check's run under way, if by the latest scan nothing has happened since that run began. */
  currentOutputOf({ id }: Criterion): LiveOutput | undefined {
    const output = this.#outputs.get(id);
    if (!output || output.hasEnded || !this.#start || this.isCancelled) return undefined;
    const { sessionActed, edited } = this.#workspace.changesSince(this.#start);
    return sessionActed || edited.length > 0 ? undefined : output;
  }

  /** Runs the criteria on the tree of the latest scan. */
  async *run(plan: RoundPlan): AsyncGenerator<Batch> {
    const { goal, criteria, environments, profiles } = plan;
    const [runtime, workspace] = [this.#runtime, this.#workspace];
    const reaper = new Reaper();
    const server = new CheckServer();
    const context = { runtime, workspace, goal, environments, profiles, reaper, server, signal: this.#abort.signal };
    const stages = stagesOf(planJobs(criteria));
    const head = git(runtime.paths.root, environments.of(goal), ['rev-parse', 'HEAD']);
    this.#criteria = criteria;
    this.#start = workspace.checkpoint();
    let results: JobResult[] = [];
    let batchStartedAt = performance.now();
    let hasFailed = false;
    try {
      for (const [index, stage] of stages.entries()) {
        this.#show(stage, stages.slice(index + 1).flat());
        this.unsafeCommand =
          stage.flat().find((check) => !profiles.isSafeToInterrupt(goal, check))?.verify_command ?? undefined;
        results.push(...(await Promise.all(stage.map((job) => this.#runConfirmed(job, context, plan)))).flat());
        if (this.isCancelled) return;
        const isLast = index === stages.length - 1 || this.#phase === 'finishing';
        // Before the scan, since a server may write files as it ends.
        await server.stop(isLast ? [] : stages[index + 1]?.flat());
        // A waiting Stop can be answered as soon as one failure is known.
        const isFirstFailure: boolean = !hasFailed && results.some(({ result }) => result.kind !== 'met');
        // An observed report is judged against the tree as the commands left it.
        const isLastCommand = runsCommands(stage) && !runsCommands(stages[index + 1]);
        if (!isLast && !isFirstFailure && !isLastCommand && performance.now() - batchStartedAt <= BATCH_MS) continue;
        hasFailed ||= isFirstFailure;

        const commit = (await head)?.trim() ?? null;
        const snapshot = await workspace.scan();
        const start: Checkpoint = this.#start;
        const changes = workspace.changesSince(start);
        workspace.learnOutputs(changes);
        this.#noteChanges(goal, changes);
        this.#start = workspace.checkpoint();
        yield { ...changes, results, start, snapshot, commit, isLast };
        results = [];
        batchStartedAt = performance.now();
        if (this.wasCutShort || (this.purpose === 'ahead' && this.outdatedBy.length > 0)) return;
      }
    } finally {
      await server.stop();
      reaper.close();
      this.#show([], []);
    }
  }

  #show(running: Job[], queued: Job[]): void {
    this.running = running.flat().map(({ id }) => id);
    this.queued = queued.flat().map(({ id }) => id);
    this.#runtime.bus.emit('checking');
  }

  #runConfirmed(job: Job, context: Omit<JobContext, 'lowPriority'>, plan: RoundPlan): Promise<JobResult[]> {
    const isAhead = () => this.purpose === 'ahead';
    const run = async () => (this.isCancelled ? [] : this.#runOnce(job, { ...context, lowPriority: isAhead() }));
    return runConfirmed(run, {
      excuses: plan.goal,
      isAhead,
      isUndisturbed: plan.isUndisturbed,
      runsTests: (check) => plan.profiles.runsTests(check),
    });
  }

  async #runOnce(job: Job, context: JobContext): Promise<JobResult[]> {
    const live = this.nextOutput;
    this.nextOutput = new LiveOutput();
    for (const { id } of job) this.#outputs.set(id, live);
    const results = await runJob(job, { ...context, live, mayNeedCleanUp: !!this.unsafeCommand });
    // For a job that never got as far as its command.
    live.finish({ kind: 'no_answer', why: results[0]?.result.reason ?? 'it was cancelled' });
    for (const { id } of job) this.#outputs.delete(id);
    return results;
  }

  #noteChanges(goal: Goal, { edited, sessionActed }: TreeChanges): void {
    const isSource = this.#workspace.sources(goal);
    const inputs = checksOf(goal).map((criterion) => this.#workspace.inputs(criterion, isSource));
    const relevant = edited.filter((path) => inputs.some((isInput) => isInput(path)));
    this.outdatedBy = [...new Set([...this.outdatedBy, ...relevant])];
    this.wasOutdatedBySession ||= sessionActed && relevant.length > 0;
  }
}
