import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { requireInside } from './config.ts';
import type { Paths } from './paths.ts';

/** Makes `.goald/`, which keeps everything but its config out of git. */
export function ensureProjectFolder({ root, folder }: Paths): void {
  const ignoreFile = requireInside(root, `${folder}/.gitignore`);
  if (lstatSync(ignoreFile, { throwIfNoEntry: false })) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(ignoreFile, '*\n!config.json\n', { flag: 'wx' });
}
