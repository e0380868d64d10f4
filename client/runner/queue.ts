import { EventEmitter } from 'node:events';
import { GoalError, messageOf } from '../../shared/errors.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { readApproved } from '../../shared/project/approved.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { type Env, projectPaths } from '../../shared/project/paths.ts';
import { readRuns, writeRun } from '../../shared/runs/files.ts';
import type { QueuePaths } from '../../shared/runs/paths.ts';
import type { Run } from '../../shared/runs/run.ts';
import { Secrets } from '../../shared/secrets/secrets.ts';
import { RunLog } from './log.ts';

/** The runner's runs, on disk and in memory, with the environments that are only in memory. */
export class Queue extends EventEmitter<{ change: []; environment: [] }> {
  readonly paths: QueuePaths;
  readonly runs: Run[];
  /** The files that could not be read. */
  readonly problems: string[];
  readonly secrets: Secrets;
  readonly log: RunLog;
  /** The runner's own, which holds no credentials. */
  readonly #env: Env;
  /** By run id. */
  readonly environments = new Map<string, Env>();
  readonly #goals = new Map<string, { version: string; goal: Goal | undefined }>();

  constructor(paths: QueuePaths, env: Env) {
    super();
    this.setMaxListeners(0);
    this.paths = paths;
    this.#env = env;
    ({ runs: this.runs, problems: this.problems } = readRuns(paths));
    this.secrets = new Secrets(paths.repository, env);
    this.log = new RunLog(paths, this.secrets, () => this.emit('change'));
  }

  add(run: Run): void {
    this.#write(run);
    this.runs.push(run);
    this.log.add(run.id, 'state', `queued: ${run.statement}`);
  }

  /** Throws if the change cannot be stored, and then nothing has changed. */
  update(run: Run, changes: Partial<Run>): void {
    this.#write({ ...run, ...changes });
    this.#apply(run, changes);
  }

  /** For what has happened already, and is true whether or not the disk takes it. */
  record(run: Run, changes: Partial<Run>): void {
    try {
      this.update(run, changes);
    } catch {
      this.#apply(run, changes);
    }
  }

  supply(ids: string[], env: Env): void {
    if (ids.length === 0) return;
    this.secrets.learn(env);
    for (const id of ids) this.environments.set(id, env);
    this.emit('environment');
    this.emit('change');
  }

  envOf({ id }: Run): Env {
    return this.environments.get(id) ?? this.#env;
  }

  /** The project's goal where the run works, whichever that is. It needs no daemon. */
  goalAt({ id, root }: Run): Goal | undefined {
    const paths = projectPaths(root, this.#env);
    const version = fileVersionOf(paths.approved);
    let known = this.#goals.get(id);
    if (known?.version !== version) {
      try {
        known = { version, goal: readApproved(paths)?.state.goals.find(({ session }) => !session) };
        this.#goals.set(id, known);
      } catch {
        // The daemon sets a damaged file aside, and says so. Until then the last goal that was read stands.
      }
    }
    return known?.goal;
  }

  goalOf(run: Run): Goal | undefined {
    const goal = run.goal_id ? this.goalAt(run) : undefined;
    return goal?.id === run.goal_id ? goal : undefined;
  }

  #apply(run: Run, changes: Partial<Run>): void {
    const { state, reason } = run;
    Object.assign(run, changes);
    if (run.state !== state || run.reason !== reason) this.log.add(run.id, 'state', `${run.state}: ${run.reason}`);
    this.emit('change');
  }

  #write(run: Run): void {
    try {
      writeRun(this.paths, run);
    } catch (error) {
      const cause = `goald cannot write to ${this.paths.runs} (${messageOf(error)})`;
      throw new GoalError('not_saved', `${cause}. Free some space or mend the folder.`);
    }
  }
}
