import { randomUUID } from 'node:crypto';
import { checksOf, definitionOf, goalById } from '../../shared/goal/queries.ts';
import { logEvaluation, recordStart, recordVerdicts, type Verdict } from '../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { clip } from '../../shared/text.ts';
import type { Daemon } from '../daemon.ts';
import { git } from '../workspace/git.ts';
import type { Start } from './interference.ts';
import { commandKey, type Finished, type Job, planJobs, runJob } from './job.ts';
import { withoutRun } from './judge.ts';
import type { Proof } from './ledger.ts';
import { Reaper } from './reaper.ts';

/** `ahead`: nobody waits for it, so it gives way to the agent. */
export type Purpose = 'ahead' | 'first' | 'awaited';

/** Quick checks share a sweep, since one after each would cost more than they do. */
const SETTLE_EVERY_MS = 1_000;
const MAX_OUTDATED = 3;

/** Jobs marked `parallel` run beside the first. The rest take turns. */
function stagesOf(jobs: Job[]): Job[][] {
  const isParallel = (job: Job) => job.every(({ parallel, verify_command }) => parallel && verify_command);
  const serial = jobs.filter((job) => !isParallel(job));
  const companion = serial[0]?.[0].verify_command ? serial.splice(0, 1) : [];
  return [[...jobs.filter(isParallel), ...companion], ...serial.map((job) => [job])].filter(({ length }) => length > 0);
}

/** One pass over some of a goal's checks. Its results count only where the tree held still under them. */
export class Round {
  readonly #daemon: Daemon;
  readonly #abort = new AbortController();
  readonly #times: Proof['round'] = {};
  /** Every verdict so far, outdated or not. */
  readonly #verdicts: Verdict[] = [];
  #criteria: Criterion[] = [];
  #start: Start | undefined;
  #commit: Promise<string | undefined> | undefined;
  #hasRecorded = false;
  purpose: Purpose;
  running: string[] = [];
  queued: string[] = [];
  /** Somebody's changes that outdated it, and whether a session was acting then. */
  outdatedBy: string[] = [];
  acted = false;

  constructor(daemon: Daemon, purpose: Purpose) {
    this.#daemon = daemon;
    this.purpose = purpose;
  }

  get isCancelled(): boolean {
    return this.#abort.signal.aborted;
  }

  cancel(): void {
    this.#abort.abort();
  }

