import type { Parser, SyntaxNode } from '@lezer/common';
import { parser as javascript } from '@lezer/javascript';
import { parser as python } from '@lezer/python';
import type { Pace } from '../../../shared/pace.ts';
import { append, literal, type Statement } from './statement.ts';

const typescript = javascript.configure({ dialect: 'ts' });
const withJsx = javascript.configure({ dialect: 'ts jsx' });

const BLOCK = /^(Block|Body|ClassBody)$/;
const OPERATION = /^(Binary|Unary|Conditional|Await|Assignment|Sequence|Yield|Lambda|Postfix)Expression$/;
const OPERAND_OF = /^(Binary|Unary|Conditional|Await|Member|Call|Postfix)Expression$/;

/** Reads JavaScript, TypeScript or Python so that what prettier or black would change comes out the same. */
export async function readWithLezer(path: string, text: string, pace: Pace): Promise<Statement[]> {
  const isPython = path.endsWith('.py');
  const parser: Parser = isPython ? python : /\.[cm]?ts$/.test(path) ? typescript : withJsx;
  const parse = parser.startParse(text);
  let tree = parse.advance();
  for (let steps = 0; !tree; tree = parse.advance()) if (++steps % 256 === 0 && pace.due()) await pace.rest();

  const source = (node: SyntaxNode) => text.slice(node.from, node.to);

  function block(node: SyntaxNode): Statement[] {
    const statements: Statement[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling) statements.push(...statementsOf(child));
    return statements;
  }

  function statementsOf(node: SyntaxNode): Statement[] {
    if (/^[{}:]$/.test(node.name)) return [];
    if (node.name === 'StatementGroup') return block(node);
    const statement: Statement = [];
    emit(node, statement, '');
    const [first] = statement;
    const isDocstring =
      statement.length === 1 && typeof first === 'string' && /^r?"/.test(first) && !first.includes('>>>');
    return statement.length === 0 || isDocstring ? [] : [statement];
  }

  function emit(node: SyntaxNode, into: Statement, parent: string): void {
    const { name } = node;
    if (name.endsWith('Comment') || name === 'Hashbang') return;
    if (BLOCK.test(name)) into.push(block(node));
    else if (/^(String|FormatString|AttributeValue|JSXAttributeValue)$/.test(name)) {
      into.push(quoted(source(node), parent === 'Property' && !node.prevSibling));
    } else if (name === 'ContinuedString') into.push(joined(node));
    else if (name === 'RegExp') into.push(literal(source(node)));
    else if (name === 'Number') into.push(number(source(node), isPython));
    else if (name === 'TemplateString') template(node, into);
    else {
      // Optional brackets are dropped, and the grouping that the parser found is written out in their place.
      const isGrouped = OPERATION.test(name) && OPERAND_OF.test(parent);
      const isBare =
        name === 'ParenthesizedExpression' ||
        (name === 'ParenthesizedType' && !/^(Array|Indexed|Intersection)Type$/.test(parent)) ||
        (name === 'ParamList' && parent === 'ArrowFunction');
      if (isGrouped) into.push('‹');
      let at = node.from;
      for (let child = node.firstChild; child; child = child.nextSibling) {
        words(text.slice(at, child.from), into, name);
        if (!(isBare && /^[()]$/.test(child.name))) {
          emit(child, into, name === 'ParenthesizedExpression' ? parent : name);
        }
        at = child.to;
      }
      words(text.slice(at, node.to), into, node.firstChild ? name : parent);
      if (isBare && node.lastChild?.prevSibling?.name === ',') into.pop();
      if (name === 'NewExpression' && node.lastChild?.name !== 'ArgList') into.push('(', ')');
      if (isGrouped) into.push('›');
    }
  }

  function words(raw: string, into: Statement, within: string): void {
    if (!raw) return;
    for (const token of raw.match(/[\p{L}\p{N}_$]+|[<>]=|[-+*/%&|^=!:?]+>?|\S/gu) ?? []) {
      const isLayout =
        token === ';' ||
        token === '\\' ||
        (token === ',' && within === 'ObjectType') ||
        (token === '|' && within === 'UnionType');
      if (!isLayout) append(into, token);
    }
  }

  function joined(node: SyntaxNode): string {
    const parts: Statement = [];
    for (let child = node.firstChild; child; child = child.nextSibling) emit(child, parts, '');
    return parts.join('\0').replaceAll('"\0"', '');
  }

  function template(node: SyntaxNode, into: Statement): void {
    // Formatters align the columns of an `each` table and indent an inline snapshot.
    const isLaidOut = /(each|InlineSnapshot\()\s*$/.test(text.slice(Math.max(0, node.from - 60), node.from));
    const piece = (from: number, to: number) =>
      literal(isLaidOut ? text.slice(from, to).replace(/\s+/g, '') : text.slice(from, to));
    let at = node.from;
    for (const child of node.getChildren('Interpolation')) {
      into.push(piece(at, child.from));
      emit(child, into, '');
      at = child.to;
    }
    into.push(piece(at, node.to));
  }

  const statements: Statement[] = [];
  for (let child = tree.topNode.firstChild; child; child = child.nextSibling) {
    statements.push(...statementsOf(child));
    if (pace.due()) await pace.rest();
  }
  return statements;
}

function quoted(raw: string, isKey: boolean): string {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(raw) ?? [];
  const content = raw
    .slice(opening.length, raw.length - quote.length)
    .replace(/\\(.)/gs, (all, next) => (/['"]/.test(next) ? next : all));
  if (isKey && /^[\w$]+$/.test(content)) return content;
  return literal(`${prefix.toLowerCase().replace('u', '')}"${content}"`);
}

function number(raw: string, isPython: boolean): string {
  const value = Number(raw.replaceAll('_', ''));
  if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) return raw.toLowerCase().replace(/e\+/, 'e');
  return isPython && /^[\d_]*[.e]/i.test(raw) ? `${value}f` : String(value);
}
