import type { Pace } from '../../../shared/pace.ts';
import { type Language, roleOf } from '../scope/conventions.ts';
import { readStatements } from '../syntax/read.ts';
import { blocksOf, codeOf, headOf, INNER_SPACE, literal, type Statement } from '../syntax/statement.ts';
import { IDIOMS, type Idioms } from './idioms.ts';
import { type Shape, shapeOf } from './shape.ts';

/** A test, or one statement of the code around the tests. */
export interface Unit {
  path: string;
  language: Language;
  kind: 'test' | 'assertion' | 'declaration' | 'hook' | 'statement' | 'import';
  /** For people, and for telling a changed test from a deleted one. */
  name: string;
  /** The groups that it stands in, each ending in a newline. */
  scope: string;
  declares: string[];
  code: string;
  shape: Shape;
  /** Its shape with its skip markers taken out, if it has any. */
  unskipped?: Shape;
  /** Skip markers on it or around it. */
  skips: string[];
  conditionalSkips: string[];
  /** Those of its markers that come from its groups or its file. */
  inherited: string[];
}

interface Context {
  path: string;
  language: Language;
  scope: string;
  /** The heads of the loops, conditions and classes around it: they decide whether and how it runs. */
  guard: Statement;
  /** The heads of everything around it. */
  heads: string;
  /** Skip markers that are not written as code. */
  notes: string[];
  /** False in the part of a Rust source file that is not tests. */
  inTests: boolean;
}

const GO_PLATFORM =
  /(?:^|\/)[_.]|_(?:windows|darwin|linux|freebsd|plan9|js|wasip1|android|ios|solaris|aix|wasm|386|arm|arm64|amd64|s390x|mips)_test\.go$/;