  /** Gives up a round whose checks the goal no longer has as they were. The edit brings its own round. */
  cancelIfEdited(goal: Goal): void {
    const isKept = (check: Criterion) =>
      goal.criteria.some(
        (each) => each === check || (each.id === check.id && definitionOf(each) === definitionOf(check)),
      );
    if (!this.#criteria.every(isKept)) this.cancel();
  }

  /** Gives up a round that nobody awaits, if the latest sweep or a worker's command has outdated it. */
  cancelIfOutdated(goal: Goal): void {
    const { checker, activities } = this.#daemon;
    if (this.purpose !== 'ahead' || !this.#start) return;
    const { acted, others } = checker.interference.since(this.#start);
    // With no session acting, the change may be the check's own, and it should be left to finish writing.
    if (acted) this.#noteOutdating(goal, others, acted);
    if (this.outdatedBy.length > 0 || this.#start.shellEpoch !== activities.shellEpoch) this.cancel();
  }

  /** Runs the criteria on the tree of the latest sweep. */
  async run(goal: Goal, criteria: Criterion[]): Promise<void> {
    const { checker, paths, clock, store } = this.#daemon;
    const reaper = new Reaper();
    const stages = stagesOf(planJobs(criteria));
    this.#criteria = criteria;
    this.#start = checker.interference.start();
    this.#commit = git(paths.root, checker.environments.of(goal), ['rev-parse', 'HEAD']);
    let finished: Finished[] = [];
    let settledAt = performance.now();
    let hasFailed = false;
    try {
      for (const [index, stage] of stages.entries()) {
        this.#show(stage, stages.slice(index + 1).flat());
        finished.push(...(await Promise.all(stage.map((job) => this.#runConfirmed(goal, job, reaper)))).flat());
        if (this.isCancelled) return;
        const isFirstFailure: boolean = !hasFailed && finished.some(({ kind }) => kind !== 'met');
        // An observed report is judged against the tree as the commands left it.
        const commandsAreOver = stage[0]?.[0].verify_command && !stages[index + 1]?.[0]?.[0].verify_command;
        const isDue = performance.now() - settledAt > SETTLE_EVERY_MS || index === stages.length - 1;
        if (!isFirstFailure && !commandsAreOver && !isDue) continue;
        hasFailed ||= isFirstFailure;
        await this.#settle(goal, finished, index === stages.length - 1);
        finished = [];
        settledAt = performance.now();
        if (this.purpose === 'ahead' && this.outdatedBy.length > 0) return;
      }
    } finally {
      reaper.close();
      this.#times.end = { moment: checker.ledger.mark(), wall: clock.now(), steady: clock.steady() };
      this.#show([], []);
      if (!goalById(store.state, goal.id)) checker.ledger.forget(goal.id);
    }
  }

  #show(running: Job[], queued: Job[]): void {
    this.running = running.flat().map(({ id }) => id);
    this.queued = queued.flat().map(({ id }) => id);
    this.#daemon.bus.emit('checking');
  }

  /** A failure found while the agent is at work may be a flake or half an edit, so it is run again first. */
  async #runConfirmed(goal: Goal, job: Job, reaper: Reaper): Promise<Finished[]> {
    const run = () =>
      runJob(this.#daemon, goal, job, { reaper, signal: this.#abort.signal, lowPriority: this.purpose === 'ahead' });
    const finished = await run();
    const regressed = finished.some(({ criterion, kind }) => kind === 'unmet' && criterion.status === 'met');
    return regressed && this.purpose === 'ahead' && !this.isCancelled ? run() : finished;
  }

  #noteOutdating(goal: Goal, others: string[], acted: boolean): void {
    const { ledger } = this.#daemon.checker;
    const isSource = ledger.sources(goal);
    const inputs = checksOf(goal).map((criterion) => ledger.inputs(criterion, isSource));
    const relevant = others.filter((path) => inputs.some((isInput) => isInput(path)));
    this.outdatedBy = [...new Set([...this.outdatedBy, ...relevant])];
    this.acted ||= acted && relevant.length > 0;
  }

  /** The third outdated round in a row stops trying, and says which files would not hold still. */
  #givingUp(goal: Goal): Finished[] {
    const { checker, activities } = this.#daemon;
    const counts = this.outdatedBy.length > 0 && (this.purpose === 'awaited' || !this.acted);
    if (checker.countOutdated(goal.id, counts) < MAX_OUTDATED) return [];
    const remedy = this.outdatedBy.some((path) => activities.editorOf(path))
      ? 'If another session edits here, give it its own git worktree'
      : 'If a check writes them, list them under "outputs" in .goald/config.json';
    const reason = `files kept changing while the checks ran: ${clip(this.outdatedBy.join(', '), 120)}. ${remedy}`;
    const isSource = checker.ledger.sources(goal);
    return checksOf(goal)
      .filter((criterion) => this.outdatedBy.some(checker.ledger.inputs(criterion, isSource)))
      .map((criterion) => ({ criterion, log: null, duration_ms: 0, ...withoutRun('unknown', reason) }));
  }

  /** Sweeps, and records the results that the tree held still for. */
  async #settle(goal: Goal, finished: Finished[], isLast: boolean): Promise<void> {
    const { checker, store, clock, self, bus } = this.#daemon;
    const { ledger, interference, tree } = checker;
    const start = this.#start as Start;
    const commit = (await this.#commit)?.trim() ?? null;
    const snapshot = await tree.sweep();
    const { acted, others } = interference.learn(start);
    this.#start = interference.start();
    this.#noteOutdating(goal, others, acted);
    ledger.carryOver(goal, start.snapshot, snapshot, others);
    const isSource = ledger.sources(goal);
    if (!acted && others.some((path) => isSource(path) && !tree.isUntracked(path))) {
      for (const { criterion } of finished) if (criterion.verify_command) checker.rewriters.add(commandKey(criterion));
    }

    const treeId = ledger.contentId(goal, start.snapshot);
    const at = new Date(clock.now()).toISOString();
    const toVerdict = ({ criterion, stamp, ...judgement }: Finished, held: boolean) => {
      const result = { ...judgement, run: randomUUID().slice(0, 13), tree: treeId, commit, at };
      const { shellEpoch, moment: startedAt } = start;
      const proof = {
        run: result.run,
        snapshot: held ? snapshot : undefined,
        shellEpoch,
        startedAt,
        round: this.#times,
        stamp,
      };
      return { id: criterion.id, definition: definitionOf(criterion), result, criterion, proof };
    };
    const all = finished.map((each) => toVerdict(each, true));
    this.#verdicts.push(...all);
    const verdicts = [
      ...all.filter(({ criterion }) => !others.some(ledger.inputs(criterion, isSource))),
      ...(isLast ? this.#givingUp(goal).map((each) => toVerdict(each, false)) : []),
    ];
    this.#hasRecorded ||= verdicts.length > 0;
    const onBaseline = checker.isBaselineTree(goal, start.snapshot);
    if (this.isCancelled) return;
    for (const { criterion, proof } of verdicts) ledger.record(goal, criterion, proof);
    await store.update(self, (change) => {
      const current = goalById(change.state, goal.id);
      if (!current) return;
      recordVerdicts(change, current, verdicts, onBaseline);
      recordStart(change, current, this.#verdicts);
      if (isLast && this.#hasRecorded) logEvaluation(change, current);
    });
    for (const { id, result } of verdicts) bus.emit('check', { goalId: goal.id, criterionId: id, result });
  }
}
