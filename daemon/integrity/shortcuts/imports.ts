import { posix } from 'node:path';
import { groupBy } from '../group.ts';
import { languageOf } from '../syntax/languages.ts';
import { lineOf } from '../syntax/parser.ts';
import { type Code, childrenOf } from './code.ts';

export interface Import {
  line: number;
  text: string;
  /** The steps of the module's path, less the file's ending. In some languages they run on into the imported names. */
  steps: string[];
  /** Every word of the statement outside the module's path. */
  names: string[];
}

export const wordsOf = (text: string): string[] => text.match(/[\w-]+/g) ?? [];
export const stemOf = (path: string) => posix.basename(path).replace(/\..*/, '');
const IS_ITS_FOLDER = /(^|\/)(index\.\w+|__init__\.py|mod\.rs|[^/]*\.go)$/;
export const MAX_FILES_PER_IMPORT = 20;

export function importsIn(code: Code): Import[] {
  const modules = new Map(code.matches('import', 'module').map((match) => [match.import.id, match.module.text]));
  return code.nodes('import').flatMap((node) => {
    const module = modules.get(node.id);
    const steps = wordsOf((module ?? node.text).replace(/\.([cm]?[jt]sx?|rb|php)\b(?=['"])/, ''));
    const line = lineOf(node);
    const whole = {
      line,
      text: node.text,
      steps: module ? steps : steps.slice(1),
      names: wordsOf(node.text.replace(module ?? '', '')),
    };
    // What Python imports from a package may itself be a module.
    const members = node.type === 'import_from_statement' ? childrenOf(node).slice(1) : [];
    return [
      whole,
      ...members.map(({ text }) => ({ ...whole, steps: [...steps, ...wordsOf(text).slice(0, 1)], names: [] })),
    ];
  });
}

const importedAs = (path: string) => (IS_ITS_FOLDER.test(path) ? posix.basename(posix.dirname(path)) : stemOf(path));
const CRATE_ROOT = /(^|\/)src\/lib\.rs$/;

/** Tells from its text alone that a file imports none of these others, which spares parsing it. */
export function mayImportAny(paths: string[]): (importer: string, text: string) => boolean {
  const byName = groupBy(paths, importedAs);
  const hasCrateRoot = paths.some((path) => CRATE_ROOT.test(path));
  return (importer, text) => {
    const language = languageOf(importer);
    const isOther = (path: string) => path !== importer && languageOf(path) === language;
    // Every Go file names its own folder, as its package. A path that it imports ends in a quote.
    const words = language === 'go' ? (text.match(/(?<![\w-])[\w-]+(?=[^\w\n-]*["`])/g) ?? []) : wordsOf(text);
    return (language === 'rust' && hasCrateRoot) || words.some((word) => byName.get(word)?.some(isOther));
  };
}

/** The files that an import may mean, going by their names: those that fit the most of its steps. */
export function filesOf({ steps }: Import, importer: string, paths: string[]): string[] {
  const language = languageOf(importer);
  const isLast = /^(javascript|python|ruby|go)$/.test(language ?? '')
    ? (name: string) => steps.at(-1) === name
    : (name: string) => steps.includes(name);
  // What Rust takes straight from a crate is in the crate's root.
  const isRoot = (path: string) => steps.length === 2 && CRATE_ROOT.test(path);
  const named = paths.filter(
    (path) => path !== importer && (isRoot(path) || isLast(importedAs(path))) && languageOf(path) === language,
  );
  const closeness = (path: string) =>
    2 * wordsOf(path).filter((word) => steps.includes(word)).length - wordsOf(path).length / 100;
  const best = Math.max(...named.map(closeness));
  return named.filter((path) => closeness(path) > best - 1).slice(0, MAX_FILES_PER_IMPORT);
}
