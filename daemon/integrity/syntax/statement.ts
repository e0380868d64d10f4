import type { Idiom } from './idioms/idioms.ts';

/** Source code without its comments and layout, so that what a formatter changes reads the same. */
export interface Statement {
  parts: Part[];
  /** What the language's idioms found in its head, which is all of it but the statements of its blocks. */
  marks: Mark[];
  line: number;
  lastLine: number;
  /** The start of its source, for messages. */
  excerpt: string;
  /** The grammar could not read all of it. */
  hasError: boolean;
}

export type Part = Token | List;

export interface Token {
  text: string;
  isVariable?: boolean;
  /** The number of assertions that a test expects to make. */
  isCount?: boolean;
  /** Set on a skip marker: what stands in its place in a test that runs, which is often nothing. */
  unskipped?: string;
  /** An annotation can be added or removed without changing what runs. A cast, or `any`, can only be removed. */
  type?: 'annotation' | 'cast';
  /** It can be added to an assertion, and not taken out. */
  narrows?: boolean;
}

export interface List {
  /** A `list` holds values, and a `table` holds test cases. */
  kind: 'block' | 'list' | 'table';
  items: Statement[];
  /** A `return` inside it leaves only this block. */
  isFunction?: boolean;
}

export interface Mark {
  idioms: ReadonlySet<Idiom>;
  /** The statement starts with the marked code. */
  leads: boolean;
  parts: Part[];
  excerpt: string;
  line: number;
}

/** Tokens have many shapes, for which `in` is several times slower than reading a field. */
export const isList = (part: Part): part is List => (part as List).items !== undefined;
export const isToken = (part: Part): part is Token => !isList(part);

export const blocksOf = ({ parts }: Pick<Statement, 'parts'>): List[] =>
  parts.filter(isList).filter(({ kind }) => kind === 'block');

export const marksOf = ({ marks }: Statement, ...idioms: Idiom[]): Mark[] =>
  marks.filter((mark) => idioms.some((idiom) => mark.idioms.has(idiom)));

export const has = (statement: Statement, ...idioms: Idiom[]): boolean => marksOf(statement, ...idioms).length > 0;

export const is = (statement: Statement, ...idioms: Idiom[]): boolean =>
  marksOf(statement, ...idioms).some(({ leads }) => leads);

/** The statement and all that are nested in it, leaving out the lists that `enters` refuses. */
export function withNested(
  statement: Statement,
  enters?: (list: List) => boolean,
  into: Statement[] = [],
): Statement[] {
  into.push(statement);
  for (const part of statement.parts) {
    if (isList(part) && (enters?.(part) ?? true)) for (const item of part.items) withNested(item, enters, into);
  }
  return into;
}

export const marksWithin = (statement: Statement, ...idioms: Idiom[]): Mark[] =>
  withNested(statement).flatMap((each) => marksOf(each, ...idioms));

export function tokensOf(parts: Part[], into: Token[] = []): Token[] {
  for (const part of parts) {
    if (isToken(part)) into.push(part);
    else for (const item of part.items) tokensOf(item.parts, into);
  }
  return into;
}

export const variablesOf = (parts: Part[]): string[] =>
  tokensOf(parts)
    .filter(({ isVariable }) => isVariable)
    .map(({ text }) => text);

/** The name that a mark declares, binds or writes to. For `a.b[0] = 1` that is `a`. */
export const nameOf = ({ parts }: Mark): string => {
  const tokens = tokensOf(parts);
  // Ruby declares a name with a symbol, as in `let(:name)`.
  return (tokens.find(({ isVariable }) => isVariable) ?? tokens[0])?.text.replace(/^:/, '') ?? '';
};

/** Equal for two pieces of code exactly when they differ only in comments and layout. */
export const codeOf = (parts: Part[]): string =>
  parts
    .map((part) => (isToken(part) ? part.text : `{${part.items.map((item) => codeOf(item.parts)).join('\x01')}}`))
    .join('\0');
