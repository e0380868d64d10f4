import { goalById, isLive } from '../../../shared/goal/queries.ts';
import type { Goal, State } from '../../../shared/goal/schema.ts';
import { allChecksMet, type Freshness } from '../../../shared/goal/stop-decision.ts';
import type { Checks } from '../../checks/checks.ts';
import type { Instant } from '../../checks/result-cache.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Stage } from './stage.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  stages: Stage[];
}

interface Running {
  /** The content of the tree that the stage is about. */
  content: string;
  activity: string;
  abort: AbortController;
  ended: Promise<void>;
}

/** Far more than a verification needs. It ends the asking if a stage is cancelled again and again. */
const MAX_STEPS = 20;

/** Asks a goal's stages in turn, one at a time for each goal. All who verify the goal share the stage under way. */
export class StageRunner {
  readonly #parts: Parts;
  readonly #running = new Map<string, Running>();
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.runtime.bus.on('commit', ({ state }) => {
      for (const [goalId, { abort }] of this.#running) {
        const goal = goalById(state, goalId);
        if (!isLive(goal) || goal?.status === 'paused') abort.abort();
      }
    });
  }

  /** The stage that is due next. None is due until every check passes. */
  next(goal: Goal, freshness: Freshness, since: Instant | undefined): Stage | undefined {
    const { workspace, stages } = this.#parts;
    if (!allChecksMet(goal, freshness)) return undefined;
    const subject = { snapshot: workspace.snapshot, content: freshness.content, since };
    const hasFindings = goal.weakening.findings.length > 0;
    return stages.find((stage) => (stage.precedesFindings || !hasFindings) && stage.isDue(goal, subject));
  }

  /** Runs the stages that are due, and says whether the checks still pass. */
  async run(
    goalId: string,
    since: Instant | undefined,
    isWanted: (stage: Stage, state: State) => boolean,
  ): Promise<boolean> {
    const { store, checks } = this.#parts;
    for (let step = 0; step < MAX_STEPS && !this.#isClosed; step++) {
      const goal = goalById(store.state, goalId);
      if (!goal || !isLive(goal)) return false;
      const freshness = checks.freshness(goal, since);
      const stage = this.next(goal, freshness, since);
      if (!stage || !(stage.runsAhead || isWanted(stage, store.state))) return allChecksMet(goal, freshness);
      const subject = { snapshot: this.#parts.workspace.snapshot, content: freshness.content, since };
      if (!this.#running.has(goalId) && stage.mustWait?.(goal, subject)) return true;
      await (this.#running.get(goalId) ?? this.#start(stage, goal, freshness.content, since)).ended;
      // The files may have changed while a long stage ran.
      if (!stage.runsAhead) await checks.refresh(goal);
    }
    return false;
  }

  activity(goalId: string): string | undefined {
    return this.#running.get(goalId)?.activity;
  }

  /** Cancels the stages whose tree has changed. */
  cancelStale(): void {
    const { runtime, store, workspace } = this.#parts;
    if (this.#running.size === 0) return;
    const cancel = () => {
      for (const [goalId, { content, abort }] of this.#running) {
        const goal = goalById(store.state, goalId);
        if (goal && workspace.contentId(goal) !== content) abort.abort();
      }
    };
    workspace.scan().then(cancel, (err) => runtime.log.error({ err }, 'scan failed'));
  }

  async cancel(goalId: string): Promise<void> {
    const running = this.#running.get(goalId);
    running?.abort.abort();
    await running?.ended.catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const running = [...this.#running.values()];
    for (const { abort } of running) abort.abort();
    await Promise.allSettled(running.map(({ ended }) => ended));
  }

  #start(stage: Stage, goal: Goal, content: string, since: Instant | undefined): Running {
    const { runtime, workspace } = this.#parts;
    const abort = new AbortController();
    const ended = stage.run(goal, { snapshot: workspace.snapshot, content, since }, abort.signal).finally(() => {
      this.#running.delete(goal.id);
      runtime.bus.emit('checking');
    });
    const running = { content, activity: stage.activity, abort, ended };
    this.#running.set(goal.id, running);
    if (!stage.runsAhead) runtime.bus.emit('checking');
    return running;
  }
}
