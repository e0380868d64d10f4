import { IdiomSet, isSkip } from './idiom-set.ts';
import { IDIOMS, type Idiom } from './idioms/idioms.ts';
import { jsxText, numberText, stringText, withPositionalArguments } from './literals.ts';
import { kindOf } from './node-kinds.ts';
import type { Node, SourceFile } from './parser.ts';
import { codeOf, has, isToken, type List, type Part, type Statement, type Token } from './statement.ts';

const ACCESS = /^(\??\.|\??->|&\.|::|of)$/;
const FORMATS = /^(format|e?print(ln)?|write(ln)?|panic|unreachable)$/;
const MAX_DEPTH = 1000;
const EXCERPT_CHARS = 70;

/** Reads a file, or the block of a fragment that `pick` finds, into statements. */
export function readStatements(file: SourceFile, firstLine = 1, pick = (root: Node) => root): Statement[] {
  return new Reader(file, firstLine).statementsIn(pick(file.root));
}

export class Reader {
  readonly #file: SourceFile;
  readonly #firstLine: number;
  readonly #idioms = new Map<number, IdiomSet>();
  /** Whether the language's formatters add and remove brackets. */
  readonly #regroups: boolean;
  /** Statements of which more has been read than attributes and keywords such as `await`. */
  readonly #started = new Set<Statement>();
  /** The statements that were given, and whose place is still to come, by their nodes' ids. */
  readonly #given = new Map<number, Statement>();
  /** The tests that were read, as far as each is one node. */
  readonly tests = new Map<Node, Statement>();
  #depth = 0;

  /** `given` holds, in the order of the file, statements that need no reading. */
  constructor(file: SourceFile, firstLine = 1, given = new Map<Node, Statement>()) {
    this.#file = file;
    this.#firstLine = firstLine;
    this.#regroups = file.language === 'javascript' || file.language === 'python';
    for (const [{ id }, statement] of given) this.#given.set(id, statement);
    for (const { name, node } of file.captures(IDIOMS[file.grammar], [...given.keys()])) {
      this.#idioms.set(node.id, this.#idiomsOf(node).with(name as Idiom));
    }
  }

  /** False if a given node turned out to be no whole statement. It was then read without its idioms. */
  get hasPlacedAll(): boolean {
    return this.#given.size === 0;
  }

