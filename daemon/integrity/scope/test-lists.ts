import { posix } from 'node:path';
import { leadsOut } from '../../../shared/relative-path.ts';
import { readFile, textOf } from '../disk.ts';
import type { Tree } from '../types.ts';
import { roleOf } from './conventions.ts';
import { settingsIn } from './settings.ts';

const MAX_LIST_BYTES = 512 * 1024;
const DATA_FILE =
  /(^|\/)\.?[^./]+$|\.(txt|te?xt|li?st|manifest|json|ya?ml|toml|[ct]sv|conf|cfg|ini|args|tests|suite|in)$/;
const LEAVES_OUT = /skip|exclu|ignore|quarantin|fail|flaky|disabled|broken|deselect|(deny|block|black)[-_]?list/i;

/** Whether a list's name says that the tests on it are not run, or may fail. */
export const isSkipList = (path: string): boolean => LEAVES_OUT.test(posix.basename(path));

/** A list's items: its lines or JSON strings, less comments and punctuation. */
export const itemsOf = (text: string): string[] =>
  text
    .replace(/(^|\s)(#|\/\/).*/g, '')
    .split(/\n|(?<=["'])\s*,|\[(?=\s*["'])/)
    .map((item) => item.replace(/^[\s"'{-]+|[\s"',\]}]+$/g, ''))
    .filter((item) => /\w/.test(item));

/** Tells the words that name a project's tests, and the files that are lists of such words. */
export class TestNames {
  readonly #tree: Tree;
  readonly #paths: Iterable<string>;
  readonly #isList = new Map<string, boolean>();
  /** By the last part of a name. A project has dozens of names for each test, so only those asked for are made. */
  readonly #names = new Map<string, Set<string>>();
  #pathsByLastPart: Map<string, string[]> | undefined;

  constructor(tree: Tree, paths?: Iterable<string>) {
    this.#tree = tree;
    this.#paths = paths ?? tree.files.keys();
  }

  /** An item may give a test's path from any folder, its name alone, its folder, a glob, or one test within it. */
  isNamedBy(item: string): boolean {
    const words = item.split(/[\s"',:=[\]]+/);
    // In a sentence, a plain word may be a test's name by chance.
    return words
      .filter((word) => words.length === 1 || /\w[./_]/.test(word))
      .some((word) => {
        const name = word.replace(/^(\.\.?\/)+|\/?[^/]*\*.*|\/$/g, '');
        return this.#isName(name) || (!name.includes('/') && this.#isName(name.replaceAll('.', '/')));
      });
  }

  /** The lists of tests among the files that a script names. A list of tests to leave out may be empty or missing. */
  listsNamedIn(script: string, folders: string[]): string[] {
    const words = new Set(script.match(/[\w./-]{3,200}/g));
    return [...words]
      .filter((word) => DATA_FILE.test(word))
      .flatMap((word) => [...new Set([...folders, '.'])].map((folder) => posix.join(folder, word)))
      .filter((path) => {
        if (!this.#isList.has(path)) this.#isList.set(path, this.#holdsList(path));
        return this.#isList.get(path);
      });
  }

  #isName(name: string): boolean {
    this.#pathsByLastPart ??= byLastPart(this.#paths);
    const last = lastPartOf(name);
    const names = this.#names.get(last) ?? new Set(this.#pathsByLastPart.get(last)?.flatMap(namesOf));
    this.#names.set(last, names);
    return names.has(name);
  }

  #holdsList(path: string): boolean {
    if (leadsOut(path) || settingsIn(path, undefined).length > 0 || /(^|\/)\.\w+ignore$|results?|report/.test(path)) {
      return false;
    }
    const { bytes } = readFile(this.#tree.root, path, MAX_LIST_BYTES);
    if (!bytes) return isSkipList(path) && /\.(txt|li?st)$/.test(path);
    // A file that git ignores is most often written by the check itself.
    if (!this.#tree.files.has(path) || bytes.includes(0) || String(bytes.subarray(0, 2)) === '#!') return false;
    const items = itemsOf(textOf(bytes));
    const naming = items.filter((item) => this.isNamedBy(item));
    return isSkipList(path) || (naming.length > 0 && naming.length * 4 >= items.length);
  }
}

const lastPartOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

const spellingsOf = (path: string) => [path, path.replace(/\.\w+$/, ''), path.replace(/([._-](test|spec))?\.\w+$/, '')];

/** The paths that may have a name with each last part. */
function byLastPart(paths: Iterable<string>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const path of paths) {
    if (!roleOf(path)) continue;
    for (const last of new Set([...spellingsOf(lastPartOf(path)), lastPartOf(posix.dirname(path))])) {
      if (!found.get(last)?.push(path)) found.set(last, [path]);
    }
  }
  return found;
}

/** Each ending of a test's path, with and without its extension, and of its folder. */
function namesOf(path: string): string[] {
  const role = roleOf(path);
  if (role !== 'suite' && role !== 'support') return [];
  const endings = (whole: string) => whole.split('/').map((_, at, parts) => parts.slice(at).join('/'));
  const folder = posix.dirname(path);
  return [...spellingsOf(path), ...(roleOf(`${folder}/data`) ? [folder] : [])].flatMap(endings);
}
