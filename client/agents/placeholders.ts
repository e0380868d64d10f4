import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../shared/git.ts';
import type { TurnRequest } from './turn.ts';

/** Each call of the result removes those of the named files that are empty and untracked, before they are committed. */
export async function placeholderRemover(names: string[], { folder, env }: TurnRequest): Promise<() => void> {
  const listed = names.length > 0 ? await git(folder, env, ['ls-files', '-z', '--', ...names]) : undefined;
  const untracked = listed === undefined ? [] : names.filter((name) => !listed.split('\0').includes(name));
  return () => {
    for (const path of untracked.map((name) => join(folder, name))) {
      try {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (stats?.isFile() && stats.size === 0) rmSync(path);
      } catch {
        // It has gone, or the sandbox still holds it.
      }
    }
  };
}
