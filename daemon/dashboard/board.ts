import { isListening } from '../../shared/election.ts';
import { badInput } from '../../shared/errors.ts';
import { goalById } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import { seenMark } from '../../shared/goal/seen.ts';
import { emptyState, readApproved } from '../../shared/project/approved.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { migrateState } from '../../shared/project/migrations.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import { readRuns } from '../../shared/runs/files.ts';
import { latestLogLines } from '../../shared/runs/log-lines.ts';
import { findQueue } from '../../shared/runs/moved.ts';
import type { QueuePaths } from '../../shared/runs/paths.ts';
import type { Run } from '../../shared/runs/run.ts';
import { summaryOf, withoutRunner } from '../../shared/runs/summary.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { type Activity, type RunRow, takesAnswer } from './api.ts';

const ACTIVITY_SHOWN = 8;
const ACTIVITY_BYTES = 400;
const STATES_KEPT = 100;

/** The repository's runs, read from their files. It starts no runner and no daemon. */
export class Board {
  readonly #runtime: Runtime;
  /** By the root that the run works in. */
  readonly #states = new Map<string, { version: string; state: State }>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get queue(): QueuePaths | undefined {
    return findQueue(this.#runtime.paths.root, this.#runtime.env);
  }

  get runs(): Run[] {
    return this.#read().runs;
  }

  run(id: string): Run {
    const run = this.runs.find((each) => each.id === id);
    if (run) return run;
    throw badInput('This repository has no such run. Pick one under Runs.');
  }

  /** As the run's daemon last stored it. */
  stateOf({ root }: Run): State {
    const paths = projectPaths(root, this.#runtime.env);
    const version = fileVersionOf(paths.approved);
    let known = this.#states.get(root);
    if (known?.version !== version) {
      known = { version, state: migrateState(readApproved(paths)?.state ?? emptyState()) };
      if (this.#states.size >= STATES_KEPT) this.#states.clear();
      this.#states.set(root, known);
    }
    return known.state;
  }

  /** Newest first. */
  async activityOf({ id }: Run): Promise<Activity[]> {
    const { queue } = this;
    const lines = queue ? await latestLogLines(queue, id) : [];
    return lines
      .flatMap(({ at, kind, text }) => (kind === 'state' ? [] : { at, kind, text: clip(text, ACTIVITY_BYTES) }))
      .slice(-ACTIVITY_SHOWN)
      .reverse();
  }

  async look(): Promise<{ rows: RunRow[]; problems: string[] }> {
    const { queue } = this;
    // Asked first, so that a runner which parks its last run and leaves is not taken for one that was ended.
    const hadRunner = !!queue && (await isListening(queue.runner.socket));
    const { runs, problems } = this.#read();
    const hasRunner = hadRunner || (!!queue && runs.length > 0 && (await isListening(queue.runner.socket)));
    return { rows: await Promise.all(runs.map((run) => this.#rowOf(hasRunner ? run : withoutRunner(run)))), problems };
  }

  #read(): ReturnType<typeof readRuns> {
    const { queue } = this;
    return queue ? readRuns(queue) : { runs: [], problems: [] };
  }

  /** One run whose state cannot be read must not take the board with it. Its own page says why. */
  #goalOf(run: Run) {
    try {
      return run.goal_id && !run.merged_at && !run.removed_at ? goalById(this.stateOf(run), run.goal_id) : undefined;
    } catch {
      return undefined;
    }
  }

  async #rowOf(run: Run): Promise<RunRow> {
    const goal = this.#goalOf(run);
    const criteria = goal?.criteria ?? [];
    const activity = run.state === 'working' ? await this.activityOf(run) : [];
    return {
      ...summaryOf(run),
      needs: run.needs,
      checks: { met: criteria.filter(({ status }) => status === 'met').length, all: criteria.length },
      activity: activity[0] ?? null,
      question: goal && run.needs === 'answer' && takesAnswer(goal) ? { goal: goal.id, seen: seenMark(goal) } : null,
      version: this.#states.get(run.root)?.version ?? '',
    };
  }
}
