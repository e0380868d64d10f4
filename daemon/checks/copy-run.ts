import type { Criterion } from '../../shared/goal/schema.ts';
import { Reaper } from '../../shared/processes/reaper.ts';
import { type JobContext, type JobResult, planJobs, runJob } from './job.ts';
import type { Purpose, Run } from './queue.ts';
import { CheckServer } from './server.ts';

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
    context: Omit<JobContext, 'reaper' | 'server' | 'signal' | 'lowPriority'>,
    isSafeToInterrupt: (criterion: Criterion) => boolean,
  ): Promise<JobResult[] | undefined> {
    const reaper = new Reaper();
    const server = new CheckServer();
    const results: JobResult[] = [];
    try {
      for (const job of planJobs(criteria)) {
        if (this.#isFinishing || this.signal.aborted) return undefined;
        await server.stop(job);
        this.unsafeCommand = job.find((check) => !isSafeToInterrupt(check))?.verify_command ?? undefined;
        results.push(
          ...(await runJob(job, {
            ...context,
            reaper,
            server,
            signal: this.signal,
            lowPriority: false,
            mayNeedCleanUp: !!this.unsafeCommand,
          })),
        );
      }
      return this.signal.aborted ? undefined : results;
    } finally {
      await server.stop();
      reaper.close();
    }
  }
}
