import { posix } from 'node:path';
import { isBuiltByFolder, isCode, isGenerated, isLocalSetting, placeOf } from './files.ts';
import type { Readings } from './readings.ts';
import type { Shortcut, Work } from './types.ts';

/** Source that reads a settings file which a session wrote and no other checkout has, even if it always has. */
export async function readersOfLocalSettings({ unlisted }: Work, readings: Readings): Promise<Shortcut[]> {
  // An import names a file without its ending.
  const names = unlisted.filter(isLocalSetting).map((path) => posix.parse(path)[isCode(path) ? 'name' : 'base']);
  const found: Shortcut[] = [];
  for (const path of names.length > 0 ? readings.paths.filter(readings.isSource) : []) {
    const text = readings.textOf(path);
    if (!names.some((name) => text?.includes(name))) continue;
    const { suspects = [] } = (await readings.now(path)) ?? {};
    for (const { kind, line, detail, evidence } of suspects) {
      const isNamed = names.some((name) => evidence.includes(name));
      if (kind === 'outside_tree' && isNamed) found.push({ kind, path, line, detail, evidence });
    }
  }
  return found;
}

/** Ignored code that a session wrote beside the project's own, where it is built without being named. */
export function ignoredSources({ unlisted, handMade }: Work, readings: Readings): Shortcut[] {
  const written = unlisted.filter(isBuiltByFolder);
  const places = new Set(written.length > 0 ? readings.paths.map(placeOf) : []);
  // A file that only says it was generated is still the session's own.
  const isByTool = (path: string) => !handMade.includes(path) && isGenerated(readings.textOf(path) ?? '');
  return written
    .filter((path) => places.has(placeOf(path)) && !isByTool(path))
    .map((path) => {
      const detail = 'is built with the code beside it, but it is ignored, so no other checkout would have it';
      return { kind: 'outside_tree', path, line: 1, detail, evidence: path };
    });
}
