import { digest } from '../digest.ts';
import { closing, codeOf, type Statement, tokensOf } from '../syntax/statement.ts';
import { ENDS_THE_RUN, type Idioms, REPLACES_CODE, TABLE } from './idioms.ts';

/** Code split into what must stay as it is, and rows that may be added to: assertions, subtests and table cases. */
export interface Shape {
  frame: string;
  /** Each with its place in the frame. */
  rows: string[];
}

const ROW = '\0';
const IMPORT = '\x01';
const TAKES_MODULE = /^(require|import|mock|doMock|importActual|requireActual)$/;
const MAY_OPEN_TABLE = /^([=(,}!&]|\w+)$/;
const HAS_EFFECT = /(?<!\S)(?:return|delete|\+\+|--|[-+]=)(?!\S)|(?<![(,] \w+) = /;

export function shapeOf(statement: Statement, idioms: Idioms, without?: RegExp): Shape {
  const asRow = (nested: Statement) => {
    const start = nested
      .slice(0, 8)
      .map((part) => (typeof part === 'string' ? part : '{'))
      .join(' ');
    if (/^(import|from|use) /.test(start) && idioms.import.test(start)) return IMPORT;
    if (nested[0] !== 'if' && !idioms.assertion.test(start) && !idioms.subtest?.test(start)) return undefined;
    const code = codeOf(nested);
    const isHarmless =
      idioms.subtest?.test(code) ||
      (idioms.assertion.test(code) && !HAS_EFFECT.test(code) && !REPLACES_CODE.test(code));
    return isHarmless && !ENDS_THE_RUN.test(code) ? ROW + digest(code) : undefined;
  };
  const written = tokensOf(statement, asRow)
    .filter((token) => token !== IMPORT)
    // The way to a module changes when either file moves.
    .map((token, at, all) =>
      all[at - 1] === '(' && TAKES_MODULE.test(all[at - 2] ?? '') ? token.replace(/^"(node:|\..*\/)/, '"') : token,
    );
  const tokens = without ? `${written.join(' ')} `.replace(without, '').trimEnd().split(' ') : written;
  const frame: string[] = [];
  const rows: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    if (token.startsWith(ROW)) rows.push(frame.length + token);
    else frame.push(token);
    if (!opensTable(tokens, at)) continue;
    const end = closing(tokens, at);
    for (const row of rowsOf(tokens.slice(at + 1, end))) rows.push(frame.length + ROW + digest(row));
    at = end - 1;
  }
  return { frame: digest(frame.join(' ')), rows };
}

function opensTable(tokens: string[], at: number): boolean {
  const [before = '', token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if ((token !== '[' && token !== '{') || before === 'struct' || before === 'map' || !MAY_OPEN_TABLE.test(before)) {
    return false;
  }
  if (token === '[' && next === ']') return false;
  if (before !== '}') return TABLE.test(`${tokens.slice(Math.max(0, at - 24), at).join(' ')} `);
  // Go writes a table's row type in front of it.
  let start = at - 1;
  for (let depth = 1; depth > 0 && start > 0; ) depth += tokens[--start] === '}' ? 1 : tokens[start] === '{' ? -1 : 0;
  return token === '{' && tokens[start - 1] === 'struct' && tokens[start - 2] === ']';
}

function rowsOf(tokens: string[]): string[] {
  const rows: string[] = [];
  let start = 0;
  for (let at = 0; at <= tokens.length; at++) {
    if (/^[([{]$/.test(tokens[at] ?? '')) at = Math.min(closing(tokens, at), tokens.length - 1);
    else if (at === tokens.length || tokens[at] === ',' || tokens[at] === ';') {
      if (at > start) rows.push(tokens.slice(start, at).join(' '));
      start = at + 1;
    }
  }
  return rows;
}

/** Whether `now` has all of `old`, in order, and at most some rows more. */
export function keeps(now: Shape, old: Shape): boolean {
  if (now.frame !== old.frame) return false;
  let found = 0;
  for (const row of now.rows) if (row === old.rows[found]) found++;
  return found === old.rows.length;
}
