import { posix } from 'node:path';
import { Pace } from '../../shared/pace.ts';
import { readText } from './disk.ts';
import { roleOf } from './scope/conventions.ts';
import { protectedFiles } from './scope/scope.ts';
import type { Baseline } from './store.ts';
import type { Aspect, Retitle, Terms, Tree, Weakening } from './types.ts';

// A test that keeps its code under a new title checks what it did, unless something goes by the title.

/** Options and settings with which runners pick tests by title, or order them by it. */
const PICKS_BY_TITLE =
  /grep|name[-_]?pattern|(skip|test)[-_]?pattern|--(filter|exclude-filter|match|example|name|tests|skip|deselect|exact|exclude|shard|partition)\b|[\s"'=.]-{0,2}test\.(run|skip)\b|[\s"'=]-(run|skip)\b|-D(it\.)?test\b|<(it\.)?test>|TestsMatching|TestCaseFilter|default-filter|python_functions|testMethodPrefix|modifyitems|full_description|TESTOPTS|\bmatch["']?:|MethodOrder/i;
/** Short options mean that only to a runner. */
const SHORT_OPTION = /((test|spec|mocha|jest|opts).*[\s"'=]|^[\s"']*)-[a-z]?[ktgfenEz]|\bava\b.*\s-m/m;
/** Code that can learn a test's title, or have a library file something under it. */
const READS_TITLE =
  /snapshot|golden|approv|cassette|\bvcr\b|regression\b.*[(,)]|screenshot|\bVerif(y|ier)\w*[(.]|\b(t|tt|b|tb|T\(\))\.(Name\(|name\b|title\b)|request\.(node|function)|\b(nodeid|_testMethodName|currentTest\w*|current_example|TestContext|testInfo|TestName|__name__\b(?! ==)|__method__|__FUNCTION__|__METHOD__)|CURRENT_TEST|self\.(id\(|name\b)|this(\.test\b|->(getName|name)\()|task\.name|example\.(description|metadata)|thread::current|MethodOrder|function (it|test)\(|\b(it|test) = (async )?(\(|function)/i;
/** Runners give a meaning to other characters, as Kotest does to `!` and TAP to `# SKIP`. */
const PLAIN_CHARACTER = /[\p{L}\p{N}_ ,.'`()/-]/u;

const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const timesIn = (text: string, title: string) =>
  text.split(new RegExp(`(?<!\\w)${title.replace(/[^\w\s]/g, (sign) => `\\${sign}`)}(?!\\w)`)).length - 1;
const isDefinition = (aspects: Aspect[]) => aspects.some((aspect) => aspect !== 'tests');

/** The weakenings, less those that only retitle tests on whose titles nothing depends. */
export async function withoutFreeRetitles(
  weakenings: Weakening[],
  baseline: Baseline,
  tree: Tree,
  terms: Terms,
): Promise<Weakening[]> {
  // With no command, nothing shows how the tests are run.
  if (terms.excusesTests || terms.commands.length === 0 || !weakenings.some(({ retitles }) => retitles)) {
    return weakenings;
  }
  const files: { path: string; aspects: Aspect[]; text: string }[] = [];
  const pace = new Pace();
  for (const [path, { aspects }] of await protectedFiles(tree, baseline.scope)) {
    if (aspects[0] === 'fixture') continue;
    const text = readText(tree.root, path);
    if (text === undefined) return weakenings;
    files.push({ path, aspects, text });
    if (pace.due()) await pace.rest();
  }
  const definitions = [
    ...terms.commands.map(({ argv }) => argv.join(' ')),
    ...files.filter(({ aspects }) => isDefinition(aspects)).map(({ aspects, text }) => aboutTests(aspects, text)),
  ].join('\n');
  if (PICKS_BY_TITLE.test(definitions) || SHORT_OPTION.test(definitions)) return weakenings;

  // Some runners take a part of a title with no option before it, as `cargo test parse` does.
  const words = [...new Set(definitions.match(/[\p{L}\p{N}_]{2,}/gu))];
  const paths = [...new Set([...tree.files.keys(), ...baseline.entries.map(({ path }) => path)])];
  const dataPaths = paths.filter((path) => roleOf(path) !== 'suite').map(letters);
  const isFree = (path: string, [old, now]: Retitle) => {
    const isFunctionName = /^\w+$/.test(old) && /^\w+$/.test(now);
    const stem = letters(old).replace(/^test/, '');
    return (
      [...now].every((character) => PLAIN_CHARACTER.test(character) || old.indexOf(character) > 0) &&
      /^[\p{L}\p{N}`]/u.test(now) &&
      !now.startsWith('f:') &&
      words.every((word) => old.includes(word) === now.includes(word)) &&
      !dataPaths.some((each) => each.includes(stem)) &&
      files.every(({ path: other, text }) => {
        if (canServe(other, path) && READS_TITLE.test(text)) return false;
        // Another test may depend on this one by name, or override it.
        if (!isFunctionName) return true;
        return other === path ? timesIn(text, now) === 1 && timesIn(text, old) === 0 : timesIn(text, now) === 0;
      })
    );
  };
  return weakenings.filter(({ path, retitles }) => !retitles?.every((retitle) => isFree(path, retitle)));
}

/** A manifest's other lines, such as its description, pick no tests. */
function aboutTests(aspects: Aspect[], text: string): string {
  if (!aspects.every((aspect) => /^(settings|build|script):/.test(aspect))) return text;
  const isRelevant = (line: string) =>
    /test|spec|mocha|jest|\bava\b|^\s*["']?-/i.test(line) || PICKS_BY_TITLE.test(line);
  return text.split('\n').filter(isRelevant).join('\n');
}

/** Whether code in one file can run as a part of the tests in another. */
const canServe = (path: string, tests: string): boolean =>
  path === tests ||
  posix.basename(path) === 'conftest.py' ||
  /setup/i.test(path) ||
  roleOf(path) === 'support' ||
  (/\.(go|java|kt|cs|php)$/.test(path) && posix.dirname(path) === posix.dirname(tests));
