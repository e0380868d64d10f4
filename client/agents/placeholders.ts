import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitSync } from '../../shared/git.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { Account, Launch } from './agent.ts';
import type { TurnRequest } from './turn.ts';

/** Removes the empty files that a host's sandbox makes, which would otherwise be committed as the agent's work. */
export class PlaceholderRemover {
  readonly #candidates: Launch['placeholders'];
  readonly #place: Pick<TurnRequest, 'folder' | 'env'>;
  #wasInTool = false;

  constructor(candidates: Launch['placeholders'], place: Pick<TurnRequest, 'folder' | 'env'>) {
    this.#candidates = candidates;
    this.#place = place;
  }

  /** goald commits while the host still runs, so they go after each tool call and each message. */
  afterEvent({ openTools, activities }: Account): void {
    const isInTool = openTools.size > 0;
    if (!isInTool && (this.#wasInTool || activities.length > 0)) this.remove();
    this.#wasInTool = isInTool;
  }

  remove(): void {
    const { folder, env } = this.#place;
    const empty = (this.#candidates?.() ?? []).filter((path) => {
      const stats = statOf(join(folder, path));
      return stats?.isFile() && stats.size === 0;
    });
    const untracked = empty.length > 0 && gitSync(folder, env, ['ls-files', '-z', '--others', '--', ...empty]);
    for (const path of (untracked || '').split('\0').filter((each) => empty.includes(each))) {
      try {
        rmSync(join(folder, path));
      } catch {
        // The sandbox has removed it, or still holds it.
      }
    }
  }
}
