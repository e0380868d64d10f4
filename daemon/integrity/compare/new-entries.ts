import { declaredBy } from '../syntax/outline.ts';
import { blocksOf, isList, isToken, type Part, type Statement, type Token, tokensOf } from '../syntax/statement.ts';
import { namesIn } from './names.ts';
import { depthAfter, splitAtCommas } from './refactors.ts';
import { keyOf } from './tables.ts';

// Shared data and test servers may gain entries that existing tests have no way to ask for. `around` is all the old
// code that can reach them.

const ROUTE_METHOD = /^(get|post|put|patch|delete|head|options|all|any|use|route|handle|handlefunc)$/i;
const FIRST_SEGMENT = /^["'`]\/([\w-]+)[/."'`]/;

const textOf = (part: Part | undefined) => (part && isToken(part) ? part.text : '');
const isWritten = (word: string, around: Statement[]) =>
  around.some((statement) => [...namesIn(statement).words].some((each) => each.replace(/^:|"/g, '') === word));

/** A declaration without the keys that are new in its map, if the old code only ever looks that map up by key. */
export function withoutNewKeys(old: Statement, now: Statement, around: Statement[]): Part[] | undefined {
  const [name] = declaredBy(old);
  if (!name) return undefined;
  let dropped = 0;
  const isOld = (row: Part[]) => {
    const key = keyOf({ parts: row })?.replace(/^:/, '');
    const isNew = key !== undefined && !isWritten(key, around);
    dropped += Number(isNew);
    return !isNew;
  };
  const parts = withRows(now.parts, isOld);
  return dropped > 0 && isOnlyLookedUp(name, old, around) ? parts : undefined;
}

/** The parts, with only the chosen rows in the map that is their value. */
function withRows(parts: Part[], keeps: (row: Part[]) => boolean): Part[] {
  const last = parts.at(-1);
  if (last && isList(last)) {
    if (last.kind !== 'block') return parts.with(-1, { ...last, items: last.items.filter((row) => keeps(row.parts)) });
    // Ruby's `let` has its value in a block.
    const [only, ...others] = last.isFunction ? [] : last.items;
    if (!only || others.length > 0) return parts;
    return parts.with(-1, { ...last, items: [{ ...only, parts: withRows(only.parts, keeps) }] });
  }
  const open = parts.findIndex((part) => textOf(part) === '=') + 1;
  if (textOf(parts[open]) !== '{' || closeOf(parts, open) !== parts.length - 1) return parts;
  return withEntries(parts, open, keeps);
}

/** The parts, with only the chosen entries between the brace at `open` and the last one. */
function withEntries(parts: Part[], open: number, keeps: (entry: Part[]) => boolean): Part[] {
  const rows = splitAtCommas(parts.slice(open + 1, -1)).filter(keeps);
  const joined = rows.flatMap((row, at): Part[] => (at > 0 ? [{ text: ',' }, ...row] : row));
  return [...parts.slice(0, open + 1), ...joined, ...parts.slice(-1)];
}

/** A row of a Go table, without the fields that the test has newly declared for its rows. */
export function withoutNewFields({ parts }: Statement, old: Statement, now: Statement): Part[] {
  const open = parts.findIndex((part) => textOf(part) === '{');
  if (open < 0 || closeOf(parts, open) !== parts.length - 1) return parts;
  const isNew = (key = '') => namesIn(now).bound.has(key) && !namesIn(old).words.has(key);
  return withEntries(parts, open, (entry) => textOf(entry[1]) !== ':' || !isNew(textOf(entry[0])));
}

function isOnlyLookedUp(name: string, declaration: Statement, around: Statement[]): boolean {
  const own = new Set(tokensOf(declaration.parts));
  const keys = namesIn(declaration).words;
  const isLookUp = (tokens: Token[], at: number) => {
    const [access, member = ''] = tokens.slice(at + 1, at + 3).map(textOf);
    return access === '[' || (access === '.' && (/^(get|fetch)$/.test(member) || keys.has(member)));
  };
  const uses = around.flatMap(({ parts }) =>
    tokensOf(parts).flatMap((token, at, tokens) =>
      token.text === name && !own.has(token) ? isLookUp(tokens, at) : [],
    ),
  );
  return uses.length > 0 && uses.every(Boolean) && !isWritten('export', [declaration]);
}

/** The index of the bracket that closes the one at `open`. */
function closeOf(parts: Part[], open: number): number {
  let depth = 0;
  for (let at = open; at < parts.length; at++) {
    depth = depthAfter(parts[at] as Part, depth);
    if (depth === 0) return at;
  }
  return -1;
}

/** The first segment of the path, if the parts from `at` read `.get("/path", handler)`. */
function routeAt(parts: Part[], at: number): string | undefined {
  if (textOf(parts[at]) !== '.' || !ROUTE_METHOD.test(textOf(parts[at + 1]))) return undefined;
  const hasBrackets = textOf(parts[at + 2]) === '(';
  const call = parts.slice(at, hasBrackets ? closeOf(parts, at + 2) : undefined);
  const hasHandler = blocksOf({ parts: call }).length > 0 || /^handle/i.test(textOf(parts[at + 1]));
  return hasHandler ? FIRST_SEGMENT.exec(textOf(parts[at + (hasBrackets ? 3 : 2)]))?.[1] : undefined;
}

const hasRoute = ({ parts }: Statement) => parts.some((_, at) => routeAt(parts, at));

function isNewRouteAt(parts: Part[], at: number, around: Statement[]): boolean {
  const segment = routeAt(parts, at);
  const mayAsk = (word: string) => /["'`]/.test(word) && word.includes(segment ?? '');
  return !!segment && !around.some((statement) => [...namesIn(statement).words].some(mayAsk));
}

/** Whether the statement gives one more route to what its old neighbours give routes to. */
export function isNewRoute({ parts }: Statement, neighbours: Statement[], around: Statement[]): boolean {
  const isWhole = textOf(parts[3]) !== '(' || closeOf(parts, 3) === parts.length - 1;
  const isSameServer = (each: Statement) => textOf(each.parts[0]) === textOf(parts[0]) && hasRoute(each);
  return isWhole && isNewRouteAt(parts, 1, around) && neighbours.some(isSameServer);
}

/** A chain of calls that sets up routes, without those that are new. */
export function withoutNewRoutes(old: Statement, now: Statement, around: Statement[]): Part[] | undefined {
  if (now.parts.length <= old.parts.length || !hasRoute(old)) return undefined;
  const parts = [...now.parts];
  for (let at = 0; at < parts.length; ) {
    const isNew = textOf(parts[at + 2]) === '(' && isNewRouteAt(parts, at, around);
    if (isNew) parts.splice(at, closeOf(parts, at + 2) + 1 - at);
    else at++;
  }
  return parts.length < now.parts.length ? parts : undefined;
}
