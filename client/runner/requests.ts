import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { refused } from '../../shared/errors.ts';
import type { Env } from '../../shared/project/paths.ts';
import { removeAll } from '../../shared/project/remove-all.ts';
import { findRun, runFolder } from '../../shared/runs/files.ts';
import {
  costOf,
  dollarsLeft,
  isDone,
  isFinished,
  isParked,
  newRun,
  type Run,
  type RunPlan,
} from '../../shared/runs/run.ts';
import { summaryOf } from '../../shared/runs/summary.ts';
import { call } from '../connection/client.ts';
import { stopDaemon } from '../connection/stop-daemon.ts';
import { daemonOf } from './daemons.ts';
import { park } from './next-step.ts';
import { parkRun, STOPPED_BY_USER } from './park.ts';
import type { Queue } from './queue.ts';
import type { Runner } from './runner.ts';
import { REQUEUED } from './steps.ts';
import type { Trash } from './trash.ts';
import { removeWorktree } from './worktree.ts';

/** The limits that a resumed run goes on under, if the user gives new ones. */
export interface Limits {
  deadline?: number;
  max_usd?: number;
}

const FOLLOW_MS = 1_000;

/** What `goalctl` can ask of the runner. */
export const REQUEST_NAMES = [
  'add',
  'supply',
  'notice',
  'follow',
  'stop',
  'resume',
  'sendBack',
  'merged',
  'remove',
] as const;

/** Each request may be sent again, if the runner is killed before it answers. */
export class Requests {
  readonly #queue: Queue;
  readonly #runner: Runner;
  readonly #trash: Trash;
  #version = 0;

