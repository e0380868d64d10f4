import type { Env } from '../../shared/project/paths.ts';
import { redact } from './secrets.ts';

/** The secrets that the daemon has learnt. */
export class Secrets {
  readonly #env: Env = {};

  constructor(env: Env) {
    this.learn(env);
  }

  learn(env: Env): void {
    Object.assign(this.#env, env);
  }

  mask(text: string): Promise<string> {
    return redact(text, this.#env);
  }
}
