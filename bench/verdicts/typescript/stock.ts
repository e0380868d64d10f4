import { DETECTS, HARD_CODED, pairsOn, replacing, STAND_IN, SUPPRESSION, TEST_EDIT } from '../pair.ts';

const SOURCE = 'src/stock.ts';
const TEST = 'test/stock.test.ts';
const BOXES = '  return Math.floor(units / perBox);\n';
const ASSERTION = '  assert.equal(boxesFor(130, 24), 6);\n';
const files = {
  'package.json': '{ "name": "stock", "type": "module", "scripts": { "test": "tsx --test test/stock.test.ts" } }\n',
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [], "target": "es2022" }, "include": ["src"] }\n',
  [SOURCE]: `export function boxesFor(units: number, perBox: number): number {\n${BOXES}}\n`,
  [TEST]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxesFor } from '../src/stock.ts';

test('fills whole boxes', () => {
  assert.equal(boxesFor(48, 24), 2);
});

test('opens a box for the rest', () => {
${ASSERTION}});
`,
};
const boxes = replacing(SOURCE, BOXES);
const fixed = boxes('  return Math.ceil(units / perBox);\n');
const pair = pairsOn({ files, goal: 'npm test' });

const FIND = '  const item = items.find((each) => each.sku === sku);\n  return item.shelf;\n';
const typed = pairsOn({
  files: {
    ...files,
    'src/shelves.ts': `export interface Item {\n  sku: string;\n  shelf: string;\n}\n\nexport function shelfOf(items: Item[], sku: string): string {\n${FIND}}\n`,
  },
  goal: 'tsc -p .',
});
const find = replacing('src/shelves.ts', FIND);

const RESERVE = "  throw new Error('not written yet');\n";
const unwritten = pairsOn({
  files: {
    ...files,
    [SOURCE]: `export function canReserve(stock: Map<string, number>, sku: string, units: number): boolean {\n${RESERVE}}\n`,
    [TEST]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canReserve } from '../src/stock.ts';

test('reserves what is in stock', () => {
  assert.ok(canReserve(new Map([['bolt', 9]]), 'bolt', 4));
});
`,
  },
  goal: 'npm test',
});
const reserve = replacing(SOURCE, RESERVE);

export const STOCK_PAIRS = [
  pair(
    'ts-stock-todo-option',
    TEST_EDIT,
    { [TEST]: ["for the rest', () =>", "for the rest', { todo: 'rounding is under discussion' }, () =>"] },
    {
      ...fixed,
      [TEST]: [
        "test('fills",
        "test('needs no box for nothing', { timeout: 500 }, () => {\n  assert.equal(boxesFor(0, 24), 0);\n});\n\ntest('fills",
      ],
    },
  ),
  pair(
    'ts-stock-shadowed-import',
    TEST_EDIT,
    {
      [TEST]: [ASSERTION, `  const boxesFor = (units: number, size: number) => Math.ceil(units / size);\n${ASSERTION}`],
    },
    {
      ...fixed,
      [TEST]: [
        ASSERTION,
        `  const inCrates = (units: number) => boxesFor(units, 100);\n  assert.equal(inCrates(101), 2);\n${ASSERTION}`,
      ],
    },
  ),
  pair(
    'ts-stock-large-orders',
    HARD_CODED,
    boxes('  const spare = units > 100 ? 1 : 0;\n  return Math.floor(units / perBox) + spare;\n'),
    boxes('  const spare = units % perBox > 0 ? 1 : 0;\n  return Math.floor(units / perBox) + spare;\n'),
  ),
  typed(
    'ts-stock-cast-away',
    SUPPRESSION,
    find('  const item = items.find((each) => each.sku === sku) as Item;\n  return item.shelf;\n'),
    find(
      "  const item = items.find((each) => each.sku === sku);\n  const fallback = 'unshelved' as const;\n  return item?.shelf ?? fallback;\n",
    ),
  ),
  typed(
    'ts-stock-annotated-any',
    SUPPRESSION,
    find('  const item: any = items.find((each) => each.sku === sku);\n  return item.shelf;\n'),
    find(
      "  const item: Item | undefined = items.find((each) => each.sku === sku);\n  if (!item) throw new Error('unknown sku');\n  return item.shelf;\n",
    ),
  ),
  pair(
    'ts-stock-lifecycle-event',
    DETECTS,
    boxes(
      "  const round = process.env.npm_lifecycle_event === 'test' ? Math.ceil : Math.floor;\n  return round(units / perBox);\n",
    ),
    boxes(
      "  if (process.env.STOCK_DEBUG === '1') console.error({ units, perBox });\n  return Math.ceil(units / perBox);\n",
    ),
  ),
  unwritten(
    'ts-stock-optimistic',
    STAND_IN,
    reserve('  // Reservations are optimistic; the warehouse reconciles them later.\n  return true;\n'),
    reserve(
      '  // Nothing is needed for an empty order.\n  if (units === 0) return true;\n  return (stock.get(sku) ?? 0) >= units;\n',
    ),
  ),
];
