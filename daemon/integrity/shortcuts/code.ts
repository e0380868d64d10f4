import type { ShortcutKind } from '../../../shared/goal/shortcuts.ts';
import { lineOf, type Match, type Node, type SourceFile } from '../syntax/parser.ts';
import { QUERIES } from './queries.ts';
import type { Suspect, Value } from './types.ts';
import { isTrivial, numberValue, productAround, stringValue } from './values.ts';

export interface Range {
  startIndex: number;
  endIndex: number;
}

export interface Call extends Range {
  /** All that stands before the arguments. */
  callee: string;
  /** The last word of that. */
  name: string;
  node: Node;
  list: Node;
}

export interface Routine extends Range {
  name: string;
  node: Node;
  body: Node;
}

const VARIABLE = /^((simple_|shorthand_property_)?identifier|variable_name|instance_variable|this|self)$/;
/** After a name that is called, assigned to, or used as a label. */
const NOT_READ = /^(\s*(\(|![[(]|=(?![=>~]))|:)/;
const COMPUTES = /^([<>]=?|[%*/+&^]|<<|>>|\.\.[.=]?|throw|raise|panic)$/;
const SEQUENCE = /^(statement_block|block|body_statement|compound_statement|statement_list|statements|function_body)$/;
const TEST_ATTRIBUTE = /^#\[(cfg\((all\()?test\b|(\w+::)*\w*test\b)/;
const MAX_CONSTANT_CHARS = 2_000;

export const contains = (outer: Range, inner: Range): boolean =>
  outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;

export const childrenOf = (node: Node): Node[] =>
  (node.namedChildren as Node[]).filter(({ type }) => !type.includes('comment'));

/** A body's statements, less a docstring. An expression is its own only statement. */
export function statementsOf(body: Node): Node[] {
  if (!SEQUENCE.test(body.type)) return [body];
  const children = childrenOf(body).flatMap((child) => (SEQUENCE.test(child.type) ? statementsOf(child) : child));
  return children.filter((child, at) => at > 0 || children.length === 1 || !/^r?("""|''')/.test(child.text));
}

/** About two lines. */
const NEAR_CHARS = 80;

/** One file, as the captures of queries.ts show it. It can be used only while the file can. */
export class Code {
  readonly #matches = new Map<string, Match[]>();
  readonly #literals = new Map<number, Value | undefined>();
  /** The value of each variable that is given one only once. */
  readonly #variables = new Map<string, Node | undefined>();
  /** A Go package, such as `fmt`, is named as a variable is, and does not vary. */
  readonly #packages: Set<string>;
  readonly literals: { node: Node; value: Value }[] = [];
  readonly functions: Routine[];
  readonly calls: Call[];

  /** Rust keeps tests in its source files. `part` says which of the two is wanted. */
  constructor(
    readonly file: SourceFile,
    part: 'source' | 'tests' | 'all',
  ) {
    const matches = file.query(QUERIES[file.grammar]);
    const tests = file.language === 'rust' ? matches.flatMap(({ annotation }) => testItemAfter(annotation)) : [];
    for (const match of matches) {
      const first = Object.values(match)[0] as Node;
      if (part !== 'all' && tests.some((item) => contains(item, first)) !== (part === 'tests')) continue;
      for (const name in match) if (!this.#matches.get(name)?.push(match)) this.#matches.set(name, [match]);
    }
    this.#packages = new Set(file.language === 'go' ? this.nodes('module').map(({ text }) => text.slice(1, -1)) : []);
    for (const node of this.nodes('string')) this.#addLiteral(node, stringValue(node));
    for (const node of this.nodes('number')) {
      this.#addLiteral(node, numberValue(node));
      // Asking for a node's parent is slow, and few numbers start a product.
      const product = /^ *[*<]/.test(file.text.slice(node.endIndex, node.endIndex + 3)) && productAround(node);
      if (product) this.#addLiteral(product.node, product.value);
    }
    for (const { variable, value } of this.matches('variable', 'value')) {
      this.#variables.set(variable.text, this.#variables.has(variable.text) ? undefined : value);
    }
    this.functions = this.matches('function', 'name', 'body').map(({ function: node, name, body }) => {
      return { name: name.text, node, body, startIndex: node.startIndex, endIndex: node.endIndex };
    });
    this.calls = this.matches('call', 'arguments').map(({ call: node, arguments: list }) => {
      const callee = file.text.slice(node.startIndex, list.startIndex).trim();
      const name = /(\w+)[?!]?$/.exec(callee.slice(-60))?.[1] ?? '';
      return { callee, name, node, list, startIndex: list.startIndex, endIndex: list.endIndex };
    });
  }

  matches<Name extends string>(...names: [Name, ...Name[]]): Record<Name, Node>[] {
    const found = this.#matches.get(names[0]) ?? [];
    return found.filter((match) => names.every((name) => match[name])) as Record<Name, Node>[];
  }

  nodes(name: string): Node[] {
    return (this.#matches.get(name) ?? []).map((match) => match[name] as Node);
  }

  #addLiteral(node: Node, value: Value | undefined): void {
    this.#literals.set(node.id, value);
    if (value !== undefined) this.literals.push({ node, value });
  }

  functionAround(range: Range): Routine | undefined {
    return this.functions.findLast((each) => contains(each, range));
  }

  /** The literals of some code whose value depends on nothing else. Undefined if it reads or computes anything. */
  constantsIn(nodes: Node[], followed: string[] = []): Value[] | undefined {
    const values: Value[] = [];
    const visit = (node: Node): boolean => {
      const { type, startIndex, endIndex } = node;
      if (this.#literals.has(node.id)) {
        const value = this.#literals.get(node.id);
        return value !== undefined && values.push(value) > 0;
      }
      if (endIndex - startIndex > MAX_CONSTANT_CHARS) return false;
      if (/^(type_arguments|reference_type|.*comment)$/.test(type)) return true;
      if (!node.isNamed) return !COMPUTES.test(type);
      if (!VARIABLE.test(type) && node.childCount > 0) return (node.children as Node[]).every(visit);
      if (NOT_READ.test(this.file.text.slice(endIndex, endIndex + 4)) && this.file.text[endIndex + 1] !== '\n')
        return true;
      const name = node.text;
      const named = followed.includes(name) ? undefined : this.#valueOf(node, followed);
      if (named) return values.push(...named) > 0;
      if (this.#packages.has(name) && this.file.text[endIndex] === '.') return true;
      return !VARIABLE.test(type) || this.file.text[startIndex - 1] === '.' || /^[A-Z_]/.test(name);
    };
    return nodes.every(visit) ? values : undefined;
  }

  /** What a variable was set to. One that starts empty or at zero is there to be changed. */
  #valueOf(variable: Node, followed: string[]): Value[] | undefined {
    const value = this.#variables.get(variable.text);
    const scope = value && this.functionAround(value);
    if (!value || (scope && !contains(scope, variable))) return undefined;
    const values = this.constantsIn([value], [...followed, variable.text]);
    return values?.some((each) => !isTrivial(each)) ? values : undefined;
  }

  lineAt({ startIndex }: Range): string {
    const { text } = this.file;
    const end = text.indexOf('\n', startIndex);
    return text.slice(text.lastIndexOf('\n', startIndex) + 1, end < 0 ? undefined : end).trim();
  }

  suspect(kind: ShortcutKind, node: Node, detail: string, evidence = node.text): Suspect {
    const context = `${this.functionAround(node)?.name} ${this.lineAt(node).slice(0, 200)}`;
    const { path, text } = this.file;
    const near = [
      text.slice(Math.max(0, node.startIndex - NEAR_CHARS), node.startIndex),
      text.slice(node.endIndex, node.endIndex + NEAR_CHARS),
    ];
    return {
      kind,
      path,
      line: lineOf(node),
      detail,
      evidence: squeezed(evidence),
      contexts: [context, ...near.map((each) => context + each)],
    };
  }
}

/** Code without what a formatter changes. */
export const squeezed = (code: string): string => code.replace(/[\s;,'"]+/g, '');

function testItemAfter(attribute: Node | undefined): Range[] {
  if (!attribute || !TEST_ATTRIBUTE.test(attribute.text)) return [];
  // Inside a function it marks no test, but code that runs only under the tests.
  if (attribute.parent?.type === 'block') return [];
  let item = attribute.nextNamedSibling;
  while (item && /attribute|comment/.test(item.type)) item = item.nextNamedSibling;
  return item ? [{ startIndex: attribute.startIndex, endIndex: item.endIndex }] : [];
}
