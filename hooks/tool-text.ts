import { startOf, TEXT_CHARS } from './adapter.ts';

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm;

/** The files that an `apply_patch` text touches. */
export const patchedPaths = (patch: unknown): string[] =>
  [...String(patch).matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());

/** A shell tool's command and its working folder, as one line. */
export function commandIn(folder: unknown, command: unknown): string {
  const place = startOf(folder, TEXT_CHARS).replaceAll("'", "'\\''");
  return (place && `cd '${place}' && `) + startOf(command, TEXT_CHARS);
}
