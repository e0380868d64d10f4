import { anyMidTurn, checksOf, goalById, isLive } from '../../shared/goal/queries.ts';
import { recordStart } from '../../shared/goal/results.ts';
import { recordInspection } from '../../shared/goal/review.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { allChecksMet } from '../../shared/goal/stop-decision.ts';
import { settleUnasked } from '../../shared/goal/stop-transition.ts';
import type { Commit, Daemon } from '../daemon.ts';
import { inspect } from '../goals/baseline.ts';
import { noticeBranchSwitch } from '../sessions/branch.ts';
import { type Snapshot, Tree } from '../workspace/tree.ts';
import { Environments } from './environments.ts';
import { Interference } from './interference.ts';
import { commandKey } from './job.ts';
import { Ledger } from './ledger.ts';
import { type Purpose, Round } from './round.ts';

export interface Demand {
  purpose: Purpose;
  /** The moment, on the ledger, at which the caller began to ask. */
  since: number;
  /** Results from before that moment will not do. */
  fresh?: boolean;
}

/** Enough to join one round and see three outdated, so only a tree that changes between rounds gets here. */
const MAX_ROUNDS = 6;

/** Runs rounds one at a time, and lets all who ask share them. */
export class Checker {
  readonly #daemon: Daemon;
  readonly #rounds = new Map<string, { round: Round; done: Promise<void> }>();
  readonly #outdated = new Map<string, number>();
  readonly #baselines = new Map<string, Snapshot>();
  readonly #evaluations = new Set<{ goalId: string }>();
  #lane: Promise<unknown> = Promise.resolve();
  #closed = false;
  readonly tree: Tree;
  readonly ledger: Ledger;
  readonly interference: Interference;
  readonly environments: Environments;
  /** Commands that were seen to rewrite sources. */
  readonly rewriters = new Set<string>();
  /** When the last round ended, by the clock that file times use. Infinity while one runs. */
  busyUntil = 0;

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    this.environments = new Environments(daemon);
    this.tree = new Tree(daemon.paths.root, () => ({
      ...daemon.env,
      PATH: `${daemon.env.PATH}:/usr/bin:/usr/local/bin`,
    }));
    this.ledger = new Ledger(daemon, this.tree);
    this.interference = new Interference(daemon, this.tree, this.ledger);
    daemon.bus.on('commit', (commit) => this.#release(commit));
  }

  roundOf(goalId: string): Round | undefined {
    return this.#rounds.get(goalId)?.round;
  }

  setBaselineTree(goal: Goal, snapshot: Snapshot): void {
    this.#baselines.set(goal.id, snapshot);
  }

  isBaselineTree(goal: Goal, snapshot: Snapshot): boolean {
    const baseline = this.#baselines.get(goal.id);
    return !!baseline && this.ledger.contentId(goal, baseline) === this.ledger.contentId(goal, snapshot);
  }

