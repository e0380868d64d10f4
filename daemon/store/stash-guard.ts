import { relative } from 'node:path';
import { fileVersionOf, statOf } from '../../shared/project/file-version.ts';
import { stashedAmong } from '../../shared/project/stash.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** A stash may be dropped, which touches none of the files. */
const ASK_AGAIN_MS = 5_000;

/** Tells when a git stash holds the context file, so that writing it again would make `git stash pop` fail. */
export class StashGuard {
  readonly #runtime: Runtime;
  #held: { version: string; until: number } | undefined;
  /** Someone else has changed the file since goald wrote it. A stash does that to a tracked file. */
  isEdited = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** The last answer. */
  get wasHeld(): boolean {
    return this.#held !== undefined;
  }

  /** git is asked only about a file that is gone or edited, so an ordinary write does not wait for it. */
  holds(contextFile: string): boolean {
    const { paths, env, clock } = this.#runtime;
    const files = [contextFile, `${paths.folder}/.gitignore`];
    const suspects = files.filter((file) => !statOf(file) || (this.isEdited && file === contextFile));
    const version = suspects.map(fileVersionOf).join();
    if (this.#held?.version === version && clock.steady() < this.#held.until) return true;
    const names = suspects.map((file) => relative(paths.root, file));
    const isHeld = names.length > 0 && stashedAmong(paths.root, env, names).length > 0;
    this.#held = isHeld ? { version, until: clock.steady() + ASK_AGAIN_MS } : undefined;
    return isHeld;
  }
}
