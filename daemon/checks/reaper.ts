import { AfterDeath } from '../runtime/after-death.ts';
import { StartedProcesses } from './started-processes.ts';

declare const __PROGRAMS__: string;

/** Ends what the checks started if the daemon is killed outright. */
export class Reaper {
  readonly #runs = new Set<StartedProcesses>();
  #afterDeath: AfterDeath | undefined;

  /** Call it again when the run's groups change. */
  watch(run: StartedProcesses): void {
    this.#runs.add(run);
    this.#tell();
  }

  forget(run: StartedProcesses): void {
    this.#runs.delete(run);
    this.#tell();
  }

  close(): void {
    this.#afterDeath?.close();
  }

  #tell(): void {
    this.#afterDeath ??= new AfterDeath([process.execPath, `${__PROGRAMS__}/goald.cjs`, '--end-checks'], {});
    const runs = [...this.#runs].map(({ mark, groups }) => [mark, ...groups].join(','));
    this.#afterDeath.setArgument(runs.join(' '));
  }
}

/** `runs` is the last line that a daemon sent to its reaper. */
export async function endRuns(runs: string): Promise<void> {
  const ending = (runs.match(/\b\d{15}(?:,\d+)*/g) ?? []).map((text) => {
    const [mark, ...groups] = text.split(',');
    const run = new StartedProcesses(mark);
    for (const group of groups) run.addGroup(Number(group));
    return run.end({ letsCleanUp: true });
  });
  await Promise.all(ending);
}
