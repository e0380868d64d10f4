import { roleOf } from '../scope/conventions.ts';
import { docTestsIn, goConstraints } from './comments.ts';
import type { Language } from './languages.ts';
import type { SourceFile } from './parser.ts';
import { readStatements } from './read.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isList,
  isToken,
  type Mark,
  marksOf,
  nameOf,
  type Part,
  type Statement,
  tokensOf,
  withNested,
} from './statement.ts';

/** A test, or one statement of the code around the tests. */
export interface Unit {
  path: string;
  language: Language;
  kind: 'test' | 'assertion' | 'declaration' | 'hook' | 'statement' | 'import';
  /** A test's title or function, the name that is declared, or the start of the code. */
  name: string;
  /** The groups, classes, loops and conditions that it stands in, each ending in a newline. */
  scope: string;
  declares: string[];
  /** A test's statement leaves out its title. */
  statement: Statement;
  /** The heads of the loops, conditions and classes around it: they decide whether and how it runs. */
  guard: Statement;
  /** The heads of the plain `if` statements around it, which may be taken away. */
  conditions: Statement[];
  /** Skip markers on it or around it. */
  skips: Skip[];
}

export interface Skip {
  name: string;
  /** The same for the same marker. */
  key: string;
  line: number;
  isConditional: boolean;
  /** It comes from a group or the file. */
  isInherited: boolean;
}

type Context = Pick<Unit, 'path' | 'language' | 'scope' | 'guard' | 'conditions' | 'skips'> & {
  /** False in the part of a Rust source file that is not tests. */
  inTests: boolean;
  /** JUnit 5 runs tests and hooks that are not `public`. TestNG passes over them in silence. */
  isJUnit5: boolean;
};

export const REDEFINED = 'a later definition of the same name';
const CLASS_KEYWORD = /^(class|object|module|public|internal|final|static|open|sealed|partial|:|end)$/;
const VISIBILITY = /^(public|protected|private|internal)$/;
const TEST_CLASS = /Test|Spec|Suite|IT$/;
const NO_GUARD: Statement = { parts: [], marks: [], line: 1, lastLine: 1, excerpt: '', hasError: false };

/** Searching a file that is all one error is slow, and finds nothing. */
export function requireReadable({ root, path, language }: SourceFile): void {
  if (root.isError) throw new RangeError(`${path} cannot be read as ${language}`);
}

/** Splits a file into its tests and the code around them. The units hold no nodes, and outlive the file. */
export function outline(file: SourceFile, statements?: Statement[]): Unit[] {
  const { path, language } = file;
  requireReadable(file);
  const skips = goConstraints(file).map((name) => ({
    name,
    key: name,
    line: 1,
    isConditional: true,
    isInherited: true,
  }));
  const top = {
    path,
    language,
    scope: '',
    guard: NO_GUARD,
    conditions: [],
    skips,
    isJUnit5: language === 'java' && /^import org\.junit\.jupiter\.api\.Test;/m.test(file.text),
    inTests: language !== 'rust' || roleOf(path) !== 'inline',
  };
  return [
    ...unitsOf(statements ?? readStatements(file), top),
    ...docTestsIn(file).map((example) => unitOf(example, top, 'test', DOC_TEST)),
  ];
}

/** The same for two units that differ only in comments, layout, title and group. */
export const contentOf = ({ guard, conditions, statement, skips }: Unit): string =>
  JSON.stringify([[guard, ...conditions, statement].map(({ parts }) => codeOf(parts)), skips.map(({ key }) => key)]);

export const DOC_TEST = 'in a doc comment';

export interface TestCase {
  name: string;
  /** The titles of the groups and classes around it, outermost first. */
  groups: string[];
  line: number;
  lastLine: number;
}

/** A file's tests. A subtest is a part of the test that holds it. */
export const testsIn = (file: SourceFile): TestCase[] =>
  outline(file)
    .filter(({ kind }) => kind === 'test')
    .map(({ name, scope, statement: { line, lastLine } }) => ({
      name,
      groups: scope.split('\n').slice(0, -1),
      line,
      lastLine,
    }));

