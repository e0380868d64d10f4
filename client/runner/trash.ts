import { randomUUID } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { removeAll } from '../../shared/project/remove-all.ts';
import { Serial } from '../../shared/serial.ts';
import { entriesOf } from '../../shared/tree/walk.ts';

const PREFIX = '.removed-';

/** Deleting a large worktree takes seconds, so it is moved aside, and deleted while nobody waits. */
export class Trash {
  readonly #folder: string;
  readonly #deletions = new Serial();
  #pending = 0;

  /** `folder` holds the worktrees. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  get isBusy(): boolean {
    return this.#pending > 0;
  }

  /** A worktree that cannot be moved stays where it is. */
  async take(worktree: string): Promise<void> {
    await rename(worktree, `${this.#folder}/${PREFIX}${randomUUID()}`).catch(() => {});
    this.#pending += 1;
    void this.#deletions.run(() => this.#deleteAll()).finally(() => this.#pending--);
  }

  /** Also what a killed runner left, or an earlier try could not delete. */
  async #deleteAll(): Promise<void> {
    for (const { name } of entriesOf(this.#folder)) {
      if (name.startsWith(PREFIX)) await removeAll(`${this.#folder}/${name}`).catch(() => {});
    }
  }
}
