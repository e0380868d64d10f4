import { randomUUID } from 'node:crypto';
import { checksOf, commandKey, definitionOf, goalById } from '../../shared/goal/queries.ts';
import { type CriterionResult, logEvaluation, recordResults } from '../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { variedTests } from '../../shared/goal/test-history.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { lacksDependency, lacksTests } from './dependencies.ts';
import type { JobResult } from './job.ts';
import { withoutRun } from './judge.ts';
import type { CommandProfiles } from './profile/profiles.ts';
import type { CacheEntry, ResultCache } from './result-cache.ts';
import type { Batch, Round } from './round.ts';
import type { StartingTrees } from './starting-trees.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  cache: ResultCache;
  profiles: CommandProfiles;
  startingTrees: StartingTrees;
}

type Cacheable = CriterionResult & { criterion: Criterion; entry: CacheEntry };

const MAX_OUTDATED_ROUNDS = 3;
/** One change during a run may be a person's save. */
const REWRITING_RUNS = 2;
const OUTPUTS_KEPT = 200;

/** Puts a round's results into the cache and the store, unless their inputs changed while they ran. */
export class Recorder {
  readonly #parts: Parts;
  /** How many of each goal's rounds in a row were outdated. Its final rounds are counted apart. */
  readonly #outdatedRounds = new Map<string, number>();
  /** How many runs of each command in a row saw a tracked source change while no session acted. */
  readonly #rewritingRuns = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  forget(goalId: string): void {
    for (const key of [goalId, `${goalId} final`]) this.#outdatedRounds.delete(key);
  }

  rewritesSources(criterion: Criterion): boolean {
    return (this.#rewritingRuns.get(commandKey(criterion)) ?? 0) >= REWRITING_RUNS;
  }

  async record(goal: Goal, round: Round, batches: AsyncIterable<Batch>): Promise<void> {
    const { runtime, store, workspace, cache } = this.#parts;
    const timing: CacheEntry['round'] = {};
    const undisturbed = checksOf(goal).filter((check) => cache.isUndisturbed(goal, check));
    let hasRecorded = false;
    try {
      for await (const batch of batches) {
        cache.carryOver(goal, batch.start.snapshot, batch.snapshot, batch.edited);
        this.#learnRewriting(goal, batch);
        const isSource = workspace.sources(goal);
        const results = batch.results.filter(
          ({ criterion }) => !batch.edited.some(workspace.inputs(criterion, isSource)),
        );
        const givenUp = batch.isLast ? this.#giveUpIfAlwaysOutdated(goal, round) : [];
        const valid = givenUp.map((each) => this.#complete(goal, each, batch, timing, undefined));
        for (const each of results) {
          const flakyTests = this.#flakyTests(each, batch, undisturbed.includes(each.criterion));
          const startingRun = await this.#startingRunOf(goal, each, batch);
          const failsByEditedTests = await this.#failsByEditedTests(goal, each, batch);
          const complete = this.#complete(goal, each, batch, timing, batch.snapshot);
          valid.push({ ...complete, flakyTests, startingRun, failsByEditedTests });
        }
        hasRecorded ||= valid.length > 0;
        if (round.isCancelled) continue;

        for (const { criterion, entry } of valid) cache.add(goal, criterion, entry);
        await store.update(runtime.self, (change) => {
          const current = goalById(change.state, goal.id);
          if (!current) return;
          recordResults(change, current, valid);
          // A later daemon must not take these files for somebody's work.
          if (batch.outputs.length > 0 && valid.some(({ startingRun }) => startingRun)) {
            current.written_by_checks = [...new Set([...current.written_by_checks, ...batch.outputs])].slice(
              0,
              OUTPUTS_KEPT,
            );
          }
          if (batch.isLast && hasRecorded) logEvaluation(change, current);
        });
        for (const { id, result } of valid) runtime.bus.emit('check', { goalId: goal.id, criterionId: id, result });
      }
    } finally {
      timing.end = cache.now();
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
    const { snapshot: _tree, ...moment } = start;
    const entry = { run, snapshot, start: moment, round };
    return {
      id: criterion.id,
      definition: definitionOf(criterion),
      result,
      criterion,
      entry: { ...entry, reportVersion },
    };
  }

  /**
   * Undefined unless the criterion's tests have just been seen to be flaky. `wasUndisturbed`: nothing had changed between
   * its last run and the start of this round.
   */
  #flakyTests(
    { criterion, result, earlier = [] }: JobResult,
    { sessionActed, edited }: Batch,
    wasUndisturbed: boolean,
  ) {
    if (sessionActed || edited.length > 0 || !this.#parts.profiles.runsTests(criterion)) return undefined;
    const last = wasUndisturbed && criterion.result && !criterion.result.missing ? [criterion.result] : [];
    const runs = [...last, ...earlier, result];
    const names = variedTests(runs);
    const hasVaried = runs.some(({ kind }) => kind === 'met') && runs.some(({ kind }) => kind === 'unmet');
    return hasVaried || names.length > 0 ? names : undefined;
  }

  /** Undefined unless the run was on the criterion's starting tree, and could still change how its start is judged. */
  async #startingRunOf(goal: Goal, { criterion, result }: JobResult, { start, snapshot }: Batch) {
    const { runtime, workspace, profiles, startingTrees } = this.#parts;
    const { state, tests } = criterion.start;
    if (state === 'passed' || (state === 'failed' && result.kind !== 'met' && !tests)) return undefined;
    if (!(await startingTrees.isStartingTree(goal, criterion, start.snapshot))) return undefined;
    return {
      runsTests: profiles.runsTests(criterion) || (!!criterion.verify_command && result.figures.tests !== undefined),
      lacksDependency: lacksDependency(result, { root: runtime.paths.root, files: snapshot }),
      lacksTests: lacksTests(criterion, result, snapshot),
      isUndisturbed: startingTrees.writeCountAtStart(goal, criterion) === workspace.actions.counts.writeCount,
    };
  }

  /** For a check that has just stopped passing: an assertion that was written before its code is no regression. */
  async #failsByEditedTests(goal: Goal, { criterion, result }: JobResult, { snapshot }: Batch): Promise<boolean> {
    const { runtime, startingTrees } = this.#parts;
    const failed = result.tests?.failed ?? [];
    if (criterion.status !== 'met' || !(result.figures.failed || failed.length > 0)) return false;
    const edited = (await startingTrees.workSince(goal, goal.starting_tree, snapshot)) ?? [];
    const { failsInEditedTests } = await import('../integrity/failed-test-files.ts');
    const names = failed.map(({ name }) => name);
    return failsInEditedTests(names, edited, { root: runtime.paths.root, files: snapshot });
  }

  #learnRewriting(goal: Goal, { sessionActed, edited, results }: Batch): void {
    const { workspace } = this.#parts;
    if (sessionActed) return;
    const isSource = workspace.sources(goal);
    const hasRewritten = edited.some((path) => isSource(path) && workspace.isTracked(path));
    for (const key of new Set(results.map(({ criterion }) => commandKey(criterion)))) {
      this.#rewritingRuns.set(key, hasRewritten ? (this.#rewritingRuns.get(key) ?? 0) + 1 : 0);
    }
  }

  /** After the third outdated round in a row, the affected checks get "could not check", naming the files. */
  #giveUpIfAlwaysOutdated(goal: Goal, { outdatedBy, purpose, wasOutdatedBySession, isFinal }: Round): JobResult[] {
    const { workspace } = this.#parts;
    const counts = outdatedBy.length > 0 && (purpose === 'awaited' || !wasOutdatedBySession);
    const key = isFinal ? `${goal.id} final` : goal.id;
    const inARow = counts ? (this.#outdatedRounds.get(key) ?? 0) + 1 : 0;
    this.#outdatedRounds.set(key, inARow);
    if (inARow < MAX_OUTDATED_ROUNDS) return [];
    const remedy = outdatedBy.some((path) => workspace.actions.editorOf(path))
      ? 'If another session edits here, give it its own git worktree'
      : 'If a check writes them, list them under "outputs" in .goald/config.json';
    const reason = `files kept changing while the checks ran: ${clip(outdatedBy.join(', '), 120)}. ${remedy}`;
    const isSource = workspace.sources(goal);
    return checksOf(goal)
      .filter((criterion) => criterion.final === isFinal && outdatedBy.some(workspace.inputs(criterion, isSource)))
      .map((criterion) => ({ criterion, result: { log: null, duration_ms: 0, ...withoutRun('unknown', reason) } }));
  }
}