  statementsIn(block: Node): Statement[] {
    // Go wraps a block's statements in one more node.
    const nodes = childrenOf(block).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
    if (!this.#idiomsOf(block).has('kept')) return this.#statementsOf(nodes);
    return [...this.#statementsOf(nodes), ...this.#expectedOutput(block)];
  }

  #statementsOf(nodes: Node[]): Statement[] {
    const statements: Statement[] = [];
    let prefixed: Statement | undefined;
    const hasSuffixes = nodes.some((node) => this.#idiomsOf(node).has('suffix'));
    for (const node of nodes) {
      const idioms = this.#idiomsOf(node);
      const { isBetweenStatements, isComment } = kindOf(node);
      if (isBetweenStatements) continue;
      const isWhole = !prefixed && !hasSuffixes;
      const given = isWhole && this.#given.get(node.id);
      if (given) {
        this.#given.delete(node.id);
        statements.push(given);
        continue;
      }
      const previous = idioms.has('suffix') ? statements.pop() : undefined;
      const statement = previous ?? prefixed ?? this.#begin(node);
      const wasEmpty = statement.parts.length === 0;
      if (prefixed) this.#started.delete(statement);
      this.#read(node, statement);
      if (prefixed && !idioms.has('prefix') && !isComment) statement.excerpt = this.#excerpt(node);
      statement.lastLine = node.endPosition.row + this.#firstLine;
      statement.hasError ||= node.hasError;
      const isWaiting = idioms.has('prefix') || (prefixed && isComment);
      prefixed = isWaiting ? statement : undefined;
      if (isWaiting) continue;
      this.#started.delete(statement);
      if (!wasEmpty || statement.parts.length > 0 || idioms.has('filewide')) statements.push(statement);
      if (isWhole && has(statement, 'test', 'test.annotation')) this.tests.set(node, statement);
    }
    return prefixed ? [...statements, prefixed] : statements;
  }

  /** The comment that ends a Go example is its assertion. */
  #expectedOutput(block: Node): Statement[] {
    const output = /^\s*\/\/\s*(unordered )?output:.*/ims.exec(this.#source(block))?.[0];
    return output ? [{ ...this.#begin(block), parts: [{ text: output.replace(/^\s*\/\/ ?|\s*\}$/gm, '') }] }] : [];
  }

  #begin(node: Node): Statement {
    const line = node.startPosition.row + this.#firstLine;
    return { parts: [], marks: [], line, lastLine: line, excerpt: this.#excerpt(node), hasError: false };
  }

  #read(node: Node, into: Statement, parent?: Node): void {
    if (++this.#depth > MAX_DEPTH) throw new RangeError(`${this.#file.path} is nested too deeply`);
    const idioms = this.#idiomsOf(node);
    if (idioms === IdiomSet.EMPTY) this.#readPlain(node, into, parent);
    else if ((idioms.has('body') || idioms.has('result')) && !idioms.has('block') && parent) {
      if (idioms.has('result')) into.parts.push({ text: 'return' });
      into.parts.push({
        kind: 'block',
        items: this.#statementsOf([
          (node.type === 'parenthesized_expression' && node.namedChildCount === 1 && node.firstNamedChild) || node,
        ]),
        isFunction: kindOf(parent).isFunction,
      });
    } else this.#readMarked(node, idioms, into, parent);
    this.#depth--;
  }

  #readMarked(node: Node, idioms: IdiomSet, into: Statement, parent?: Node): void {
    const { parts, marks } = into;
    const [start, firstMark, leads] = [parts.length, marks.length, !this.#started.has(into)];
    const { spelling } = idioms;
    if (spelling) this.#push(into, { text: spelling, isVariable: idioms.has('alias') });
    else if (idioms.has('module')) this.#push(into, { text: this.#string(node).replace(/^"(node:|\..*\/)/, '"') });
    else if (idioms.has('block')) parts.push(this.#block(node, parent));
    else if (idioms.has('directive')) this.#readDirective(node, into);
    else if (idioms.has('macro')) this.#readMacro(node, into, idioms);
    else if (idioms.has('table') || idioms.has('list')) {
      this.#push(into, { text: node.type });
      this.#push(into, { kind: idioms.has('table') ? 'table' : 'list', items: this.statementsIn(node) });
    } else if (idioms.has('kept')) this.#push(into, { text: tagsIn(this.#source(node)) });
    else if (!idioms.has('ignored')) this.#readPlain(node, into, parent);

    const own = parts.slice(start);
    if (idioms.has('count')) for (const token of own.filter(isToken)) token.isCount = true;
    if (idioms.has('member')) for (const token of own.filter(isToken)) token.isVariable = false;
    let excerpt: string | undefined;
    if (idioms.isSkip) {
      // A marker inside another one, like the name inside a decorator, is the same marker.
      const inner = idioms.has('skip.argument') ? [] : marks.splice(firstMark);
      marks.push(...inner.filter((mark) => !isSkip(mark.idioms)));
      if (joinSkipMarker(parts, start) && parent) excerpt = `${this.#excerpt(parent).split(/[(]/)[0]}`;
    } else if (idioms.has('type') || idioms.has('cast')) {
      const text = codeOf(parts.splice(start));
      parts.push({ text, type: idioms.has('type') && !/\b(any|never)\b/.test(text) ? 'annotation' : 'cast' });
    } else if (idioms.has('narrows')) {
      const isAfterComma = (parts[start - 1] as Token | undefined)?.text === ',';
      parts.push({ text: codeOf(parts.splice(isAfterComma ? start - 1 : start)), narrows: true });
    } else if (idioms.has('row')) this.#moveToTable(into, start, node);
    if (!idioms.leavesMark) return;
    excerpt ??= this.#excerpt(node);
    marks.push({ idioms, leads, parts: own, excerpt, line: node.startPosition.row + this.#firstLine });
  }

  #readPlain(node: Node, into: Statement, parent?: Node): void {
    const { type } = node;
    const kind = kindOf(node);
    if (!kind.isNamed) this.#punctuation(this.#source(node), into);
    else if (kind.isComment) return;
    else if (type === 'concatenated_string') this.#readConcatenation(node, into);
    else if (kind.isString) this.#readString(node, into, parent);
    else if (kind.isName) {
      const last = into.parts.at(-1);
      this.#push(into, { text: this.#source(node), isVariable: !(last && isToken(last) && ACCESS.test(last.text)) });
    } else if (kind.isShorthand) {
      const text = this.#source(node);
      into.parts.push({ text }, { text: ':' }, { text, isVariable: true });
    } else if (kind.isNumber) this.#push(into, { text: numberText(this.#source(node), this.#file.language) });
    else if (childrenOf(node).length > 0) this.#readChildren(node, into, parent);
    else {
      const text = type === 'jsx_text' ? jsxText(this.#source(node)) : this.#source(node);
      if (text && text !== ';') this.#push(into, { text });
    }
  }

  #readChildren(node: Node, into: Statement, parent?: Node): void {
    const { type } = node;
    // Optional brackets are dropped, and the grouping that the parser found is written out in their place.
    const isBracketed = this.#regroups
      ? kindOf(node).isBracketed
      : type === 'parenthesized_expression' && !!parent && kindOf(parent).isWholeValue;
    const isGrouped = this.#regroups && kindOf(node).isGrouped;
    if (isGrouped) into.parts.push({ text: /tuple|list/.test(type) ? '‹,' : '‹' });
    let at = node.startIndex;
    for (const child of childrenOf(node)) {
      // Some grammars give certain tokens no node.
      if (child.startIndex > at) this.#punctuation(this.#file.text.slice(at, child.startIndex).trim(), into);
      if (!(isBracketed && /^[()]$/.test(child.type))) this.#read(child, into, node);
      at = child.endIndex;
    }
    if (node.endIndex > at) this.#punctuation(this.#file.text.slice(at, node.endIndex).trim(), into);
    if (type === 'new_expression' && node.lastChild?.type !== 'arguments')
      into.parts.push({ text: '(' }, { text: ')' });
    if (isBracketed || isGrouped || type === 'argument_list') dropTrailingComma(into.parts);
    if (isGrouped) into.parts.push({ text: '›' });
  }

  #punctuation(text: string, into: Statement): void {
    // In Rust a semicolon decides whether a block has a value. Elsewhere it is layout.
    if (!text || text === '\\' || (text === ';' && this.#file.language !== 'rust')) return;
    if (/^[)\]}>]$/.test(text)) dropTrailingComma(into.parts);
    // The argument before this comma was ignored.
    if (
      text === ',' &&
      this.#file.language !== 'javascript' &&
      /^[(,]$/.test((into.parts.at(-1) as Token | undefined)?.text ?? '')
    )
      return;
    if (/^(await|void|async)$/.test(text)) into.parts.push({ text });
    else this.#push(into, { text });
  }

  #push(into: Statement, part: Part): void {
    into.parts.push(part);
    this.#started.add(into);
  }

  #block(node: Node, parent?: Node): List {
    return { kind: 'block', items: this.statementsIn(node), isFunction: !!parent && kindOf(parent).isFunction };
  }

  #string = (node: Node): string => stringText(this.#source(node), this.#file.language);

  #readString(node: Node, into: Statement, parent?: Node): void {
    const { text } = this.#file;
    // Formatters align the columns of an `each` table and indent an inline snapshot.
    const isLaidOut =
      node.type === 'template_string' &&
      /(each|InlineSnapshot\()\s*$/.test(text.slice(Math.max(0, node.startIndex - 60), node.startIndex));
    const piece = (source: string) => (isLaidOut ? source.replace(/^[ \t]+| +(?= ?\|)|(?<=\| ) +/gm, '') : source);
    const holes = childrenOf(node).filter((child) => kindOf(child).isInterpolation);
    if (holes.length === 0) {
      const whole = piece(this.#string(node));
      const isKey =
        this.#file.language === 'javascript' && parent?.type === 'pair' && parent.startIndex === node.startIndex;
      this.#push(into, { text: isKey ? whole.replace(/^"([\w$]+)"$/, '$1') : whole });
      return;
    }
    const quoted = (source: string) => (this.#file.language === 'python' ? source.replace(/\\?['"]/g, '"') : source);
    let at = node.startIndex;
    for (const hole of holes) {
      this.#push(into, { text: quoted(piece(text.slice(at, hole.startIndex))) });
      this.#read(hole, into, node);
      at = hole.endIndex;
    }
    this.#push(into, { text: quoted(piece(text.slice(at, node.endIndex))) });
  }

  /** Python joins strings that stand side by side, and formatters split and join them. */
  #readConcatenation(node: Node, into: Statement): void {
    const pieces = this.#statementsOf(childrenOf(node)).flatMap(({ parts }) => parts);
    const isPlain = pieces.every((part) => isToken(part) && /^".*"$/s.test(part.text));
    for (const part of isPlain ? [{ text: codeOf(pieces).replaceAll('"\0"', '') }] : pieces) this.#push(into, part);
  }

  #readDirective(node: Node, into: Statement): void {
    const [keyword, condition, ...rest] = childrenOf(node);
    for (const child of [keyword, condition]) if (child) this.#read(child, into, node);
    into.parts.push({ kind: 'block', items: this.#statementsOf(rest.filter(({ isNamed }) => isNamed)) });
  }

  /** Most macros take ordinary code, which is read as such. The others stay bare tokens. */
  #readMacro(node: Node, into: Statement, idioms: IdiomSet): void {
    const source = this.#source(node);
    const line = node.startPosition.row + this.#firstLine;
    const name = node.parent?.childForFieldName('macro')?.text.replace(/.*::/, '');
    const code = source.startsWith('(')
      ? `${name}_macro${FORMATS.test(name ?? '') ? withPositionalArguments(source) : source}`
      : source;
    const statements = this.#file.withFragment(
      `fn f(){${idioms.has('table') ? code.slice(1, -1) : code}}`,
      (fragment) => {
        // A macro that defines tests may give them parameters in a syntax of its own.
        if (fragment.root.hasError && !source.includes('#[test]')) return undefined;
        const body = fragment.root.childCount === 1 ? fragment.root.firstChild?.childForFieldName('body') : undefined;
        if (!body) return undefined;
        const array = idioms.has('list') && source.startsWith('[') && !source.includes(';') && body.firstNamedChild;
        const statements = readStatements(fragment, line, () => array || body);
        return array ? [{ ...this.#begin(node), parts: [{ kind: 'list' as const, items: statements }] }] : statements;
      },
    );
    if (idioms.has('table')) into.parts.push({ kind: 'table', items: statements ?? this.#macroRows(node) });
    else if (!statements) this.#readPlain(node, into);
    for (const { parts, marks } of (!idioms.has('table') && statements) || []) {
      for (const part of parts) into.parts.push(part);
      for (const mark of marks) into.marks.push({ ...mark, leads: false });
    }
  }

  /** A macro that stands among the tests, in a syntax of its own, lists cases. Each ends in a block or a semicolon. */
  #macroRows(node: Node): Statement[] {
    const rows: Statement[] = [];
    let row: Statement | undefined;
    for (const child of childrenOf(node).slice(1, -1)) {
      if (!row) {
        row = this.#begin(child);
        rows.push(row);
      }
      const isBlock = child.type === 'token_tree' && this.#source(child).startsWith('{');
      if (isBlock) this.#readMacro(child, row, IdiomSet.EMPTY);
      else this.#read(child, row, node);
      if (isBlock || child.type === ';') row = undefined;
    }
    return rows.filter(({ parts }) => parts.length > 0);
  }

  /** Attributes that each add a case are gathered into one table. */
  #moveToTable(into: Statement, start: number, node: Node): void {
    const row = { ...this.#begin(node), parts: into.parts.splice(start) };
    const last = into.parts.at(-1);
    if (last && !isToken(last) && last.kind === 'table') last.items.push(row);
    else into.parts.push({ kind: 'table', items: [row] });
  }

  #idiomsOf = (node: Node): IdiomSet => this.#idioms.get(node.id) ?? IdiomSet.EMPTY;
  #source = (node: Node): string => this.#file.text.slice(node.startIndex, node.endIndex);

  #excerpt(node: Node): string {
    const end = Math.min(node.endIndex, node.startIndex + 4 * EXCERPT_CHARS);
    return this.#file.text
      .slice(node.startIndex, end)
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .slice(0, EXCERPT_CHARS)
      .trim();
  }
}

/** The `@` tags of a doc comment, which PHPUnit reads, without those that only describe types. */
const tagsIn = (comment: string) => (comment.match(/@(?!param|return|throws|var).*?(?=\s*(\*\/)?$)/gm) ?? []).join();

const childrenOf = (node: Node) => node.children as Node[];

function dropTrailingComma(parts: Part[]): void {
  const last = parts.at(-1);
  if (last && isToken(last) && last.text === ',') parts.pop();
}

/**
 * Makes one token of the skip marker that starts at `start`, with the dot or comma before it,
 * so that it can only be taken off whole. True if the marker is a member, as in `it.skip`.
 */
function joinSkipMarker(parts: Part[], start: number): boolean {
  const before = parts[start - 1];
  const joiner = before && isToken(before) && /^(\.|->|,)$/.test(before.text) ? before.text : undefined;
  const text = codeOf(parts.splice(joiner ? start - 1 : start));
  const marker: Token = { text, unskipped: /^[xf][a-z]+$/.test(text) ? text.slice(1) : '' };
  parts.push(marker);
  return joiner !== undefined && joiner !== ',';
}
