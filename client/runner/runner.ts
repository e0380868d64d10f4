import { isDone, isParked, type Run } from '../../shared/runs/run.ts';
import { type Facts, mustInterrupt, nextStep, type Step } from './next-step.ts';
import type { Queue } from './queue.ts';
import { Steps } from './steps.ts';

/** How long a new runner waits to be given the environments that the last one had. */
const ENVIRONMENT_WAIT_MS = 5_000;

interface UnderWay {
  step: Step;
  abort: AbortController;
  ended: Promise<void>;
}

/** A step that would change nothing. */
function isMoot(run: Run, step: Step): boolean {
  if (step.kind === 'queue') return run.state === 'queued' && run.reason === step.reason;
  return step.kind === 'none' || (step.kind === 'wait' && run.state === 'waiting' && run.wait?.until === step.until);
}

/** Gives each run its next step, one at a time. */
export class Runner {
  readonly #queue: Queue;
  readonly #steps: Steps;
  readonly #underWay = new Map<string, UnderWay>();
  readonly #startedAt = performance.now();

  constructor(queue: Queue) {
    this.#queue = queue;
    this.#steps = new Steps(queue);
  }

  advance(): void {
    for (const run of this.#queue.runs) {
      const underWay = this.#underWay.get(run.id);
      if (underWay) {
        if (mustInterrupt(run, underWay.step, this.#factsOf(run))) underWay.abort.abort();
        continue;
      }
      const step = this.#nextStep(run);
      if (!isMoot(run, step)) this.#start(run, step);
    }
  }

  /** Whether the run will move with no help from the user. */
  canGoOn(run: Run): boolean {
    if (this.#underWay.has(run.id)) return true;
    const step = this.#nextStep(run);
    if (step.kind !== 'queue' || !step.isStuck) return !isParked(run) || step.kind !== 'none';
    const predecessors = this.#queue.runs.filter(({ id }) => run.after.includes(id));
    return !isMoot(run, step) || predecessors.some((other) => this.canGoOn(other));
  }

  /** Whether the user can move the run by changing its goal, from anywhere. The runner must be there to see that. */
  awaitsUser(run: Run): boolean {
    const status = isParked(run) && !isDone(run) && !run.removed_at && this.#queue.goalOf(run)?.status;
    return status === 'blocked' || status === 'paused';
  }

  /** Does something to a run that no step may overlap. */
  async whileIdle(run: Run, work: () => Promise<void>): Promise<void> {
    for (let step = this.#underWay.get(run.id); step; step = this.#underWay.get(run.id)) await step.ended;
    const done = work();
    await this.#track(run, { kind: 'none' }, () => done.catch(() => {}));
    return done;
  }

  /** Cuts short a step that `mustInterrupt` would let go on. */
  interrupt(run: Run): void {
    this.#underWay.get(run.id)?.abort.abort();
  }

  #nextStep(run: Run): Step {
    // Most runs of an old queue are these, and their goals need not be read.
    return run.removed_at || isDone(run) ? { kind: 'none' } : nextStep(run, this.#factsOf(run));
  }

  #factsOf(run: Run): Facts {
    const queue = this.#queue;
    const isEarly = performance.now() - this.#startedAt < ENVIRONMENT_WAIT_MS;
    const environment = queue.environments.has(run.id) ? 'held' : isEarly ? 'expected' : 'lost';
    return { now: Date.now(), goal: queue.goalOf(run), runs: queue.runs, environment };
  }

  #start(run: Run, step: Step): void {
    this.#steps.begin(run, step);
    void this.#track(run, step, (signal) => this.#steps.perform(run, step, signal));
  }

  #track(run: Run, step: Step, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const abort = new AbortController();
    const ended = work(abort.signal).finally(() => {
      this.#underWay.delete(run.id);
      this.#queue.emit('change');
    });
    this.#underWay.set(run.id, { step, abort, ended });
    return ended;
  }
}
