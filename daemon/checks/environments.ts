import type { Goal } from '../../shared/goal/schema.ts';
import { withoutHost } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';

/** The environment that each goal's checks get. It is held in memory, since it may have secrets. */
export class Environments {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #approvers = new Map<string, Env>();
  #fallback: Env;

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime;
    this.#store = store;
    this.#fallback = runtime.env;
  }

  setApprover(goalId: string, env: Env | undefined): void {
    if (env) this.#runtime.secrets.learn(env);
    if (env) this.#approvers.set(goalId, withoutHost(env));
  }

  /** After a restart the approver's environment is gone, and this one is used under the approver's toolchain. */
  setFallback(env: Env | undefined): void {
    if (env) this.#runtime.secrets.learn(env);
    if (env) this.#fallback = env;
  }

  forget(goalId: string): void {
    this.#approvers.delete(goalId);
  }

  /** With `whyNot`, the command must not be run: its result is "could not check", for that reason. */
  async forCommand(goal: Goal, _command: string): Promise<{ env: Env; whyNot?: string }> {
    return { env: this.of(goal) };
  }

  of({ id }: Goal): Env {
    return this.#approvers.get(id) ?? { ...withoutHost(this.#fallback), ...this.#store.state.toolchains[id] };
  }
}
