import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitSync } from '../../shared/git.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { TurnRequest } from './turn.ts';

/** Removes those of a sandbox's files that are empty and untracked, and so are nobody's work. */
export function removePlaceholders(paths: string[], { folder, env }: Pick<TurnRequest, 'folder' | 'env'>): void {
  const empty = paths.filter((path) => {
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
