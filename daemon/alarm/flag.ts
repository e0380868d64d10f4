import { lstatSync, mkdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A flag is an empty file of this user's. Anything else at its path, a link included, is never opened or removed. */
export function isRaised(path: string): boolean {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size === 0 && stats.uid === process.getuid?.();
  } catch {
    return false;
  }
}

export function raiseFlag(path: string): void {
  if (isRaised(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // An exclusive create fails on a symbolic link instead of following it.
  writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
}

export function lowerFlag(path: string): void {
  if (isRaised(path)) unlinkSync(path);
}
