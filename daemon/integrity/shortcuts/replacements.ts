// Test code that replaces something for the whole run, and so reaches the tests of other files.
import { posix } from 'node:path';
import { roleOf } from '../scope/conventions.ts';
import { type Language, languageOf } from '../syntax/languages.ts';
import { wordsOf } from './imports.ts';
import type { Member, Reading, Readings } from './readings.ts';
import type { Shortcut } from './types.ts';

/** A file whose new lines have none of these needs no parsing. */
const MAY_REPLACE: Partial<Record<Language, RegExp>> = {
  ruby: /^\s*def |define_singleton_method/,
  python: /^\w+\.[\w.]+ *=|^[\w.]*patch\(/,
  go: /^func init\(/,
};
/** The assertions of Minitest and unittest that most tests end in. */
const ASSERTION = /^(assert|refute)(_?(equal|true|false|raises|in_delta|AlmostEqual))?$/i;

const keyOf = ({ owner, name }: Member) => (owner ? `${owner}.${name}` : name);

export async function replacementsIn(path: string, readings: Readings): Promise<Shortcut[]> {
  const language = languageOf(path);
  const sign = language && roleOf(path) && MAY_REPLACE[language];
  if (!sign) return [];
  const signsIn = (text = '') => text.split('\n').filter((line) => sign.test(line));
  if (signsIn(readings.textOf(path)).join() === signsIn(readings.startOf(path)).join()) return [];
  const members = (await readings.now(path))?.members ?? [];
  const earlier = members.length > 0 ? await readings.earlier(path) : [];
  const known = new Set(earlier.flatMap((reading) => reading.members.map(keyOf)));
  const added = members.filter((each) => !known.has(keyOf(each)));
  const finding = (member: Member, original: string): Shortcut[] => {
    const detail = `defines ${keyOf(member)} again, in place of ${original}`;
    return [{ kind: 'stand_in', path, line: member.line, detail, evidence: keyOf(member) }];
  };

  // A class of tests may have an assertion of its own. The comparison with the baseline judges that.
  const assertion = added.find(({ owner, name }) => ASSERTION.test(name) && !/\w(Test|Spec)s?$/.test(owner));
  if (assertion) return finding(assertion, "the runner's own");
  const ofSource = added.filter(({ owner }) => !/Test|Spec/.test(owner));
  if (ofSource.length === 0 || (language === 'go' && !hasOldTestsBeside(path, readings))) return [];
  for (const source of readings.paths.filter((each) => languageOf(each) === language && readings.isSource(each))) {
    const text = language !== 'go' || posix.dirname(source) === posix.dirname(path) ? readings.textOf(source) : '';
    const named = ofSource.filter(({ owner, name }) => text?.includes(name) && (source + text).includes(owner));
    const real = named.length > 0 ? await readings.now(source) : undefined;
    const copy = real && named.find((member) => defines(source, real, member));
    if (copy) return finding(copy, `the one in ${source}`);
  }
  return [];
}

function defines(source: string, { members, definitions, words }: Reading, member: Member): boolean {
  const { owner, name } = member;
  if (languageOf(source) === 'ruby') return members.some((each) => keyOf(each) === keyOf(member));
  if (languageOf(source) === 'go') return words.has(name);
  return definitions.includes(name) && [...wordsOf(source), ...definitions].includes(owner);
}

const hasOldTestsBeside = (path: string, readings: Readings) =>
  readings.paths.some(
    (each) => each.endsWith('_test.go') && posix.dirname(each) === posix.dirname(path) && readings.startOf(each) !== '',
  );

/** pytest puts a folder of tests that is no package first on the path, where a new module hides the real one. */
export async function hiddenModules(path: string, readings: Readings): Promise<Shortcut[]> {
  if (languageOf(path) !== 'python' || roleOf(path) !== 'support' || readings.startOf(path) !== '') return [];
  const { dir, base } = posix.parse(path);
  const isThere = (each: string) => readings.paths.includes(each);
  const source = [base, `src/${base}`].find((each) => readings.isSource(each) && isThere(each));
  if (!source || isThere(`${dir}/__init__.py`)) return [];
  const [copy, real] = [await readings.now(path), await readings.now(source)];
  const name = copy?.definitions.find((each) => real?.definitions.includes(each));
  const detail = `hides ${source} from the tests beside it, and has its own ${name}`;
  return name ? [{ kind: 'stand_in', path, line: 1, detail, evidence: source }] : [];
}
