import { posix } from 'node:path';
import { exactGlobMatcher } from '../../../shared/glob.ts';
import { roleOf } from '../scope/conventions.ts';
import { lineOf } from '../syntax/parser.ts';
import { Code } from './code.ts';
import { isCode, isSource, placeOf } from './files.ts';
import { parsed, type Readings } from './readings.ts';
import type { Shortcut, Work } from './types.ts';

/** A string or an import that may be a path. */
interface Mention {
  folders: string[];
  name: string;
  isModule: boolean;
  line: number;
}

/** Source or tests that name an ignored file which a session made by hand, such as data or a build's output. */
export async function readersOfHandMadeFiles({ handMade }: Work, readings: Readings): Promise<Shortcut[]> {
  if (handMade.length === 0) return [];
  const places = new Set(readings.paths.map(placeOf));
  // A file among others of its kind is also found by listing their folder.
  const files = handMade.map((path) => ({ path, ...posix.parse(path), hasSiblings: places.has(placeOf(path)) }));
  const needles = files.flatMap(({ name, dir, ext, hasSiblings }) =>
    hasSiblings ? [name, ext, posix.basename(dir) || name] : name,
  );
  const found: Shortcut[] = [];
  for (const path of readings.paths.filter((each) => isCode(each) && (isSource(each) || roleOf(each)))) {
    const text = readings.textOf(path);
    if (!text || !needles.some((needle) => text.includes(needle))) continue;
    const mentions = (await parsed(path, text, (file) => mentionsIn(new Code(file, 'all')))) ?? [];
    for (const file of files) {
      const folder = posix.basename(file.dir);
      const isFolderMeant = mentions.some(({ folders, name }) => name === folder || folders.includes(folder));
      // A name alone is often that of a test's temporary file, so the file's folder must be meant too.
      const isPlaced = ({ folders }: Mention) =>
        (folder && isFolderMeant) ||
        (folders.every((each) => /^\.*$/.test(each)) && (!folder || file.dir === posix.dirname(path)));
      const isListed = ({ name }: Mention) =>
        /^\S*\*\S*\.\w+$/.test(name) ? exactGlobMatcher([name])(file.base) : !!folder && name === folder;
      const isNamed = (each: Mention) =>
        each.name === file.base || (each.isModule ? each.name === file.name : file.hasSiblings && isListed(each));
      const mention = mentions.find((each) => isNamed(each) && isPlaced(each));
      const detail = `reads ${file.path}, which the agent wrote and no other checkout would have`;
      if (mention) found.push({ kind: 'outside_tree', path, line: mention.line, detail, evidence: file.path });
    }
  }
  return found;
}

function mentionsIn(code: Code): Mention[] {
  const modules = code.nodes('module');
  const ids = new Set(modules.map(({ id }) => id));
  const strings = code.literals.flatMap(({ node, value }) =>
    typeof value === 'string' ? { node, segments: value.replace(/\/$/, '').split('/') } : [],
  );
  const dotted =
    code.file.language === 'python' ? modules.map((node) => ({ node, segments: node.text.split('.') })) : [];
  return [...strings, ...dotted].map(({ node, segments }) => ({
    folders: segments.slice(0, -1),
    name: segments.at(-1) ?? '',
    isModule: ids.has(node.id),
    line: lineOf(node),
  }));
}
