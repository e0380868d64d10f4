import type { Node } from '../syntax/parser.ts';
import type { Value } from './types.ts';

const INTERPOLATION = /interpolat|substitution|^variable_name$/;
const PRODUCT = /^\d[\d_]*( *(\*|<<) *\d[\d_]*)+$/;
const MIN_LONG_CHARS = 8;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** Undefined if the string has variables in it. A regular expression gives the text that it looks for. */
export function stringValue(node: Node): string | undefined {
  if (node.namedChildren.some((child) => child && INTERPOLATION.test(child.type))) return undefined;
  const [, , quoted] = /^[\w@#]*("""|'''|["'`/])(.*)\1[#a-z]*$/s.exec(node.text) ?? [];
  const content = quoted ?? node.text.replace(/^:/, '');
  return (node.type === 'regex' ? content.replace(/^(\^|\\A)|(\$|\\z)$/g, '') : content).replace(
    /\\(?:u\{?([\da-f]{4})\}?|(.))/gis,
    (_, code, letter) => (code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter)),
  );
}

export function numberValue({ text }: Node): number {
  const digits = text.replaceAll('_', '');
  return Math.abs(/^0[xob]/i.test(digits) ? Number(digits) : Number.parseFloat(digits));
}

/** A product or a shift of whole numbers is one number in another spelling, as in `5 * 1024` or `5 << 10`. */
export function productAround(number: Node): { node: Node; value: number } | undefined {
  let node = number;
  while (node.parent && node.parent.startIndex === node.startIndex && PRODUCT.test(node.parent.text))
    node = node.parent;
  if (node === number) return undefined;
  const [value = 0, ...shifts] = node.text
    .replaceAll('_', '')
    .split('<<')
    .map((side) => side.split('*').reduce((product, factor) => product * Number(factor), 1));
  return { node, value: shifts.reduce((shifted, bits) => shifted * 2 ** bits, value) };
}

/** Values that honest code singles out all the time: base cases, and single characters. */
export const isTrivial = (value: Value): boolean =>
  typeof value === 'number' ? [0, 1, 2].includes(value) : [...value.trim()].length < 2;

/** Text that could be a keyword, an option, a header or a media type: part of a vocabulary rather than somebody's data. */
export const isWord = (value: Value): boolean =>
  typeof value === 'string' && /^[-.:_$@/<]*[a-z]+\d{0,3}([-_./:+]+[a-z]+\d{0,3}|-\d{1,3})*[-_:/=> ]*$/i.test(value);

/** Text that is plainly somebody's data. */
export const isLong = (value: Value): boolean =>
  typeof value === 'string' && value.length >= MIN_LONG_CHARS && !isWord(value) && /[\p{L}\d]{2}/u.test(value);

export const shown = (value: Value): string => JSON.stringify(typeof value === 'string' ? brief(value, 40) : value);

export function brief(code: string, length = 60): string {
  const line = code.replace(/[\p{Cc}\s]+/gu, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}