const RUST_TEST_ONLY = /^(?:# (?:! )?\[ [^\]]*\] )*?# (?:! )?\[ cfg \( (?:(?:all|any) \( [^\]]*)?(?<!not \( )test /;

export const readable = (code: string): string =>
  code
    .slice(0, 200)
    .replace(/ ?[‹›]/g, '')
    .replace(/ (?=[.,;()[\]!]|::)|(?<=[.([@#]|::) /g, '')
    .replaceAll(INNER_SPACE, ' ')
    .slice(0, 70)
    .trim();

const firstGroup = (match: RegExpExecArray | null) => match?.slice(1).findLast(Boolean);

type Label = Pick<Unit, 'kind' | 'name'> & { declares?: string[] };

function unitOf(statement: Statement, code: string, context: Context, { kind, name, declares = [] }: Label): Unit {
  const { path, language } = context;
  const idioms = IDIOMS[language];
  const markers = (marker: RegExp, marked = `${context.heads}${code} `) =>
    [...marked.matchAll(marker)].map(([found]) => readable(found));
  const inherited = [
    ...markers(idioms.skip, context.heads),
    ...markers(idioms.conditionalSkip, context.heads),
    ...context.notes,
  ];
  const skips = markers(idioms.skip);
  const conditionalSkips = [...markers(idioms.conditionalSkip), ...context.notes];
  const guarded = [...context.guard, ...statement];
  const unskipped = skips.length + conditionalSkips.length > 0 ? shapeOf(guarded, idioms, idioms.unskip) : undefined;
  return {
    path,
    language,
    kind,
    name,
    scope: context.scope,
    declares,
    code,
    shape: shapeOf(guarded, idioms),
    unskipped,
    skips,
    conditionalSkips,
    inherited,
  };
}

/** What the statements inside a group, a class, a loop or a condition stand in. */
function contextWithin(statement: Statement, head: string, group: RegExpExecArray | null, context: Context): Context {
  const plain = group?.groups?.plain;
  // A class is its own guard, less its name: its bases and annotations bear on every test in it.
  const guard = plain
    ? head
        .replace(plain, '')
        .replace(/\{ \}$|@ (?:Nested|DisplayName \( \S+ \))/g, '')
        .split(' ')
        .filter(Boolean)
    : headOf(statement);
  return {
    ...context,
    scope: `${context.scope}${firstGroup(group) ?? head}\n`,
    guard: [...context.guard, ...guard],
    heads: `${context.heads}${head} `,
  };
}

export async function outline(language: Language, path: string, text: string, pace: Pace): Promise<Unit[]> {
  const idioms = IDIOMS[language];
  const units: Unit[] = [];

  async function walk(statements: Statement[], around: Context): Promise<void> {
    const redefined = language === 'python' ? redefinedIn(statements) : undefined;
    for (const written of statements) {
      if (pace.due()) await pace.rest();
      const statement = unexported(written);
      const code = codeOf(statement);
      const head = codeOf(headOf(statement));
      const context = {
        ...around,
        inTests: around.inTests || RUST_TEST_ONLY.test(head),
        notes: redefined?.has(written) ? [...around.notes, 'a later definition of the same name'] : around.notes,
      };
      const add = (label: Label) => units.push(unitOf(statement, code, context, label));
      const test = idioms.test.exec(head);
      const group = test ? null : idioms.group.exec(head);
      if (test) add({ kind: 'test', name: `test ${readable(firstGroup(test) ?? head)}` });
      else if (idioms.import.test(code)) {
        if (context.inTests) add({ kind: 'import', name: readable(code) });
      } else if (group || holdsTests(statement, idioms)) {
        const within = contextWithin(statement, head, group, context);
        for (const block of blocksOf(statement)) await walk(block, within);
      } else if (!context.inTests) continue;
      else if (idioms.assertion.test(code)) add({ kind: 'assertion', name: readable(code) });
      else {
        const declares = firstGroup(idioms.declaration.exec(head))?.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
        const kind = idioms.hook.test(head) ? 'hook' : declares.length > 0 ? 'declaration' : 'statement';
        add({ kind, name: declares[0] ?? readable(code), declares });
      }
    }
  }

  const statements = await readStatements(language, path, text, pace);
  // These apply to the whole file, wherever they stand in it.
  const fileWide = statements
    .map((statement) => (statement[0] === '#' && statement[1] === '!' ? `${codeOf(statement)} ` : ''))
    .join('');
  const top = {
    path,
    language,
    scope: '',
    guard: [],
    heads: fileWide,
    notes: language === 'go' ? goConstraints(path, text) : [],
    inTests: roleOf(path) !== 'inline',
  };
  await walk(statements, top);
  if (language === 'rust') {
    for (const example of await docTests(text, pace)) {
      units.push(unitOf(example, codeOf(example), { ...top, heads: '' }, { kind: 'test', name: 'a doc test' }));
    }
  }
  return units;
}

/** A helper is the same helper once it is exported from another file. */
const unexported = (statement: Statement): Statement =>
  statement[0] === 'export' && /^(const|let|function|async|class|type|interface|enum)$/.test(String(statement[1]))
    ? statement.slice(1)
    : statement;

const holdsTests = (statement: Statement, idioms: Idioms): boolean =>
  blocksOf(statement).some((block) =>
    block.some((nested) => idioms.test.test(codeOf(headOf(nested))) || holdsTests(nested, idioms)),
  );

/** Python keeps only the last definition of a name. */
function redefinedIn(statements: Statement[]): Set<Statement> {
  const last = new Map<string, Statement>();
  const redefined = new Set<Statement>();
  for (const statement of statements) {
    const name = /(?:^(?:del )?|(?:def|class) )(\w*[tT]est\w*)(?: [=({]|$)/.exec(codeOf(headOf(statement)))?.[1];
    const earlier = name && last.get(name);
    if (earlier) redefined.add(earlier);
    if (name) last.set(name, statement);
  }
  return redefined;
}

function goConstraints(path: string, text: string): string[] {
  const header = text.slice(0, Math.max(0, text.search(/^package /m)));
  const tag = /^\/\/go:build (.*)/m.exec(header) ?? /^\/\/ *\+build (.*)/m.exec(header);
  const suffix = GO_PLATFORM.exec(path)?.[0];
  return [...(tag ? [`go:build ${tag[1]?.trim()}`] : []), ...(suffix ? [`the file name part ${suffix}`] : [])];
}

async function docTests(text: string, pace: Pace): Promise<Statement[]> {
  const docs = [...text.matchAll(/^[ \t]*\/\/[/!] ?(.*)$/gm)].map(([, line]) => line).join('\n');
  const examples: Statement[] = [];
  for (const [, info = '', body = ''] of docs.matchAll(/^ *```(.*)\n([^`]*(?:`(?!``)[^`]*)*)```/gm)) {
    if (!/^(rust|should_panic|compile_fail|edition\d+|[, ])*$/.test(info)) continue;
    const statements = await readStatements('rust', '', body.replace(/^ *# /gm, ''), pace);
    examples.push([literal(`"${info.replace(/rust|[, ]/g, '')}"`), statements.filter(([first]) => first !== 'use')]);
  }
  return examples;
}
