import { lstatSync, type Stats } from 'node:fs';

/** Undefined for a path that is missing, or lies under something that is no folder. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const fileVersionFrom = (stats: Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.mode}` : 'missing';

/** Differs after any write to, or replacement of, the path. */
export const fileVersionOf = (path: string): string => fileVersionFrom(statOf(path));