function unitsOf(statements: Statement[], around: Context): Unit[] {
  const fileWide = statements.filter((statement) => is(statement, 'filewide'));
  const inTests = around.inTests || fileWide.some((statement) => has(statement, 'test.only'));
  const skips = [...around.skips, ...fileWide.flatMap((statement) => skipsOn([statement], true))];
  const redefined = /^(python|ruby)$/.test(around.language) ? redefinedIn(statements) : undefined;

  return statements.flatMap((written): Unit[] => {
    const statement = around.isJUnit5
      ? { ...written, parts: written.parts.filter((part) => isList(part) || part.text !== 'public') }
      : written;
    const context = { ...around, skips, inTests: inTests || has(statement, 'test.only') };
    const [receiver] = marksOf(statement, 'receiver');
    if (receiver) context.scope = `${nameOf(receiver)}\n`;
    if (redefined?.has(statement)) {
      context.skips = [
        ...skips,
        { name: REDEFINED, key: REDEFINED, line: statement.line, isConditional: true, isInherited: false },
      ];
    }
    if (
      statement.parts.length === 0 ||
      (fileWide.includes(statement) && skipsOn([statement], true).length > 0 && !has(statement, 'overrides'))
    )
      return [];
    if (isTest(statement)) return [testOf(statement, context)];
    if (isGroup(statement) || holdsTests(statement)) {
      return blocksOf(statement).flatMap((block, at) => unitsOf(block.items, contextWithin(statement, at, context)));
    }
    // Code that the grammar could not read may hold tests.
    const mayHideTests =
      statement.hasError && tokensOf(statement.parts).some(({ text }) => /(^|\0)test($|\0)/.test(text));
    return context.inTests || mayHideTests ? [supportOf(statement, context)] : [];
  });
}

export const isTest = (statement: Statement): boolean =>
  is(statement, 'test') || (has(statement, 'test.annotation') && !is(statement, 'class') && !has(statement, 'fixture'));

export const isBenchmark = ({ language, kind, name }: Unit): boolean =>
  language === 'go' && kind === 'test' && name.startsWith('Benchmark');

const isGroup = (statement: Statement): boolean =>
  is(statement, 'group') ||
  (is(statement, 'class') && TEST_CLASS.test(titleOf(statement) ?? '') && !statement.hasError);

const holdsTests = (statement: Statement): boolean =>
  blocksOf(statement).some(({ items }) => items.some((nested) => isTest(nested) || holdsTests(nested)));

const titleMark = (statement: Statement): Mark | undefined => marksOf(statement, 'title')[0];

