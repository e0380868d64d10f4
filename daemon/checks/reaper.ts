import { type ChildProcess, spawn } from 'node:child_process';

const SCRIPT = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

/** Ends the checks' process groups if the daemon is killed outright, which closes the pipe that this shell reads. */
export class Reaper {
  readonly #groups = new Set<number>();
  #shell: ChildProcess | undefined;

  add(group: number): void {
    this.#groups.add(group);
    this.#tell();
  }

  remove(group: number): void {
    this.#groups.delete(group);
    this.#tell();
  }

  close(): void {
    this.#shell?.stdin?.end();
  }

  #tell(): void {
    if (!this.#shell) {
      this.#shell = spawn('/bin/sh', ['-c', SCRIPT], {
        cwd: '/',
        env: {},
        detached: true,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
      this.#shell.on('error', () => {}).stdin?.on('error', () => {});
    }
    this.#shell.stdin?.write(`${[...this.#groups].join(' ')}\n`);
  }
}
