import { contentOf, type Unit } from '../syntax/outline.ts';
import { isList, withNested } from '../syntax/statement.ts';
import type { TestFile } from './types.ts';

const keyOf = (unit: Unit) => `${unit.scope}\0${unit.name}\0${contentOf(unit)}`;

/** Whether a list holds cases is decided for each version by itself. */
const hasLists = ({ statement }: Unit) =>
  withNested(statement).some(({ parts }) => parts.some((part) => isList(part) && part.kind !== 'block'));

/**
 * Most tests of a changed file are as they were. Both versions then hold the present one's statement, lines and all,
 * which nearly halves the memory that a large comparison needs.
 */
export function withSharedTests(file: TestFile): TestFile {
  const { before = [], after = [] } = file;
  const present = new Map(after.filter(({ kind }) => kind === 'test').map((unit) => [keyOf(unit), unit]));
  for (const old of before.filter(({ kind }) => kind === 'test')) {
    const now = present.get(keyOf(old));
    if (!now || hasLists(old) || hasLists(now)) continue;
    present.delete(keyOf(old));
    old.statement = now.statement;
  }
  return file;
}
