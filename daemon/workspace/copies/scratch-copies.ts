import { mkdirSync, realpathSync } from 'node:fs';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { removeAll } from '../../../shared/project/remove-all.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Copy } from './copy.ts';
import { isUnder } from './files.ts';
import type { SavedTrees } from './saved-trees.ts';

export type { Copy, Source } from './copy.ts';

export interface CopyRequest {
  goal: Goal;
  /** The environment of the goal's checks. */
  env: Env;
  signal: AbortSignal;
}

/** Runs a setup command to its end, and throws a message for the user if it fails. */
export type SetupRunner = (command: string, options: { cwd: string; env: Env; signal: AbortSignal }) => Promise<void>;

/** Checkouts outside the project, in which checks can run. */
export class ScratchCopies {
  readonly #runtime: Runtime;
  readonly #savedTrees: SavedTrees;
  readonly #runSetup: SetupRunner;
  readonly #folder: string;
  readonly #closing = new AbortController();
  /** The copies that are lent. Numbers are used again, since Go and Cargo key their caches by path. */
  readonly #inUse = new Set<number>();
  /** The removal of the latest copy of each number. */
  readonly #removals = new Map<number, Promise<void>>();
  readonly #swept: Promise<void>;

  constructor(runtime: Runtime, savedTrees: SavedTrees, runSetup: SetupRunner) {
    const { root, state, runtime: runtimeFolder } = runtime.paths;
    this.#runtime = runtime;
    this.#savedTrees = savedTrees;
    this.#runSetup = runSetup;
    this.#folder = `${isUnder(root, state) ? runtimeFolder : state}/copies`;
    // A daemon that was killed has left its copies behind.
    this.#swept = this.#remove(this.#folder);
  }

  /** Lends `work` an empty copy, and removes it afterwards. The result does not wait for the removal. */
  use<T>(request: CopyRequest, work: (copy: Copy) => Promise<T>): Promise<T> {
    let number = 1;
    while (this.#inUse.has(number)) number += 1;
    const folder = `${this.#folder}/${number}`;
    this.#inUse.add(number);
    const result = Promise.all([this.#swept, this.#removals.get(number)])
      .then(() => this.#open(folder, request))
      .then(work)
      .finally(() => this.#inUse.delete(number));
    const remove = () => this.#remove(folder);
    this.#removals.set(number, result.then(remove, remove));
    return result;
  }

  /** Ends any checkout or setup, and waits until the copies are gone. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#swept, ...this.#removals.values()]);
  }

  async #open(folder: string, { goal, env, signal: cancelled }: CopyRequest): Promise<Copy> {
    const { openCopy } = await import('./copy.ts');
    const signal = AbortSignal.any([cancelled, this.#closing.signal]);
    signal.throwIfAborted();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return openCopy({
      goal,
      env,
      signal,
      projectRoot: this.#runtime.paths.root,
      folder: realpathSync(folder),
      placeOf: (id) => this.#savedTrees.placeOf(goal.id, id),
      runSetup: (command, cwd, env) => this.#runSetup(command, { cwd, env, signal }),
    });
  }

  #remove(folder: string): Promise<void> {
    return removeAll(folder).catch((err) => this.#runtime.log.warn({ err, folder }, 'scratch copy kept'));
  }
}
