import { type ChildProcess, spawn } from 'node:child_process';
import type { Env } from '../../shared/project/paths.ts';

/** Each holds sleep off for as long as `cat` runs, and that ends with the runner, however the runner ends. */
const INHIBITOR =
  process.platform === 'darwin'
    ? ['caffeinate', '-i', 'cat']
    : ['systemd-inhibit', '--what=sleep:idle', '--who=goald', '--why=Runs are at work', 'cat'];

/** Keeps the machine awake. Where it has no such program, or refuses, the runs go on all the same. */
export class Wakefulness {
  readonly #env: Env;
  #inhibitor: ChildProcess | undefined;

  constructor(env: Env) {
    this.#env = env;
  }

  set(isWanted: boolean): void {
    if (isWanted === !!this.#inhibitor) return;
    this.#inhibitor?.stdin?.destroy();
    this.#inhibitor?.kill();
    const [program = '', ...args] = INHIBITOR;
    this.#inhibitor = isWanted
      ? spawn(program, args, { env: this.#env, stdio: ['pipe', 'ignore', 'ignore'] })
      : undefined;
    this.#inhibitor?.on('error', () => {});
  }
}
