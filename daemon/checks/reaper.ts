import { type ChildProcess, spawn } from 'node:child_process';
import { StartedProcesses } from './started-processes.ts';

declare const __PROGRAMS__: string;

/** Waits as a shell, which costs next to nothing, and starts goald only if some command was running at the end. */
const SCRIPT = 'while read -r line; do runs=$line; done; [ -z "$runs" ] || exec "$0" "$1" --end-checks "$runs"';

/** Ends what the checks started if the daemon is killed outright, which closes the pipe that this shell reads. */
export class Reaper {
  readonly #runs = new Set<StartedProcesses>();
  #shell: ChildProcess | undefined;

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
    this.#shell?.stdin?.end();
  }

  #tell(): void {
    if (!this.#shell) {
      this.#shell = spawn('/bin/sh', ['-c', SCRIPT, process.execPath, `${__PROGRAMS__}/goald.cjs`], {
        cwd: '/',
        env: {},
        detached: true,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      this.#shell.on('error', () => {}).stdin?.on('error', () => {});
    }
    const runs = [...this.#runs].map(({ mark, groups }) => [mark, ...groups].join(','));
    this.#shell.stdin?.write(`${runs.join(' ')}\n`);
  }
}

/** `runs` is the last line that a daemon sent to its reaper. */
export async function endRuns(runs: string): Promise<void> {
  const ending = (runs.match(/\b\d{15}(?:,\d+)*/g) ?? []).map((text) => {
    const [mark, ...groups] = text.split(',');
    const run = new StartedProcesses(mark);
    for (const group of groups) run.addGroup(Number(group));
    return run.end();
  });
  await Promise.all(ending);
}
