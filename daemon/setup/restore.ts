import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { requireInside } from '../../shared/project/config.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { put } from '../../shared/setup/additions.ts';
import { readRecord } from '../../shared/setup/record.ts';

/**
 * Writes a deleted file again with what `init` added to it on this machine, and nothing else that it held.
 * Says false if the file is back already, or `uninstall` has run meanwhile.
 */
export function restoreFile(paths: Paths, file: string): boolean {
  const additions = readRecord(paths)?.files[file]?.additions;
  const path = requireInside(paths.root, resolve(paths.root, file));
  const isWanted = () => !statOf(path) && !!statOf(paths.setup);
  if (!additions || !isWanted()) return false;
  mkdirSync(dirname(path), { recursive: true });
  return replaceFile(path, additions.reduce(put, ''), 0o644, isWanted);
}
