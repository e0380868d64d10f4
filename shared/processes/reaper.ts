import { AfterDeath } from './after-death.ts';
import { type CommandKind, StartedProcesses } from './started-processes.ts';

declare const __PROGRAMS__: string;

/** Ends what checks and agents have started if this process is killed outright. */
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
    this.#afterDeath ??= new AfterDeath([process.execPath, `${__PROGRAMS__}/goald.cjs`, '--end-processes'], {});
    const runs = [...this.#runs].map(({ kind, mark, groups }) => [kind, mark, ...groups].join(','));
    this.#afterDeath.setArgument(runs.join(' '));
  }
}

/** `runs` is the last line that a process sent to its reaper. */
export async function endRuns(runs: string): Promise<void> {
  const ending = (runs.match(/\b(?:check|agent),\d{15}(?:,\d+)*/g) ?? []).map((text) => {
    const [kind, mark, ...groups] = text.split(',');
    const run = new StartedProcesses(kind as CommandKind, mark);
    for (const group of groups) run.addGroup(Number(group));
    return run.end({ letsCleanUp: kind === 'check' });
  });
  await Promise.all(ending);
}
