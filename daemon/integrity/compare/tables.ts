import type { Language } from '../syntax/languages.ts';
import { declaredBy, isBenchmark, isTest, type Unit } from '../syntax/outline.ts';
import {
  blocksOf,
  codeOf,
  has,
  is,
  isList,
  isToken,
  marksOf,
  nameOf,
  type Statement,
  tokensOf,
  variablesOf,
  withNested,
} from '../syntax/statement.ts';

const NAMED_AS_CASES = /(cases|tests|table|examples|scenarios|vectors|^\$?tcs?|^tt)$/i;

/**
 * Tells the lists of test cases, which may gain rows, from lists of values, which may not. A list holds cases if it is
 * named so, or if all that is done with it is to go through it and assert on each row.
 */
export function markTables(units: Unit[]): void {
  const guards = new Set(units.filter(({ kind }) => kind === 'test').map(({ guard }) => guard));
  for (const guard of guards) for (const { parts } of marksOf(guard, 'iterated')) makeTables(parts);
  const loopsOverTests = new Set([...guards].flatMap((guard) => marksOf(guard, 'iterated').map(nameOf)));
  markProviders(units);
  const everything = units.filter((unit) => !isBenchmark(unit)).flatMap(({ statement }) => withNested(statement));

  for (const { statement: whole, kind, language } of units) {
    const nested = withNested(whole);
    for (const statement of nested) {
      if (checksEachRow(statement) && !goesByPosition(statement, language))
        for (const { parts } of marksOf(statement, 'iterated')) makeTables(parts);
      const [name] = declaredBy(statement);
      if (!name || !statement.parts.some((part) => isList(part) && part.kind === 'list')) continue;
      const mentioning = (statement === whole && kind !== 'test' ? everything : nested).filter(
        (each) => each !== statement && !declaredBy(each).includes(name) && headMentions(each, name),
      );
      const loops = [...mentioning, ...guards].filter((each) =>
        marksOf(each, 'iterated').some(({ parts }) => variablesOf(parts).includes(name)),
      );
      if (loops.some((loop) => goesByPosition(loop, language, name))) continue;
      const keys = loops.flatMap((loop) => marksOf(loop, 'binds').map(nameOf));
      const users = mentioning.filter((each) => !onlyLooksUp(each, name, keys));
      const isLoop = (each: Statement) =>
        checksEachRow(each) && marksOf(each, 'iterated').some(({ parts }) => variablesOf(parts).includes(name));
      const isOnlyLoopedOver = users.every(isLoop) && (users.length > 0 || loopsOverTests.has(name));
      if (
        isOnlyLoopedOver ||
        (NAMED_AS_CASES.test(name) &&
          !/expect|want/i.test(name) &&
          !users.some((each) => is(each, 'assertion') && !isLoop(each)))
      ) {
        makeTables(statement.parts);
      }
    }
  }
}

/** A method that a test names as its data provider returns a table. */
function markProviders(units: Unit[]): void {
  const heads = units
    .filter(({ kind }) => kind === 'test')
    .map(({ statement }) => codeOf(statement.parts.filter(isToken)))
    .filter((head) => /DataProvider/i.test(head));
  const providers = new Set(
    heads.flatMap((head) => [...head.matchAll(/DataProvider\W+(\w+)/gi)].map(([, name]) => name)),
  );
  for (const { statement } of units.filter(({ kind, name }) => kind === 'declaration' && providers.has(name))) {
    for (const each of blocksOf(statement).flatMap(({ items }) => items)) if (has(each, 'jump')) makeTables(each.parts);
  }
}

function makeTables(parts: Statement['parts']): void {
  for (const part of parts) if (isList(part) && part.kind === 'list') part.kind = 'table';
}

const headMentions = ({ parts }: Statement, name: string) =>
  parts.some((part) => !isList(part) && part.isVariable && part.text === name);

/** Whether the statement mentions the list only as `name[key]`, to take the row that a loop over it has come to. */
function onlyLooksUp(statement: Statement, name: string, keys: string[]): boolean {
  const words = statement.parts.filter(isToken).map(({ text }) => text);
  const isLookUp = (at: number) => keys.some((key) => words.slice(at + 1, at + 4).join(' ') === `[ ${key} ]`);
  return !has(statement, 'writes') && words.every((word, at) => word !== name || isLookUp(at));
}

/** Whether a loop pairs its rows with those of another list, so that their order is a part of what is expected. */
function goesByPosition(loop: Statement, language: Language, name?: string): boolean {
  const head = loop.parts.filter(isToken).map(({ text }) => text);
  if (head.some((word) => /^zip/i.test(word))) return true;
  const binders = marksOf(loop, 'binds').map(nameOf);
  let indexes = binders.length > 1 ? binders : [];
  if (language === 'go') indexes = binders.slice(0, 1);
  else if (/^(python|rust)$/.test(language)) indexes = head.includes('enumerate') ? head : [];
  const words = tokensOf(blocksOf(loop)).map(({ text }) => text);
  return words.some((word, at) => word === '[' && words[at - 1] !== name && indexes.includes(words[at + 1] ?? ''));
}

/** A loop that asserts, or a test that is run for each row. */
const checksEachRow = (loop: Statement): boolean =>
  has(loop, 'iterated') &&
  (isTest(loop) ||
    blocksOf(loop).some(({ items }) =>
      items.flatMap((each) => withNested(each)).some((each) => has(each, 'assertion') || isTest(each)),
    ));

/** In a table with keys, a new row takes the place of an old one that has its key. A spread or computed key may too. */
export function replacesRow(added: Statement[], old: Statement[]): boolean {
  const keys = new Set(old.flatMap((row) => keyOf(row) ?? []));
  return keys.size > 0 && added.some((row) => keyOf(row) === undefined || keys.has(keyOf(row) as string));
}

export function keyOf({ parts }: Pick<Statement, 'parts'>): string | undefined {
  const words = parts.map((part) => (isToken(part) ? part.text : '{'));
  const key = words.slice(
    0,
    Math.max(
      0,
      words.findIndex((word) => /^(:|=>)$/.test(word)),
    ),
  );
  const isPlain = key.length > 0 && !key.some((word) => /^([[({‹]|\.\.\.$|\*\*$)/.test(word));
  return isPlain ? key.join('').replace(/^"(.*)"$/s, '$1') : undefined;
}
