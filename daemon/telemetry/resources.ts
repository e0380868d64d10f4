import { statfsSync } from 'node:fs';

/** Undefined where the folder is gone, or its file system has no size to tell. */
export function freeBytes(folder: string): number | undefined {
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    return blocks > 0 ? bavail * bsize : undefined;
  } catch {
    return undefined;
  }
}
