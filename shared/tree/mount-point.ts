import { join } from 'node:path';
import { statOf } from '../project/file-version.ts';

/**
 * While a command runs in Claude Code's sandbox on Linux, an empty, read-only file stands in for each missing one that
 * the sandbox guards, such as `.bashrc`. It is nobody's work.
 */
export function isMountPoint(folder: string, path: string): boolean {
  const stats = path.startsWith('.') ? statOf(join(folder, path)) : undefined;
  return !!stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0;
}
