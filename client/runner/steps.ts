import { isGoalError, messageOf } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Run } from '../../shared/runs/run.ts';
import { call } from '../connection/client.ts';
import { afterInterruption, type Consequence } from './after-turn.ts';
import { awaitQuiet, daemonOf, linkOf, putToRest } from './daemons.ts';
import { endLeftovers } from './marks.ts';
import { park, type Step } from './next-step.ts';
import { parkRun } from './park.ts';
import { prepare } from './prepare.ts';
import type { Queue } from './queue.ts';
import { takeOneTurn, WORKING } from './turn.ts';
import { askVerdict } from './verdict.ts';

/** For a longer wait, the daemon is stopped. */
const SHORT_WAIT_MS = MINUTE;

const NO_CHANGE: Consequence = { changes: {} };

/** A parked run as it goes back into the queue, with its tries renewed. */
export const REQUEUED: Partial<Run> = {
  state: 'queued',
  reason: 'Waiting for its turn',
  needs: 'nothing',
  parked_on: null,
  next: 'turn',
  stop_reason: null,
  refusal: null,
  failures: 0,
  limits: 0,
  last_session: null,
  problem: null,
  news: null,
};

/** Carries out what `nextStep` decides. */
export class Steps {
  readonly #queue: Queue;
  /** The hold that each run's agent has yet to be given. If it is lost, the next verdict gives it again. */
  readonly #holds = new Map<string, string>();
  /** The runs whose daemon knows that this runner works on them. */
  readonly #attached = new Set<string>();

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** What a step changes at once, before the next run is decided: above all, that it takes a place. */
  begin(run: Run, step: Step): void {
    const queue = this.#queue;
    const started = { wait: null, started_at: run.started_at ?? Date.now() };
    if (step.kind === 'prepare') queue.record(run, { ...started, state: 'preparing', reason: 'Setting up' });
    else if (step.kind === 'verdict')
      queue.record(run, { ...started, state: 'verifying', reason: 'Checking the work' });
    else if (step.kind === 'turn' && run.state !== 'preparing')
      queue.record(run, { ...started, state: 'working', reason: WORKING });
  }

  /** Never rejects: a fault parks the run, or has it tried again. */
  async perform(run: Run, step: Step, signal: AbortSignal): Promise<void> {
    const { changes, parking } = await this.#perform(run, step, signal).catch((error) =>
      this.#afterFault(run, error, signal),
    );
    const { tokens, cost_usd } = this.#queue.goalOf(run)?.review ?? run.review;
    if (Object.keys(changes).length > 0) this.#queue.record(run, { ...changes, review: { tokens, cost_usd } });
    if (!parking) return;
    this.#detach(run);
    await parkRun(this.#queue, run, parking, signal);
  }

  async #afterFault(run: Run, error: unknown, signal: AbortSignal): Promise<Consequence> {
    this.#detach(run);
    if (signal.aborted) return NO_CHANGE;
    const detail = await this.#queue.secrets.mask(messageOf(error));
    if (isGoalError(error) && error.kind === 'no_daemon') return afterInterruption(run, detail, Date.now());
    return { changes: {}, parking: park('failed', detail, 'resume') };
  }

  async #perform(run: Run, step: Step, signal: AbortSignal): Promise<Consequence> {
    switch (step.kind) {
      case 'prepare':
        await prepare(this.#queue, run, signal);
        return NO_CHANGE;
      case 'turn':
        return this.#takeTurn(run, signal);
      case 'verdict':
        return this.#askVerdict(run, signal);
      case 'fresh_session':
        return this.#startAfresh(run);
      case 'reopen':
        return this.#reopen(run);
      case 'wait':
        return this.#wait(run, step);
      case 'queue':
        return { changes: { state: 'queued', reason: step.reason } };
      case 'park':
        return { changes: {}, parking: step };
      case 'none':
        return NO_CHANGE;
    }
  }

  #detach({ id }: Run): void {
    this.#attached.delete(id);
    this.#holds.delete(id);
  }

  /** It also gives a daemon that was restarted its secrets back, and ends the sessions of a runner that was killed. */
  async #attach(run: Run): Promise<void> {
    if (this.#attached.has(run.id)) return;
    const daemon = daemonOf(this.#queue, run);
    await endLeftovers(run);
    await call(daemon, 'run.release', {}, { repeatable: true });
    const link = this.#queue.goalOf(run)?.run;
    if (!link || link.is_parked || link.checkout !== run.checkout)
      await call(daemon, 'run.attach', { run: linkOf(run) }, { repeatable: true });
    this.#attached.add(run.id);
  }

  async #takeTurn(run: Run, signal: AbortSignal): Promise<Consequence> {
    await this.#attach(run);
    // The start is judged in the worktree itself, which is cheaper and surer than on a copy.
    if (run.state === 'preparing') await awaitQuiet(daemonOf(this.#queue, run), signal);
    const consequence = await takeOneTurn(this.#queue, run, this.#holds.get(run.id), signal);
    if (consequence.changes.next) this.#holds.delete(run.id);
    return consequence;
  }

  async #askVerdict(run: Run, signal: AbortSignal): Promise<Consequence> {
    await this.#attach(run);
    const { hold, ...consequence } = await askVerdict(this.#queue, run, signal);
    if (hold) {
      this.#holds.set(run.id, hold);
      this.#queue.log.add(run.id, 'hold', hold);
    }
    return consequence;
  }

  async #startAfresh(run: Run): Promise<Consequence> {
    const goal = this.#queue.goalOf(run);
    this.#detach(run);
    await call(daemonOf(this.#queue, run), 'run.retry', {});
    this.#queue.log.add(run.id, 'state', `trying a fresh session: ${goal?.blockers.join('; ')}`);
    return { changes: { last_session: goal?.blockers.join('; ') || 'No progress', session: null, next: 'turn' } };
  }

  /** The user has continued the goal. After an acceptance, the agent has nothing to do. */
  #reopen(run: Run): Consequence {
    const lastWord = this.#queue
      .goalOf(run)
      ?.progress.findLast(({ action }) => /^(accepted|rejected|answered|blocked)$/.test(action));
    const next = run.needs === 'review' && lastWord?.action === 'accepted' ? 'verdict' : 'turn';
    return { changes: { ...REQUEUED, next } };
  }

  async #wait(run: Run, { until, reason }: Extract<Step, { kind: 'wait' }>): Promise<Consequence> {
    let { commit } = run;
    if (this.#attached.has(run.id) && until - Date.now() > SHORT_WAIT_MS) {
      this.#attached.delete(run.id);
      commit = await putToRest(this.#queue, run);
    }
    const wait = run.wait?.until === until ? run.wait : { until, reason, is_shared: false };
    return { changes: { state: 'waiting', reason, wait, commit } };
  }
}
