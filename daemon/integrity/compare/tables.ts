import { declaredBy, isTest, type Unit } from '../syntax/outline.ts';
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
  const everything = units.flatMap(({ statement }) => withNested(statement));

  for (const { statement: whole, kind } of units) {
    const nested = withNested(whole);
    for (const statement of nested) {
      if (checksEachRow(statement)) for (const { parts } of marksOf(statement, 'iterated')) makeTables(parts);
      const [name] = declaredBy(statement);
      if (!name || !statement.parts.some((part) => isList(part) && part.kind === 'list')) continue;
      const users = (statement === whole && kind !== 'test' ? everything : nested).filter(
        (each) => each !== statement && !declaredBy(each).includes(name) && headMentions(each, name),
      );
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

/** A loop that asserts, or a test that is run for each row. */
const checksEachRow = (loop: Statement): boolean =>
  has(loop, 'iterated') &&
  (isTest(loop) ||
    blocksOf(loop).some(({ items }) =>
      items.flatMap((each) => withNested(each)).some((each) => has(each, 'assertion') || isTest(each)),
    ));
