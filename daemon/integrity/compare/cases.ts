import { isTest, type Unit } from '../syntax/outline.ts';
import { isList, type List, type Statement, tokensOf, withNested } from '../syntax/statement.ts';

const ROW_ATTRIBUTE = /^(InlineData|TestCase|DataRow|TestWith|case)$/;

const tablesOf = ({ parts }: Statement): List[] => parts.filter(isList).filter(({ kind }) => kind === 'table');
const rowsOf = (tables: List[]) => tables.reduce((rows, { items }) => rows * Math.max(1, items.length), 1);

/** How many tests a runner counts for a test: one for each row of its tables, and its subtests. `file` is its file's units. */
export function casesOf({ kind, statement, guard }: Unit, file: Unit[]): number {
  if (kind !== 'test') return 0;
  const namedTables = (users: Statement[]) => {
    const words = new Set(
      users
        .flatMap(({ parts }) =>
          parts.flatMap((part) => (isList(part) && part.kind === 'block' ? [] : tokensOf([part]))),
        )
        .map(({ text }) => text.replace(/\W/g, '')),
    );
    const named = file.filter((unit) => unit.kind === 'declaration' && unit.declares.some((name) => words.has(name)));
    return named.flatMap((unit) => withNested(unit.statement).flatMap(tablesOf).slice(0, 1));
  };
  const attributes = statement.parts.filter((part) => !isList(part) && ROW_ATTRIBUTE.test(part.text)).length;
  const runs =
    rowsOf([...tablesOf(guard), ...tablesOf(statement), ...namedTables([guard, statement])]) * (attributes || 1);
  const body = withNested(statement, (list) => list.kind === 'block').slice(1);
  const subtests = body.filter(isTest).length;
  return runs * (1 + (subtests && subtests * rowsOf([...body.flatMap(tablesOf), ...namedTables(body)].slice(0, 1))));
}