  /** Adds to, or ends, the run of outdated rounds, and gives its length. */
  countOutdated(goalId: string, isOutdated: boolean): number {
    const count = isOutdated ? (this.#outdated.get(goalId) ?? 0) + 1 : 0;
    this.#outdated.set(goalId, count);
    return count;
  }

  /** Brings the ledger up to date with the disk. */
  async look(goal: Goal): Promise<void> {
    await this.tree.sweep();
    await this.ledger.checkReports(goal);
    this.roundOf(goal.id)?.cancelIfOutdated(goal);
  }

  /** Runs rounds until every check has the result that is asked for. Call `look` first. */
  async evaluate(goalId: string, demand: Demand): Promise<void> {
    const evaluation = { goalId };
    this.#evaluations.add(evaluation);
    try {
      await this.#evaluate(goalId, demand);
    } finally {
      this.#evaluations.delete(evaluation);
      this.#daemon.bus.emit('checking');
    }
  }

  isEvaluating(goalId: string): boolean {
    return [...this.#evaluations].some((evaluation) => evaluation.goalId === goalId);
  }

  async #evaluate(goalId: string, demand: Demand): Promise<void> {
    const { store } = this.#daemon;
    const status = goalById(store.state, goalId)?.status;
    if (status === 'paused' && demand.purpose !== 'awaited') return;
    for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
      const goal = goalById(store.state, goalId);
      if (!goal || goal.status !== status || !isLive(goal) || this.#closed) return;
      const joined = this.#rounds.get(goalId);
      if (this.#wanted(goal, demand).length === 0) break;
      if (joined && demand.purpose === 'awaited') joined.round.purpose = 'awaited';
      const { round, done } = joined ?? this.#enqueue(goalId, demand);
      await done;
      // Whatever a session did will bring its own run.
      if (demand.purpose !== 'awaited' && round.acted) return;
      if (demand.purpose === 'ahead' && round.isCancelled) return;
      if (round.isCancelled) await this.tree.sweep();
    }
    await this.#conclude(goalId, demand.since);
  }

  /** Runs every check now. */
  async evaluateAfresh(goal: Goal, since = this.ledger.mark()): Promise<void> {
    await this.look(goal);
    await this.evaluate(goal.id, { purpose: 'awaited', since, fresh: true });
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { round } of this.#rounds.values()) round.cancel();
    await this.#lane;
  }

  #wanted(goal: Goal, { purpose, since, fresh }: Demand): Criterion[] {
    const evidence = this.ledger.evidence(goal, since);
    const have = fresh ? evidence.fresh : evidence.current;
    // A person's edit looks like a rewrite too. With nobody at work, a snooze or an artifact has no other way to count.
    const runsAll = purpose !== 'ahead' || (fresh && !anyMidTurn(this.#daemon.store.state, goal));
    const allowed = checksOf(goal).filter((check) => runsAll || !this.rewriters.has(commandKey(check)));
    const missing = allowed.filter(({ result }) => !result || !have.has(result.run));
    // Any command may write an observed report.
    const observesAgain = missing.some(({ verify_command }) => verify_command);
    return allowed.filter((check) => missing.includes(check) || (observesAgain && !check.verify_command));
  }

  #enqueue(goalId: string, demand: Demand) {
    const round = new Round(this.#daemon, demand.purpose);
    const waitsForLane = this.#rounds.size > 0;
    const run = async () => {
      const { store, activities } = this.#daemon;
      try {
        if (waitsForLane) await this.tree.sweep();
        const goal = goalById(store.state, goalId);
        if (round.purpose === 'ahead' && activities.isWorkerInShell) round.cancel();
        // A new clone at the same path has approved nothing.
        if (!store.isSameCheckout) round.cancel();
        if (!goal || round.isCancelled) return;
        this.busyUntil = Number.POSITIVE_INFINITY;
        await round.run(goal, this.#wanted(goal, { ...demand, purpose: round.purpose }));
      } finally {
        this.busyUntil = Date.now();
        this.#rounds.delete(goalId);
      }
    };
    const entry = { round, done: this.#lane.then(run) };
    this.#lane = entry.done.catch(() => {});
    this.#rounds.set(goalId, entry);
    return entry;
  }

  /** With every check met, the goal may end here, without a Stop. */
  async #conclude(goalId: string, since: number): Promise<void> {
    const { store, self } = this.#daemon;
    const goal = goalById(store.state, goalId);
    if (!goal || !allChecksMet(goal, this.ledger.evidence(goal, since))) return;
    const inspected = this.tree.latest;
    await noticeBranchSwitch(this.#daemon);
    const inspection = await this.#daemon.authoring(() => inspect(this.#daemon, goal));
    await store.update(self, (change) => {
      const current = goalById(change.state, goalId);
      if (!current || !isLive(current) || this.tree.latest !== inspected) return;
      recordStart(change, current, []);
      recordInspection(current, inspection);
      const evidence = this.ledger.evidence(current, since);
      if (allChecksMet(current, evidence)) settleUnasked(change, current, evidence);
    });
  }

  /** A goal that was paused, ended or removed runs nothing more. Nor does a check that was edited away. */
  #release({ before, state }: Commit): void {
    for (const { id, status } of before.goals) {
      const goal = goalById(state, id);
      if (goal) this.roundOf(id)?.cancelIfEdited(goal);
      if (goal?.status === status || goal?.status === 'active' || goal?.status === 'blocked') continue;
      this.roundOf(id)?.cancel();
      this.ledger.forget(id);
      if (isLive(goal)) continue;
      this.environments.forget(id);
      this.#baselines.delete(id);
      this.#outdated.delete(id);
    }
  }
}
