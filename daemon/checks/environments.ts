import type { Goal } from '../../shared/goal/schema.ts';
import { withoutHost } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Daemon } from '../daemon.ts';

/** The environment that each goal's checks get. It is held in memory, since it may have secrets. */
export class Environments {
  readonly #daemon: Daemon;
  readonly #approvers = new Map<string, Env>();
  #worker: Env | undefined;

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
  }

  setApprover(goalId: string, env: Env | undefined): void {
    if (env) this.#approvers.set(goalId, withoutHost(env));
  }

  setWorker(env: Env | undefined): void {
    if (env) this.#worker = env;
  }

  forget(goalId: string): void {
    this.#approvers.delete(goalId);
  }

  /** After a restart the approver's is gone, and a worker's stands in under the approver's toolchain. */
  of({ id }: Goal): Env {
    const { env, store } = this.#daemon;
    return this.#approvers.get(id) ?? { ...withoutHost(this.#worker ?? env), ...store.state.toolchains[id] };
  }
}
