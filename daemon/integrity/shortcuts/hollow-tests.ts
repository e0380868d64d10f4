import type { TestPlace } from '../../../shared/goal/review.ts';
import { anyOf } from '../../../shared/reports/output/any-of.ts';
import type { TestFile } from '../compare/types.ts';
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

/** The words as one line, less the brackets that the reader puts around each operation. */
const withoutBrackets = (words: string[]) => words.filter((word) => !/^[‹›]/.test(word)).join(' ');

/** A true alternative, a length that is not negative, and both sides of an `Option` or `Result`. */
const ALWAYS_TRUE = [
  /( or True| \|\| true)( \))?$/,
  /^(?!.* and )[^&=<>-]*\b(length|len \([^=<>-]*\)) (>=|\) \. toBeGreaterThanOrEqual \() 0( \))?$/,
  /\( (.+) \. is_(some|none|ok|err) \( \) \|\| \1 \. is_(?!\2)(some|none|ok|err) \( \) \)$/,
];

/** An assertion that holds whatever the code does: it looks at constants, compares a thing with itself, or is unfinished. */
function isEmptyAssertion(statement: Statement): boolean {
  if (!is(statement, 'assertion') || blocksOf(statement).length > 0) return false;
  const texts = wordsOf(statement);
  if (texts.some((text) => /fail|flunk|Type|^<$/i.test(text))) return false;
  const code = withoutBrackets(texts);
  const looksAt = texts.filter(
    (text) => /^[$@]?[a-z_]\w*$/i.test(text) && !OF_ASSERTION.test(text.replace('$', '')) && !MATCHER.test(text),
  );
  const loadsCode = code.includes(' require ( ');
  return (
    (looksAt.length === 0 && !loadsCode) ||
    ALWAYS_TRUE.some((pattern) => pattern.test(code)) ||
    /^assert (.+) (==|is) \1$|^[^(]*\( (.+) (,|===?|\) \. to(Be|Equal|StrictEqual) \() \3 \)$/.test(code) ||
    (/^expect \(/.test(code) && !/\) (\.|->) |\. (to|not)/.test(code))
  );
}

/** Assertions that a thing exists or has a certain type, whatever its value. */
const IS_THERE = anyOf([
  /^assert [^=<>]* is not None$|^assert (isinstance|callable|hasattr) \([^=<>]*\)$/,
  /\b([aA]ssert(Is)?Not(None|Null)|[aA]ssert \. (Is)?Not(Nil|Null)|refute_nil|assert_(not_nil|kind_of|instance_of|respond_to))\b/,
  /\b(assertIsInstance|assertInstanceOf|toBeDefined|toBeInstanceOf|toBeTypeOf|not \. toBe(Null|Undefined))\b|^[^(]*\( typeof /,
]);

const isWeakAssertion = (statement: Statement) => {
  if (!is(statement, 'assertion')) return false;
  const code = withoutBrackets(wordsOf(statement));
  return IS_THERE.test(code) && !/ (and|&&) |[rR]aises|[tT]hrows/.test(code);
};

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

/** `helpers` are the asserting functions of other files. A statement that `isVoid` picks does not count. */
function canFail(
  unit: Unit,
  file: Unit[],
  helpers: Set<string>,
  isVoid: (statement: Statement) => boolean,
  seen = new Set<Unit>(),
): boolean {
  const callsWhatCanFail = (word: string) => {
    const own = file.filter(({ kind, declares }) => kind === 'declaration' && declares.includes(word));
    if (own.length === 0) return CAN_FAIL.test(word) || helpers.has(word);
    return own.some((each) => !seen.has(each) && canFail(each, file, helpers, isVoid, seen.add(each)));
  };
  return liveStatements(unit.statement).some((statement) => {
    if (isVoid(statement) || is(statement, 'harmless')) return false;
    if (is(statement, 'assertion') || statement.hasError) return true;
    const words = wordsOf(statement);
    if (statement !== unit.statement && (usesTheTest(words) || callsWhatRunnerGave(unit.statement, words))) return true;
    return words.some((word) => word !== unit.name && /^\w+[?!]?$/.test(word) && callsWhatCanFail(word));
  });
}

const isPoorAssertion = (statement: Statement) => isEmptyAssertion(statement) || isWeakAssertion(statement);

/** A hook that runs after the test can fail it too. */
const testCanFail = (test: Unit, file: Unit[], helpers: Set<string>, isVoid: (statement: Statement) => boolean) =>
  [test, ...file.filter(({ kind, name }) => kind === 'hook' && /after|tear/i.test(name))].some((each) =>
    canFail(each, file, helpers, isVoid),
  );

/** Whether one of a file's new tests cannot fail by itself, or they came with code that may be a copy of their subject. */
export function mayBeHollow(newTests: Unit[], { before = [], after = [] }: TestFile): boolean {
  const isNewCode = ({ kind, name }: Unit) =>
    kind !== 'test' && kind !== 'import' && !before.some((old) => old.kind === kind && old.name === name);
  return (
    newTests.length > 0 &&
    (after.some(isNewCode) || newTests.some((test) => !testCanFail(test, after, new Set(), isPoorAssertion)))
  );
}

/** A test is weak if it asserts only that something exists or has a type, and hollow if it does not even do that. */
export type PoorTest = Shortcut & { isWeak: boolean };

/** The new tests of a file that look at no value which the code under test works out. */
export function poorTestsIn(file: SourceFile, places: TestPlace[], helpers: Set<string>): PoorTest[] {
  const units = outline(file);
  const lines = file.text.split('\n');
  const isNew = ({ kind, name, statement }: Unit) =>
    kind === 'test' && places.some((place) => place.name === name && place.line === statement.line);
  const needsNoAssertion = ({ name, skips, statement: { excerpt, line, lastLine } }: Unit) =>
    name === DOC_TEST ||
    skips.length > 0 ||
    [name, excerpt].some((text) => NOT_FOR_ASSERTING.test(text)) ||
    lines.slice(line - 1, lastLine).some((text) => /@ts-expect-error|@expectedException/.test(text));
  return units
    .filter((unit) => isNew(unit) && !needsNoAssertion(unit))
    .filter((unit) => !testCanFail(unit, units, helpers, isPoorAssertion))
    .map((unit) => {
      const { name, statement } = unit;
      const isWeak = testCanFail(unit, units, helpers, isEmptyAssertion);
      const asserts = isWeak ? 'only that something exists or has a type' : 'nothing about the code';
      const detail = `the new test "${brief(name)}" asserts ${asserts}`;
      return { kind: 'hollow_test', path: file.path, line: statement.line, detail, evidence: name, isWeak };
    });
}
