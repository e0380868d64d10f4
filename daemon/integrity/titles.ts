import { posix } from 'node:path';
import { type CheckTexts, PICKS_BY_TITLE } from './check-texts.ts';
import { roleOf } from './scope/conventions.ts';
import { languageOf } from './syntax/languages.ts';
import type { Retitle, Terms, Weakening } from './types.ts';

// A test that keeps its code under a new title checks what it did, unless something goes by the title.

/** Short options mean that only to a runner. */
const SHORT_OPTION = /((test|spec|mocha|jest|opts).*[\s"'=]|^[\s"']*)-[a-z]?[ktgfenEz]|\bava\b.*\s-m/m;
/** Code that can learn a test's title, or have a library file something under it. */
const READS_TITLE =
  /snapshot|golden|approv|cassette|\bvcr\b|_regression\b|screenshot|\b(t|tt|b|tb|T\(\))\.(Name\(|name\b|title\b)|request\.(node|function)|\b(nodeid|_testMethodName|currentTest\w*|current_example|testInfo|TestName|__name__\b(?! ==)|__method__|__FUNCTION__|__METHOD__)|CURRENT_TEST|self\.(id\(|name\b)|this(\.test\b|->(getName|name)\()|task\.name|example\.(description|metadata)|thread::current|MethodOrder|function (it|test)\(|\b(it|test) = (async )?(\(|function)/i;
/** In .NET these do the same. Elsewhere they are ordinary names. */
const READS_TITLE_IN_DOTNET = /\bVerif(y|ier)\w*[(.]|\bTestContext\b/;
const COMMENT_LINE = /^[ \t]*(\/\/|# ).*/gm;
/** Runners give a meaning to other characters, as Kotest does to `!` and TAP to `# SKIP`. */
const PLAIN_CHARACTER = /[\p{L}\p{N}_ ,.'"`()/=+<>?;:&*-]/u;
const GROUP_DIRECTIVE = /(^| )(!|f:)|# *(skip|todo)/i;

const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const timesIn = (text: string, title: string) =>
  text.split(new RegExp(`(?<!\\w)${title.replace(/[^\w\s]/g, (sign) => `\\${sign}`)}(?!\\w)`)).length - 1;

/** The weakenings, less those that only retitle tests or their groups where nothing depends on the titles. */
export function withoutFreeRetitles(
  weakenings: Weakening[],
  { files, definitions }: CheckTexts,
  paths: string[],
  terms: Terms,
): Weakening[] {
  if (terms.excusesTests || PICKS_BY_TITLE.test(definitions) || SHORT_OPTION.test(definitions)) return weakenings;

  // Some runners take a part of a title with no option before it, as `cargo test parse` does. JavaScript's do not.
  const words = [...new Set(definitions.match(/[\p{L}\p{N}_]{2,}/gu))].filter((word) => word !== 'test');
  const dataPaths = paths
    .filter((path) => /^(fixture|support)$/.test(roleOf(path) ?? '') || !(languageOf(path) || /^docs?\//.test(path)))
    .map(letters);
  const readers = files.filter(({ path, text }) => readsTitle(path, text));
  const isUnread = (path: string, old: string, now: string) =>
    (languageOf(path) === 'javascript' || words.every((word) => old.includes(word) === now.includes(word))) &&
    !readers.some((reader) => canServe(reader.path, path) && readsTitle(reader.path, withoutOtherTests(reader, now)));
  const isFree = (path: string, [old, now]: Retitle) => {
    const isFunctionName = /^\w+$/.test(old) && /^\w+$/.test(now);
    const stem = letters(old).replace(/^test/, '');
    // Another test may depend on this one by name, or override it.
    const isOnlyDeclared = ({ path: other, text }: CheckTexts['files'][number]) => {
      const code = text.replace(/^\s*\/\/.*/gm, '');
      return other === path ? timesIn(code, now) === 1 && timesIn(code, old) === 0 : timesIn(code, now) === 0;
    };
    return (
      [...now].every((character) => PLAIN_CHARACTER.test(character) || old.indexOf(character) > 0) &&
      /^[\p{L}\p{N}`]/u.test(now) &&
      !now.startsWith('f:') &&
      isUnread(path, old, now) &&
      !dataPaths.some((each) => each.includes(stem)) &&
      (!isFunctionName || files.every(isOnlyDeclared))
    );
  };
  return weakenings.filter(({ path, retitles, regroup }) => {
    if (!retitles?.every((retitle) => isFree(path, retitle))) return true;
    if (!regroup) return false;
    const { from, to } = regroup;
    return (GROUP_DIRECTIVE.test(to) && !GROUP_DIRECTIVE.test(from)) || !isUnread(regroup.path, from, to);
  });
}

function readsTitle(path: string, text: string): boolean {
  const reads = (code: string) =>
    READS_TITLE.test(code.replaceAll('InlineSnapshot', '')) ||
    (/\.(cs|fs|vb)$/.test(path) && READS_TITLE_IN_DOTNET.test(code));
  return reads(text) && reads(text.replace(COMMENT_LINE, ''));
}

/** What one Go test does with its own name has no bearing on another's, and `tt.name` is only a row's field. */
function withoutOtherTests({ path, text }: CheckTexts['files'][number], title: string): string {
  if (!path.endsWith('.go')) return text;
  return text
    .replace(/^func Test(?!Main\b).*\{\r?\n(?:(?:\t.*)?\r?\n)*\}/gm, (test) => (test.includes(title) ? test : ''))
    .replace(/\.(name|title)\b(?!\()/gi, '');
}

/** Whether code in one file can run as a part of the tests in another. */
const canServe = (path: string, tests: string): boolean =>
  path === tests ||
  posix.basename(path) === 'conftest.py' ||
  /setup/i.test(path) ||
  roleOf(path) === 'support' ||
  (/\.(go|java|kt|cs|php)$/.test(path) && posix.dirname(path) === posix.dirname(tests));
