import { randomUUID } from 'node:crypto';
import { REVIEW } from '../../../shared/goal/limits.ts';
import { goalFor, goalOfScope, isWorker } from '../../../shared/goal/queries.ts';
import type { Host } from '../../../shared/goal/schema.ts';
import type { ReviewEnd } from '../../../shared/rpc/review-job.ts';
import { formatDuration } from '../../../shared/text.ts';
import type { Handlers } from '../../runtime/handlers.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';

/** A client that waits, ready to start the reviewer's process with its own sign-in. */
export interface Starter {
  goalId: string;
  host?: Host;
  model?: string;
  start(folder: string): void;
}

interface OpenReview {
  isAttended: boolean;
  /** Aborts when the reviewer's process should end. */
  unwanted: AbortSignal;
  end(end: ReviewEnd): void;
}

const START_MS = 30_000;
/** How long a process that was told to end has to report its tokens. */
const LAST_WORDS_MS = 2_000;

const failure = (detail: string): ReviewEnd => ({ answer: '', tokens: 0, error: { detail } });

function onAbort(signal: AbortSignal, callback: () => void): void {
  if (signal.aborted) callback();
  else signal.addEventListener('abort', callback, { once: true });
}

/** The daemon's side of the reviewers' processes, and of the clients that offer to start them. */
export class Reviews {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #starters = new Set<Starter>();
  readonly #open = new Map<string, OpenReview>();
  /** Whether a Stop waits for the goal's verdict. Set once the verifier, which is built after this, is there. */
  isStopWaiting: (goalId: string) => boolean = () => false;

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime;
    this.#store = store;
  }

  starterFor(goalId: string): Starter | undefined {
    return [...this.#starters].find((starter) => starter.goalId === goalId);
  }

  /** Waits for the process that `start` has begun with this ticket. If the signal aborts, that process is ended. */
  async run(start: (ticket: string) => void, signal: AbortSignal): Promise<ReviewEnd> {
    const { clock } = this.#runtime;
    const ticket = randomUUID();
    const late = new AbortController();
    const unwanted = AbortSignal.any([signal, late.signal]);
    const timers: (() => void)[] = [];
    const ended = new Promise<ReviewEnd>((end) => {
      const review = { isAttended: false, unwanted, end };
      this.#open.set(ticket, review);
      timers.push(
        clock.after(START_MS, () => review.isAttended || end(failure('its process did not start'))),
        clock.after(REVIEW.ms, () => late.abort()),
      );
      onAbort(unwanted, () => setTimeout(end, review.isAttended ? LAST_WORDS_MS : 0, failure('cancelled')).unref());
      start(ticket);
    });
    const end = await ended.finally(() => {
      this.#open.delete(ticket);
      for (const cancel of timers) cancel();
    });
    if (!late.signal.aborted) return end;
    return { ...end, answer: '', error: { detail: `it gave no answer in ${formatDuration(REVIEW.ms)}` } };
  }

  readonly handlers: Handlers<`reviewer.${'offer' | 'attend' | 'finish'}`> = {
    'reviewer.offer': ({ session, model }, { actor, signal }) => {
      const { state } = this.#store;
      const goal = session ? goalOfScope(state, session) : goalFor(state, actor.session);
      const isWorkersHook = actor.via === 'hook' && !!goal && isWorker(goal, actor.session ?? '');
      // The agent's own shell could start anything in the reviewer's place.
      if (!goal || !(isWorkersHook || actor.role === 'user')) return null;
      return new Promise((start) => {
        const starter: Starter = {
          goalId: goal.id,
          host: actor.host,
          model,
          start: (folder) => {
            this.#starters.delete(starter);
            start(folder);
          },
        };
        this.#starters.add(starter);
        onAbort(signal, () => {
          this.#starters.delete(starter);
          start(null);
        });
        this.#runtime.bus.emit('checking');
      });
    },

    'reviewer.attend': ({ ticket }, { signal }) => {
      const review = this.#open.get(ticket);
      if (!review) return false;
      review.isAttended = true;
      return new Promise((resolve) => {
        onAbort(review.unwanted, () => resolve(true));
        onAbort(signal, () => {
          // After an answer, this changes nothing.
          if (!review.unwanted.aborted) review.end(failure('its process ended with no answer'));
          resolve(true);
        });
      });
    },

    'reviewer.finish': ({ ticket, ...end }) => {
      this.#open.get(ticket)?.end(end);
      return this.#open.has(ticket);
    },
  };
}
