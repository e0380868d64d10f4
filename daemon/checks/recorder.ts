import { randomUUID } from 'node:crypto';
import { checksOf, commandKey, definitionOf, goalById } from '../../shared/goal/queries.ts';
import { type CriterionResult, logEvaluation, recordResults, recordStart } from '../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { JobResult } from './job.ts';
import { withoutRun } from './judge.ts';
import type { CacheEntry, ResultCache } from './result-cache.ts';
import type { Batch, Round } from './round.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  cache: ResultCache;
}

type Cacheable = CriterionResult & { criterion: Criterion; entry: CacheEntry };

const MAX_OUTDATED_ROUNDS = 3;

/** Puts a round's results into the cache and the store, unless their inputs changed while they ran. */
export class Recorder {
  readonly #parts: Parts;
  /** The tree that each goal's baseline was taken from. */
  readonly #startingTrees = new Map<string, Snapshot>();
  /** How many of each goal's rounds in a row were outdated. */
  readonly #outdatedRounds = new Map<string, number>();
  readonly #rewritingCommands = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  setStartingTree(goalId: string, snapshot: Snapshot): void {
    this.#startingTrees.set(goalId, snapshot);
  }

  forget(goalId: string): void {
    this.#startingTrees.delete(goalId);
    this.#outdatedRounds.delete(goalId);
  }

  /** Whether a tracked source changed during a run of the criterion's command, while no session acted. */
  rewritesSources(criterion: Criterion): boolean {
    return this.#rewritingCommands.has(commandKey(criterion));
  }

  async record(goal: Goal, round: Round, batches: AsyncIterable<Batch>): Promise<void> {
    const { runtime, store, workspace, cache } = this.#parts;
    const timing: CacheEntry['round'] = {};
    const everyResult: CriterionResult[] = [];
    let hasRecorded = false;
    try {
      for await (const batch of batches) {
        cache.carryOver(goal, batch.start.snapshot, batch.snapshot, batch.edited);
        this.#learnRewriting(goal, batch);
        const isSource = workspace.sources(goal);
        const results = batch.results.map((each) => this.#complete(goal, each, batch, timing, batch.snapshot));
        const givenUp = batch.isLast ? this.#giveUpIfAlwaysOutdated(goal, round) : [];
        const valid = [
          ...results.filter(({ criterion }) => !batch.edited.some(workspace.inputs(criterion, isSource))),
          ...givenUp.map((each) => this.#complete(goal, each, batch, timing, undefined)),
        ];
        everyResult.push(...results);
        hasRecorded ||= valid.length > 0;
        if (round.isCancelled) continue;

        const isStartingTree = this.#isStartingTree(goal, batch.start.snapshot);
        for (const { criterion, entry } of valid) cache.add(goal, criterion, entry);
        await store.update(runtime.self, (change) => {
          const current = goalById(change.state, goal.id);
          if (!current) return;
          recordResults(change, current, valid, isStartingTree);
          recordStart(change, current, everyResult);
          if (batch.isLast && hasRecorded) logEvaluation(change, current);
        });
        for (const { id, result } of valid) runtime.bus.emit('check', { goalId: goal.id, criterionId: id, result });
      }
    } finally {
      const { clock } = runtime;
      timing.end = { sequence: workspace.actions.nextSequence(), wall: clock.now(), steady: clock.steady() };
      if (!goalById(store.state, goal.id)) cache.forget(goal.id);
    }
  }

  /** Adds to a job's result which tree it was about, and when. */
  #complete(
    goal: Goal,
    { criterion, result: outcome, reportVersion }: JobResult,
    { start, commit }: Batch,
    round: CacheEntry['round'],
    snapshot: Snapshot | undefined,
  ): Cacheable {
    const { workspace, runtime } = this.#parts;
    const run = randomUUID().slice(0, 13);
    const tree = workspace.contentId(goal, start.snapshot);
    const result = { ...outcome, run, tree, commit, at: new Date(runtime.clock.now()).toISOString() };
    const entry = { run, snapshot, start: { sequence: start.sequence, commandCount: start.commandCount }, round };
    return {
      id: criterion.id,
      definition: definitionOf(criterion),
      result,
      criterion,
      entry: { ...entry, reportVersion },
    };
  }

  #isStartingTree(goal: Goal, snapshot: Snapshot): boolean {
    const { workspace } = this.#parts;
    const starting = this.#startingTrees.get(goal.id);
    return !!starting && workspace.contentId(goal, starting) === workspace.contentId(goal, snapshot);
  }

  #learnRewriting(goal: Goal, { sessionActed, edited, results }: Batch): void {
    const { workspace } = this.#parts;
    const isSource = workspace.sources(goal);
    if (sessionActed || !edited.some((path) => isSource(path) && workspace.isTracked(path))) return;
    for (const { criterion } of results)
      if (criterion.verify_command) this.#rewritingCommands.add(commandKey(criterion));
  }

  /** After the third outdated round in a row, the affected checks get "could not check", naming the files. */
  #giveUpIfAlwaysOutdated(goal: Goal, { outdatedBy, purpose, wasOutdatedBySession }: Round): JobResult[] {
    const { workspace } = this.#parts;
    const counts = outdatedBy.length > 0 && (purpose === 'awaited' || !wasOutdatedBySession);
    const inARow = counts ? (this.#outdatedRounds.get(goal.id) ?? 0) + 1 : 0;
    this.#outdatedRounds.set(goal.id, inARow);
    if (inARow < MAX_OUTDATED_ROUNDS) return [];
    const remedy = outdatedBy.some((path) => workspace.actions.editorOf(path))
      ? 'If another session edits here, give it its own git worktree'
      : 'If a check writes them, list them under "outputs" in .goald/config.json';
    const reason = `files kept changing while the checks ran: ${clip(outdatedBy.join(', '), 120)}. ${remedy}`;
    const isSource = workspace.sources(goal);
    return checksOf(goal)
      .filter((criterion) => outdatedBy.some(workspace.inputs(criterion, isSource)))
      .map((criterion) => ({ criterion, result: { log: null, duration_ms: 0, ...withoutRun('unknown', reason) } }));
  }
}