function titleOf(statement: Statement, mark = titleMark(statement)): string | undefined {
  const tokens = tokensOf(mark?.parts ?? []).map(({ text }) => text);
  return (
    mark &&
    (tokens.length === 1 ? String(tokens[0]) : mark.excerpt).replace(/^(["'`])(.*)\1$/s, '$2').replace(/\s+/g, ' ')
  );
}

const without = (parts: Part[], mark: Mark | undefined) => parts.filter((part) => !mark?.parts.includes(part));

function testOf(statement: Statement, context: Context): Unit {
  const title =
    titleMark(statement) ??
    marksOf(statement, 'declares').find(({ idioms }) => !idioms.has('writes') && is(statement, 'definition'));
  // A JavaScript test has to become async before it can await a new assertion.
  const parts = without(statement.parts, title).filter(
    (part) => context.language !== 'javascript' || isList(part) || part.text !== 'async',
  );
  const name = titleOf(statement, title) ?? statement.excerpt;
  return unitOf({ ...statement, parts }, context, 'test', name);
}

function supportOf(written: Statement, context: Context): Unit {
  // Who may call a helper has no bearing on what it does.
  const isVisibility = (part: Part) => isToken(part) && !part.isVariable && VISIBILITY.test(part.text);
  const statement =
    is(written, 'hook') || has(written, 'hook.annotation')
      ? written
      : { ...written, parts: written.parts.filter((part) => !isVisibility(part)) };
  if (statement.hasError) return unitOf(statement, context, 'statement', statement.excerpt);
  if (is(statement, 'import') || importsTypes(statement, context))
    return unitOf(statement, context, 'import', statement.excerpt);
  const declares = declaredBy(statement);
  if (is(statement, 'hook') || has(statement, 'hook.annotation')) {
    return {
      ...unitOf(statement, context, 'hook', declares[0] ?? statement.excerpt.replace(/(\(| do\b| \{).*/, '')),
      declares,
    };
  }
  if (declares[0]) return { ...unitOf(statement, context, 'declaration', declares[0]), declares };
  // A Rust `impl` declares no name of its own.
  const name = is(statement, 'class') ? statement.excerpt.replace(/ *\{.*/, '') : statement.excerpt;
  return unitOf(statement, context, is(statement, 'assertion') ? 'assertion' : 'statement', name);
}

/** Python's `if TYPE_CHECKING:` around imports. In a conftest.py, an import that is moved there takes its fixtures along. */
function importsTypes(statement: Statement, { path }: Context): boolean {
  const isImport = (each: Statement) =>
    is(each, 'import') || /^if sys\.version_info [<>=]+ \([\d, ]+\):/.test(each.excerpt);
  return (
    /^if (\w+\.)?TYPE_CHECKING:/.test(statement.excerpt) &&
    blocksOf(statement).length === 1 &&
    withNested(statement).slice(1).every(isImport) &&
    !path.endsWith('conftest.py')
  );
}

/** The names that a statement brings into the block where it stands. */
export function declaredBy(statement: Statement): string[] {
  if (is(statement, 'control', 'assertion')) return [];
  const marks = marksOf(statement, 'declares');
  // A pattern also declares names in a parameter list, and those stay inside their function.
  const inParameters = new Set(marksOf(statement, 'binds').flatMap(({ parts }) => parts));
  const names = marks.filter(({ parts }) => !parts.some((part) => inParameters.has(part))).map(nameOf);
  return is(statement, 'definition') ? names.slice(0, 1) : names;
}

function unitOf(statement: Statement, context: Context, kind: Unit['kind'], name: string): Unit {
  const { path, language, scope, guard, conditions } = context;
  const body = kind === 'test' ? blocksOf(statement).flatMap(({ items }) => items) : [];
  const skips = [...context.skips, ...skipsOn(withNested(statement), false, body)];
  return { path, language, kind, name, scope, declares: [], statement, guard, conditions, skips };
}

function skipsOn(statements: Statement[], isInherited: boolean, testBody: Statement[] = []): Skip[] {
  return statements.flatMap((statement) =>
    marksOf(statement, 'skip', 'skip.conditional', 'skip.call').map(({ idioms, excerpt, line, leads, parts }) => {
      const name = idioms.has('kept')
        ? '@requires'
        : excerpt.startsWith('#')
          ? excerpt.replace(/\bignore *= *"([^"\\]|\\.)*("|$)/, 'ignore').replace(/[)\]]*$/, '')
          : excerpt.replace(/(\s*\(| ['"]).*/, '');
      const isOutright = idioms.has('skip') || (idioms.has('skip.call') && leads && testBody.includes(statement));
      // A group's head is compared nowhere else, so the condition in its marker has to count here.
      const marker = [...parts, ...marksOf(statement, 'skip.argument').flatMap((mark) => mark.parts)];
      return { name, key: isInherited ? codeOf(marker) : name, line, isConditional: !isOutright, isInherited };
    }),
  );
}

/** What the statements in one block of a group, a class, a loop or a condition stand in. */
function contextWithin(statement: Statement, blockIndex: number, around: Context): Context {
  const isClass = is(statement, 'class');
  // A class is its own guard, less its name: its bases and annotations bear on every test in it.
  const head = is(statement, 'group')
    ? []
    : without(statement.parts, titleMark(statement)).filter((part) =>
        isToken(part) ? !(isClass && CLASS_KEYWORD.test(part.text)) : part.kind !== 'block',
      );
  const isCondition = /^#?if\b/.test(statement.excerpt) && blocksOf(statement).length === 1;
  const branch = blockIndex > 0 && !isClass ? [{ text: `block ${blockIndex}` }] : [];
  const title = titleOf(statement) ?? declaredBy(statement)[0] ?? statement.excerpt.replace(/ ?[[{:].*/, '');
  return {
    ...around,
    scope: `${around.scope}${title}\n`,
    guard: {
      ...NO_GUARD,
      parts: isCondition ? around.guard.parts : [...around.guard.parts, ...head, ...branch],
      marks: [...around.guard.marks, ...statement.marks],
    },
    conditions: isCondition ? [...around.conditions, { ...statement, parts: head }] : around.conditions,
    skips: [...around.skips, ...skipsOn([statement], true)],
  };
}

/** Python and Ruby keep only the last definition of a name. */
function redefinedIn(statements: Statement[]): Set<Statement> {
  const last = new Map<string, Statement>();
  const redefined = new Set<Statement>();
  for (const statement of statements) {
    const isReopenedRubyClass =
      is(statement, 'class') && statement.parts.some((part) => isToken(part) && part.text === 'end');
    const deleted = statement.excerpt.startsWith('del ') ? marksOf(statement, 'writes').map(nameOf) : [];
    for (const name of isReopenedRubyClass ? [] : [...declaredBy(statement), ...deleted]) {
      const earlier = last.get(name);
      if (earlier && (isTest(earlier) || holdsTests(earlier))) redefined.add(earlier);
      last.set(name, statement);
    }
  }
  return redefined;
}
