import { AfterDeath } from './after-death.ts';
import { type CommandKind, StartedProcesses } from './started-processes.ts';

declare const __PROGRAMS__: string;

const NARROW_AFTER_MS = 5;

/** Ends what checks and agents have started if this process is killed outright. */
export class Reaper {
  readonly #runs = new Set<StartedProcesses>();
  #afterDeath: AfterDeath | undefined;
  #due: NodeJS.Timeout | undefined;

  /** Call it again when the run gains a group. */
  watch(run: StartedProcesses): void {
    this.#runs.add(run);
    this.#tell();
  }

  /** For a run that has fewer groups now. That can wait a moment, and then goes along with the next check's start. */
  narrow(): void {
    this.#due ??= setTimeout(() => this.#tell(), NARROW_AFTER_MS);
  }

  forget(run: StartedProcesses): void {
    this.#runs.delete(run);
    this.narrow();
  }

  close(): void {
    if (this.#due) this.#tell();
    this.#afterDeath?.close();
  }

  #tell(): void {
    clearTimeout(this.#due);
    this.#due = undefined;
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
