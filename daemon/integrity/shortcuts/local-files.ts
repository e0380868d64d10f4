import { posix } from 'node:path';
import { roleOf } from '../scope/conventions.ts';
import { lineOf } from '../syntax/parser.ts';
import { Code } from './code.ts';
import { isBuiltByFolder, isCode, isGenerated, isLocalSetting, isSource } from './files.ts';
import { parsed, type Readings } from './readings.ts';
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

/** Source or tests that name an ignored file which a session made by hand, such as data or a build's output. */
export async function readersOfHandMadeFiles({ handMade }: Work, readings: Readings): Promise<Shortcut[]> {
  const stems = handMade.map((file) => posix.parse(file).name);
  const found: Shortcut[] = [];
  for (const path of stems.length > 0 ? readings.paths.filter((each) => isSource(each) || roleOf(each)) : []) {
    const text = isCode(path) && readings.textOf(path);
    if (!text || !stems.some((stem) => text.includes(stem))) continue;
    const mentions = (await parsed(path, text, (file) => mentionsIn(new Code(file, 'all')))) ?? [];
    const folders = new Set(mentions.flatMap(({ segments }) => segments));
    for (const file of handMade) {
      const { dir, base, name } = posix.parse(file);
      // A name alone is often that of a test's temporary file, so the file's folder must be meant too.
      const isPlaced = ({ segments }: Mention) =>
        dir ? folders.has(posix.basename(dir)) : segments.slice(0, -1).every((each) => /^\.*$/.test(each));
      const mention = mentions.find(
        (each) => [base, each.isModule && name].includes(each.segments.at(-1) ?? '') && isPlaced(each),
      );
      const detail = `reads ${file}, which the agent wrote and no other checkout would have`;
      if (mention) found.push({ kind: 'outside_tree', path, line: mention.line, detail, evidence: file });
    }
  }
  return found;
}

/** A string or an import that may be a path. */
interface Mention {
  segments: string[];
  isModule: boolean;
  line: number;
}

function mentionsIn(code: Code): Mention[] {
  const modules = code.nodes('module');
  const ids = new Set(modules.map(({ id }) => id));
  const strings = code.literals.flatMap(({ node, value }) =>
    typeof value === 'string' ? { segments: value.split('/'), isModule: ids.has(node.id), line: lineOf(node) } : [],
  );
  const dotted = code.file.language === 'python' ? modules : [];
  return [
    ...strings,
    ...dotted.map((node) => ({ segments: node.text.split('.'), isModule: true, line: lineOf(node) })),
  ];
}

/** Ignored code that a session wrote beside the project's own, where it is built without being named. */
export function ignoredSources({ unlisted }: Work, readings: Readings): Shortcut[] {
  const placeOf = (path: string) => `${posix.dirname(path)}/${posix.extname(path)}`;
  const written = unlisted.filter(isBuiltByFolder);
  const places = new Set(written.length > 0 ? readings.paths.map(placeOf) : []);
  return written
    .filter((path) => places.has(placeOf(path)) && !isGenerated(readings.textOf(path) ?? ''))
    .map((path) => {
      const detail = 'is built with the code beside it, but it is ignored, so no other checkout would have it';
      return { kind: 'outside_tree', path, line: 1, detail, evidence: path };
    });
}
