import type { Criterion } from '../../shared/goal/schema.ts';
import { type JobContext, type JobResult, planJobs, runJob } from './job.ts';
import type { Purpose, Run } from './queue.ts';
import { Reaper } from './reaper.ts';

/** Some checks, run in a scratch copy. Its results are about the copy, and are neither cached nor recorded. */
export class CopyRun implements Run {
  readonly #abort = new AbortController();
  #isFinishing = false;
  readonly signal: AbortSignal;
  purpose: Purpose = 'awaited';
  unsafeCommand: string | undefined;

  constructor(signal: AbortSignal) {
    this.signal = AbortSignal.any([signal, this.#abort.signal]);
  }

  cancelSafely(): void {
    this.#isFinishing = true;
    if (!this.unsafeCommand) this.#abort.abort();
  }

  /** Undefined if it was cancelled. */
  async run(
    criteria: Criterion[],
    context: Omit<JobContext, 'reaper' | 'signal' | 'lowPriority'>,
    isSafeToInterrupt: (criterion: Criterion) => boolean,
  ): Promise<JobResult[] | undefined> {
    const reaper = new Reaper();
    const results: JobResult[] = [];
    try {
      for (const job of planJobs(criteria)) {
        if (this.#isFinishing || this.signal.aborted) return undefined;
        this.unsafeCommand = job.find((check) => !isSafeToInterrupt(check))?.verify_command ?? undefined;
        results.push(
          ...(await runJob(job, {
            ...context,
            reaper,
            signal: this.signal,
            lowPriority: false,
            mayNeedCleanUp: !!this.unsafeCommand,
          })),
        );
      }
      return this.signal.aborted ? undefined : results;
    } finally {
      reaper.close();
    }
  }
}
