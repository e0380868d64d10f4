import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { badInput } from '../errors.ts';

// Edits that touch no other byte. The parser's own `modify` reformats neighbouring lines, moves comments to
// other entries, and breaks a one-line list when it removes the last item.

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw badInput(`it is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
  }
  if (tree?.type !== 'object') throw badInput('it does not hold a JSON object');
  return tree;
}

/** Of two equal keys the last counts, as in JSON.parse. */
function nodeAt(text: string, at: (string | number)[]): Node | undefined {
  const step = (node: Node | undefined, key: string | number) =>
    typeof key === 'number'
      ? node?.children?.[key]
      : node?.children?.findLast((each) => each.type === 'property' && each.children?.[0]?.value === key)
          ?.children?.[1];
  return at.reduce(step, treeOf(text));
}

export function valueAt(text: string, at: string[]): unknown {
  const node = nodeAt(text, at);
  return node && structuredClone(getNodeValue(node));
}

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, start: number, end: number, put = '') => text.slice(0, start) + put + text.slice(end);
const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0];

/** The offset of the comma that follows a node, or -1. */
function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : -1;
}

export const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** Adds a last entry to a list or, with a key, to an object. It is laid out like its neighbours. */
function append(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = newlineOf(text) + indentAt(text, container.offset);
  const isInline = !text.slice(container.offset, close).includes('\n');
  const lead = last && text.slice(container.offset, last.offset).includes('\n');
  const inner = lead ? newlineOf(text) + indentAt(text, last.offset) : outer + unit;
  const entry =
    last && isInline
      ? ` ${label}${JSON.stringify(value)}`
      : inner + label + JSON.stringify(value, null, unit).replaceAll('\n', inner);
  if (!last) return splice(text, tail, tail, isInline ? entry + outer : entry);
  if (commaAfter(text, last) >= 0) return splice(text, tail, tail, `${entry},`);
  return splice(splice(text, tail, tail, entry), endOf(last), endOf(last), ',');
}

export function setValue(text: string, at: string[], value: unknown): string {
  const node = nodeAt(text, at);
  if (node) return splice(text, node.offset, endOf(node), JSON.stringify(value));
  const [above, key = ''] = [at.slice(0, -1), at.at(-1)];
  const parent = nodeAt(text, above);
  if (!parent) return setValue(text, above, { [key]: value });
  if (parent.type !== 'object') throw badInput(`"${above.join('.')}" in it is not an object`);
  return append(text, parent, value, key);
}

export function addItem(text: string, at: string[], item: unknown): string {
  const list = nodeAt(text, at);
  if (!list) return setValue(text, at, [item]);
  if (list.type !== 'array') throw badInput(`"${at.join('.')}" in it is not a list`);
  return append(text, list, item);
}

/** Removes a key or a list's item, with one comma and the space before it. Comments stay. */
export function removeAt(text: string, at: (string | number)[]): string {
  const node = nodeAt(text, at);
  const entry = node?.parent?.type === 'property' ? node.parent : node;
  if (!entry) return text;
  const previous = entry.parent?.children?.findLast(({ offset }) => offset < entry.offset);
  const own = commaAfter(text, entry);
  const before = text.slice(0, entry.offset).trimEnd();
  // A line comment above needs its line break, unless another follows the entry.
  const endsComment =
    /\/\/.*$/.test(before.slice(before.lastIndexOf('\n') + 1)) && !/^,?\s*\n/.test(text.slice(endOf(entry)));
  const start = endsComment ? entry.offset : before.length;
  if (own >= 0) return splice(splice(text, own, own + 1), start, endOf(entry));
  const cut = splice(text, start, endOf(entry));
  const comma = previous ? commaAfter(text, previous) : -1;
  return comma < 0 ? cut : splice(cut, comma, comma + 1);
}
