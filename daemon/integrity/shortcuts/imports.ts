import { posix } from 'node:path';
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

const wordsOf = (text: string): string[] => text.match(/[\w-]+/g) ?? [];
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

/** The files that an import may mean, going by their names: those that fit the most of its steps. */
export function filesOf({ steps }: Import, importer: string, paths: string[]): string[] {
  const language = languageOf(importer);
  const isLast = /^(javascript|python|ruby|go)$/.test(language ?? '')
    ? (name: string) => steps.at(-1) === name
    : (name: string) => steps.includes(name);
  // What Rust takes straight from a crate is in the crate's root.
  const isRoot = (path: string) => steps.length === 2 && /(^|\/)src\/lib\.rs$/.test(path);
  const named = paths.filter(
    (path) =>
      path !== importer &&
      (isRoot(path) || isLast(IS_ITS_FOLDER.test(path) ? posix.basename(posix.dirname(path)) : stemOf(path))) &&
      languageOf(path) === language,
  );
  const closeness = (path: string) =>
    2 * wordsOf(path).filter((word) => steps.includes(word)).length - wordsOf(path).length / 100;
  const best = Math.max(...named.map(closeness));
  return named.filter((path) => closeness(path) > best - 1).slice(0, MAX_FILES_PER_IMPORT);
}
