import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { requireInside } from './config.ts';
import { replaceFile } from './durable.ts';
import type { Paths } from './paths.ts';

/** Makes `.goald/`, which keeps everything but its config out of git. */
export function ensureProjectFolder({ root, folder }: Paths): void {
  const ignoreFile = requireInside(root, `${folder}/.gitignore`);
  if (lstatSync(ignoreFile, { throwIfNoEntry: false })) return;
  // Not recursive, which reports a read-only disk as a missing file.
  if (!existsSync(folder)) mkdirSync(folder);
  replaceFile(ignoreFile, '*\n!config.json\n', 0o644);
}