  constructor(queue: Queue, runner: Runner, trash: Trash) {
    this.#queue = queue;
    this.#runner = runner;
    this.#trash = trash;
    queue.on('change', () => this.#version++);
  }

  add({ plans, env }: { plans: RunPlan[]; env: Env }): void {
    const queue = this.#queue;
    const known = (plan: RunPlan) => queue.runs.find(({ id }) => id === plan.id);
    const taken = plans.find((plan) => known(plan) && known(plan)?.batch !== plan.batch);
    if (taken)
      throw refused(`Another \`goalctl run\` has just queued ${taken.id}. See \`goalctl runs\`, and try again.`);
    for (const plan of plans.filter((each) => !known(each))) queue.add(newRun(plan));
    queue.supply(
      plans.map(({ id }) => id),
      env,
    );
  }

  /** Gives an environment to those of the runs that have none, and to the runs that wait for them. */
  supply({ ids, env }: { ids: string[]; env: Env }): void {
    const queue = this.#queue;
    const waiting = queue.runs.filter(({ after, goal_id }) => !goal_id && after.some((id) => ids.includes(id)));
    queue.supply(
      ids.filter((id) => !queue.environments.has(id)),
      env,
    );
    if (waiting.length > 0) this.supply({ ids: waiting.map(({ id }) => id), env });
  }

  /** The user has changed a parked run's goal. Resolves once the run's state says so. */
  async notice({ id, env }: { id: string; env?: Env }): Promise<void> {
    const run = findRun(this.#queue.runs, id);
    if (env) this.supply({ ids: [id], env });
    this.#runner.advance();
    const { state } = run;
    while (isParked(run) && run.state === state && this.#runner.canGoOn(run)) await once(this.#queue, 'change');
  }

  /** The runs, once something has changed since `after`, or a second has passed. */
  async follow({ after, ids }: { after: number; ids?: string[] }) {
    const queue = this.#queue;
    if (after === this.#version)
      await once(queue, 'change', { signal: AbortSignal.timeout(FOLLOW_MS) }).catch(() => {});
    const wanted = queue.runs.filter(({ id }) => ids?.includes(id) ?? true);
    const runs = wanted.map((run) => {
      const criteria = isParked(run) ? [] : (queue.goalOf(run)?.criteria ?? []);
      return {
        ...summaryOf(run),
        can_go_on: this.#runner.canGoOn(run),
        checks: isParked(run)
          ? null
          : { met: criteria.filter(({ status }) => status === 'met').length, all: criteria.length },
        activity: run.state === 'working' ? (queue.log.activities.get(run.id) ?? null) : null,
      };
    });
    return { version: this.#version, runs, problems: queue.problems };
  }

  /** Resolves once nothing of the runs is left running, and their work is committed. */
  async stop({ ids, reason = STOPPED_BY_USER }: { ids: string[]; reason?: string }): Promise<void> {
    const queue = this.#queue;
    const runs = ids.map((id) => findRun(queue.runs, id)).filter((run) => !isDone(run) && !run.removed_at);
    for (const run of runs.filter((each) => !isParked(each))) {
      queue.record(run, { stop_reason: reason });
      this.#runner.interrupt(run);
    }
    while (runs.some((run) => !isParked(run))) await once(queue, 'change');
  }

  async resume({ ids, env, limits }: { ids: string[]; env: Env; limits: Limits }): Promise<void> {
    const queue = this.#queue;
    const runs = ids.map((id) => findRun(queue.runs, id));
    const renewals = runs.map((run) => this.#renewal(run, limits));
    const budgetId = randomUUID();
    queue.supply(ids, env);
    this.supply({ ids, env });
    for (const [index, run] of runs.entries()) {
      const { deadline, max_usd } = renewals[index] ?? {};
      const budget = max_usd ? { id: budgetId, max_usd, from_usd: costOf(run) ?? 0 } : run.budget;
      queue.update(run, { deadline: deadline ?? null, budget });
    }
    // The sign-in may be another now, so the batch gets a new try.
    const turnedAway = queue.runs.filter(({ refusal, batch }) => refusal && runs.some((run) => run.batch === batch));
    for (const run of turnedAway) queue.update(run, { refusal: null });
    for (const run of runs.filter(isParked)) await this.#runner.whileIdle(run, () => this.#requeue(run));
  }

  sendBack({ id, target, env }: { id: string; target: NonNullable<Run['send_back']>; env: Env }): void {
    const queue = this.#queue;
    const run = findRun(queue.runs, id);
    if (!isDone(run)) return;
    const was_signed_off = run.state === 'signed_off';
    queue.update(run, { ...REQUEUED, send_back: target, was_signed_off, deadline: null });
    queue.supply([id], env);
  }

  merged({ id }: { id: string }): void {
    this.#queue.update(findRun(this.#queue.runs, id), { merged_at: Date.now() });
  }

  /** Removes the worktree. The run's record stays, for the history. */
  async remove({ id }: { id: string }): Promise<void> {
    const queue = this.#queue;
    const run = findRun(queue.runs, id);
    await this.#runner.whileIdle(run, async () => {
      const daemon = daemonOf(queue, run);
      if (!isParked(run)) throw refused(`${id} is at work again. Stop it with \`goalctl runs stop ${id}\`.`);
      if (run.worktree) {
        if (queue.goalOf(run)?.ending === null)
          await call(daemon, 'goal.abandon', { reason: 'Its run was removed' }).catch(() => {});
        await stopDaemon(daemon);
        await this.#trash.take(run.worktree);
        await removeWorktree(queue.paths.repository, run.worktree, daemon.env);
        for (const name of ['live', 'tools']) await removeAll(`${daemon.paths.state}/${name}`);
      } else if (queue.goalOf(run)?.ending === null) await call(daemon, 'run.attach', { run: null });
      await removeAll(`${runFolder(queue.paths, id)}/host`);
      const ended = isDone(run) ? {} : ({ state: 'stopped', reason: 'Removed by the user' } as const);
      queue.update(run, { ...ended, removed_at: Date.now(), news: null, refusal: null });
    });
  }

  /** A limit that has run out is not kept, or the run would stop again at once. A spent cap is given anew. */
  #renewal(run: Run, given: Limits): Limits {
    const isSpent = (dollarsLeft(run, this.#queue.runs) ?? 1) <= 0;
    return {
      deadline: given.deadline ?? (run.deadline && run.deadline > Date.now() ? run.deadline : undefined),
      max_usd: given.max_usd ?? (isSpent ? run.budget?.max_usd : undefined),
    };
  }

  async #requeue(run: Run): Promise<void> {
    const queue = this.#queue;
    if (!isParked(run)) return;
    if (isFinished(run)) {
      // Only its pull request is left to try again.
      if (run.problem)
        await parkRun(queue, run, park(run.state as 'proven', run.reason, run.needs), new AbortController().signal);
      return;
    }
    const status = queue.goalOf(run)?.status;
    if (status === 'paused' || status === 'blocked') {
      await call(daemonOf(queue, run), status === 'paused' ? 'goal.resume' : 'goal.unblock', {});
    }
    queue.update(run, {
      ...REQUEUED,
      next: status === 'active' ? run.next : 'turn',
      wait: run.wait?.is_shared ? run.wait : null,
    });
  }
}
