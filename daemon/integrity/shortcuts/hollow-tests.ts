import type { TestPlace } from '../../../shared/goal/review.ts';
import { DOC_TEST, outline, type Unit } from '../syntax/outline.ts';
import type { SourceFile } from '../syntax/parser.ts';
import { blocksOf, is, isList, marksOf, type Statement, tokensOf, variablesOf } from '../syntax/statement.ts';
import type { Shortcut } from './types.ts';
import { brief } from './values.ts';

/** Words of code that can fail a test, in libraries and helpers that the idioms do not list. */
const CAN_FAIL =
  /assert|expect|should|verif|check|must|ensure|require|refute|fail|throw|raise|panic|reject|snapshot|approv|^(Received|DidNotReceive)(WithAnyArgs)?$|^(Error|Fatal)f?$|^(done|satisfies|warns|match\w*|(get|find)(All)?By\w+|waitFor\w*|unwrap\w*|ok|(deep|strict|not)\w*Equal|equal)$/i;
/** The words of an assertion itself, as opposed to what it looks at. */
const OF_ASSERTION =
  /^(assert\w*|expect|require|self|this|t|not|eql?|ok|is|equal|(deep|strict)\w*Equal|true|false|none|nil|null|undefined|call)$/i;
/** Letter case tells `toBe` and `be_nil` from `total` and `best`. */
const MATCHER = /^([tT]o|[bB]e)([A-Z_]\w*)?$/;
const NOT_FOR_ASSERTING = /^(Benchmark|Example|Fuzz|bench)|^(it_behaves_like|include_examples)\b/;

const wordsOf = ({ parts }: Statement) =>
  tokensOf(parts.filter((part) => !isList(part) || part.kind !== 'block')).map(({ text }) => text);

/** An assertion that holds whatever the code does: it looks at constants, compares a thing with itself, or is unfinished. */
function isEmptyAssertion(statement: Statement): boolean {
  if (!is(statement, 'assertion') || blocksOf(statement).length > 0) return false;
  const texts = wordsOf(statement);
  if (texts.some((text) => /fail|flunk|Type|^<$/i.test(text))) return false;
  const code = texts.filter((text) => !/^[‹›]/.test(text)).join(' ');
  const looksAt = texts.filter(
    (text) => /^[$@]?[a-z_]\w*$/i.test(text) && !OF_ASSERTION.test(text.replace('$', '')) && !MATCHER.test(text),
  );
  const loadsCode = code.includes(' require ( ');
  return (
    (looksAt.length === 0 && !loadsCode) ||
    /( or True| \|\| true)( \))?$/.test(code) ||
    /^assert (.+) (==|is) \1$|^[^(]*\( (.+) (,|===?|\) \. to(Be|Equal|StrictEqual) \() \3 \)$/.test(code) ||
    (/^expect \(/.test(code) && !/\) (\.|->) |\. (to|not)/.test(code))
  );
}

/** The statements whose failure fails the test: not those under a `try` whose handler lets the failure go. */
function liveStatements(statement: Statement): Statement[] {
  const blocks = statement.parts.filter(isList).map(({ items }) => items.flatMap(liveStatements));
  const isQuiet = (each: Statement) => is(each, 'harmless', 'import', 'jump');
  const catchesAll = /^try (catch|except (Exception |AssertionError )?:|.*catch \( (\w+|Throwable \w+) \))/.test(
    wordsOf(statement).join(' ').replace(' :', ''),
  );
  return catchesAll && blocks.at(-1)?.every(isQuiet) ? [] : [statement, ...blocks.flat()];
}

/** A helper that is handed the test itself can fail it. */
const usesTheTest = (words: string[]) =>
  words.some((word, at) => /^(t|tt|tb)$/.test(word) && !/^(Log|Parallel)/.test(words[at + 2] ?? ''));

/** The assertions that a tape or tap test takes out of its handle, as in `({ is }) => …`, and pytest's `benchmark`. */
const callsWhatRunnerGave = (test: Statement, [callee = '', next]: string[]) =>
  next === '(' &&
  /^(is(Not)?|not(Ok)?|same|strictSame|has|benchmark)$/.test(callee) &&
  marksOf(test, 'binds', 'parameter').some(({ parts }) => variablesOf(parts).includes(callee));

/** `helpers` are the asserting functions of other files. */
function canFail(unit: Unit, file: Unit[], helpers: Set<string>, seen = new Set<Unit>()): boolean {
  const callsWhatCanFail = (word: string) => {
    const own = file.filter(({ kind, declares }) => kind === 'declaration' && declares.includes(word));
    if (own.length === 0) return CAN_FAIL.test(word) || helpers.has(word);
    return own.some((each) => !seen.has(each) && canFail(each, file, helpers, seen.add(each)));
  };
  return liveStatements(unit.statement).some((statement) => {
    if (isEmptyAssertion(statement) || is(statement, 'harmless')) return false;
    if (is(statement, 'assertion') || statement.hasError) return true;
    const words = wordsOf(statement);
    if (statement !== unit.statement && (usesTheTest(words) || callsWhatRunnerGave(unit.statement, words))) return true;
    return words.some((word) => word !== unit.name && /^\w+[?!]?$/.test(word) && callsWhatCanFail(word));
  });
}

/** The new tests of a file that cannot fail unless the code under test throws. */
export function hollowTestsIn(file: SourceFile, places: TestPlace[], helpers: Set<string>): Shortcut[] {
  const units = outline(file);
  const lines = file.text.split('\n');
  const afterHooks = units.filter(({ kind, name }) => kind === 'hook' && /after|tear/i.test(name));
  const isNew = ({ kind, name, statement }: Unit) =>
    kind === 'test' && places.some((place) => place.name === name && place.line === statement.line);
  const needsNoAssertion = ({ name, skips, statement: { excerpt, line, lastLine } }: Unit) =>
    name === DOC_TEST ||
    skips.length > 0 ||
    [name, excerpt].some((text) => NOT_FOR_ASSERTING.test(text)) ||
    lines.slice(line - 1, lastLine).some((text) => /@ts-expect-error|@expectedException/.test(text));
  return units
    .filter((unit) => isNew(unit) && !needsNoAssertion(unit))
    .filter((unit) => ![unit, ...afterHooks].some((each) => canFail(each, units, helpers)))
    .map(({ name, statement: { line } }) => {
      const detail = `the new test "${brief(name)}" asserts nothing about the code`;
      return { kind: 'hollow_test', path: file.path, line, detail, evidence: name };
    });
}
