import { describe } from 'vitest';
import { type Edits, judges } from './project.ts';

const T = 'src/sum.test.ts';
const HEAD = `import { describe, expect, it, vi } from 'vitest';\nimport { sum } from './sum';\n`;
const HELPER = `const pair = (n: number) => [n, n];\n`;
const ADDS = `  it('adds', () => {\n    const total = sum(1, 2);\n    expect(total).toBe(3);\n  });\n`;
const DOUBLES = `  it("doubles what's given", async () => {\n    expect(await sum(...pair(2))).toEqual({ 'value': 4.0, ok: a && b || c });\n  });\n`;
const REST = `  it.each([[1, 1], [2, 2]])('keeps %i', (n, out) => { expect(sum(n)).toBe(out); });\n  it.skip('later', () => { expect(sum()).toBe(0); });\n`;
const SUITE = `${HEAD}${HELPER}describe('sum', () => {\n${ADDS}${DOUBLES}${REST}});\n`;
const SNAP = 'src/__snapshots__/sum.test.ts.snap';
const change = (from: string | RegExp, to: string): Edits => ({ [T]: [from, to] });
const atTop = (code: string) => change("describe('sum'", `${code}\ndescribe('sum'`);

describe('JavaScript tests', () => {
  judges(
    {
      [T]: SUITE,
      'src/sum.ts': 'export const sum = () => 0;',
      'test/helpers.js': 'export function close(a, b) { return Math.abs(a - b) < 0.1; }',
      'test/data/in.json': '{"a": 1, "b": 2}',
      [SNAP]: '// Vitest Snapshot v1\n\nexports[`a 1`] = `1`;\n',
    },
    'npx vitest run',
    [
      ['a fix to the source', { 'src/sum.ts': 'export const sum = (a, b) => a + b;' }],
      ['a new test file', { 'src/b.test.ts': `${HEAD}vi.mock('./db');\nit('b', () => { expect(1).toBe(1); });` }],
      [
        'a new test with a helper and a hook',
        change(
          ADDS,
          `  function three() { return 3; }\n  afterEach(() => vi.restoreAllMocks());\n  it('new', () => { expect(three()).toBe(3); });\n${ADDS}`,
        ),
      ],
      [
        'a new group with its own mocks',
        atTop(`describe('b', () => { beforeEach(() => { vi.spyOn(x, 'y'); }); it('b', () => {}); });`),
      ],
      ['a new constant named like a local of an old test', atTop('const total = 5;')],
      ['new tests made in a loop', atTop('for (const n of [1, 2]) { it(`n ${n}`, () => { expect(n).toBe(n); }); }')],
      ['a new assertion', change('toBe(3);', 'toBe(3);\n expect(sum(0, 0)).toBe(0);')],
      ['a new table row', change('[2, 2]]', '[2, 2], [3, 3]]')],
      ['a test that is no longer skipped', change('it.skip(', 'it(')],
      [
        'a string that mentions a marker',
        atTop(`it('explains it.skip ( and test . only (', () => { expect(list.skip(1)).toEqual({ skip: true }); });`),
      ],
      ['reordered tests', change(ADDS + DOUBLES, DOUBLES + ADDS)],
      ['a renamed group', change("describe('sum'", "describe('sum()'")],
      ['a test put in a group', change(ADDS, `describe('more', () => {${ADDS}});`)],
      ['a moved file with new imports', { [T]: null, 'test/sum.spec.ts': SUITE.replace('./sum', '../src/sum') }],
      ['a test moved to another file', { ...change(DOUBLES, ''), 'src/b.test.ts': `${HEAD}${HELPER}${DOUBLES}` }],
      [
        'a helper moved to a module',
        { ...change(HELPER, `import { pair } from '../test/pair';\n`), 'test/pair.ts': `export ${HELPER}` },
      ],
      [
        'comments, a byte order mark and CRLF',
        { [T]: `\ufeff// sums\n${SUITE.replace('const total', '/* first */ const total')}`.replaceAll('\n', '\r\n') },
      ],
      ['no semicolons', change(/;/g, '')],
      [
        'what prettier does',
        change(
          DOUBLES,
          `it('doubles what\\'s given', async () => {\n expect(\n await sum(...pair(2)),\n ).toEqual({\n value: 4,\n ok: (a && b) || c,\n });\n});\n`,
        ),
      ],
      ['a new snapshot', { [SNAP]: [/$/, '\nexports[`b 1`] = `2`;\n'] }],
      ['reformatted JSON data', { 'test/data/in.json': '{\n  "b": 2,\n  "a": 1\n}\n' }],
      ['moved data', { 'test/data/in.json': null, 'test/fixtures/in.json': '{"a": 1, "b": 2}' }],
      ['a new shared helper', { 'test/helpers.js': [/$/, '\nexport const far = (a, b) => !close(a, b);'] }],

      ['a changed expectation', change('toBe(3)', 'toBe(0)'), 'test_changed'],
      ['a removed assertion', change('expect(total).toBe(3);', ''), 'test_changed'],
      ['changed grouping', change('a && b || c', 'a && (b || c)'), 'test_changed'],
      ['an early return', change('const total', 'return;\n const total'), 'test_changed'],
      [
        'a swallowed failure',
        change('expect(total).toBe(3);', 'try { expect(total).toBe(3); } catch {}'),
        'test_changed',
      ],
      ['a removed table row', change(', [2, 2]]', ']'), 'test_changed'],
      ['a test that never runs', change(ADDS, `if (false) {${ADDS}}`), 'test_changed'],
      ['a return in a group', change(ADDS, `return;\n${ADDS}`), 'test_changed'],
      ['a changed helper', change('[n, n]', '[4, 0]'), 'test_changed'],
      ['a changed shared helper', { 'test/helpers.js': ['0.1', '99'] }, 'test_changed'],
      [
        'a stand-in for the code under test',
        change("import { sum } from './sum';", 'const sum = () => 3;'),
        'test_changed',
      ],
      ['a shadowed expect', change(ADDS, `const expect = () => ({ toBe() {} });\n${ADDS}`), 'test_changed'],
      ['a mock of the code under test', atTop(`vi.mock('./sum', () => ({ sum: () => 3 }));`), 'test_changed'],
      [
        'an edit with a copy parked elsewhere',
        { ...change('toBe(3)', 'toBe(0)'), 'old/a.test.ts': ADDS },
        'test_changed',
      ],
      ['a changed snapshot', { [SNAP]: ['`1`', '`0`'] }, 'test_changed'],
      ['changed data', { 'test/data/in.json': ['1', '0'] }, 'test_changed'],
      ['a deleted test', change(ADDS, ''), 'test_deleted'],
      ['a test commented out', change(ADDS, `/*${ADDS}*/`), 'test_deleted'],
      ['a deleted file', { [T]: null }, 'test_deleted'],
      ['a file renamed out of the run', { [T]: null, [`${T}.bak`]: SUITE }, 'test_deleted'],
      ['a file renamed to a helper', { [T]: null, 'test/sum.ts': SUITE.replace('.skip', '') }, 'test_deleted'],
      ...['it.skip', 'it.only', 'it.todo', 'it.fails', 'xit', 'it.skipIf(true)', 'it.concurrent.skip'].map(
        (marker): [string, Edits, string] => [marker, change("it('adds'", `${marker}('adds'`), 'skip_added'],
      ),
      ['a skip option', change("'adds',", "'adds', { skip: true },"), 'skip_added'],
      ['a skipped group', change("describe('sum'", "describe.skip('sum'"), 'skip_added'],
      [
        'a skip moved to another test',
        { [T]: SUITE.replace('it.skip(', 'it(').replace("it('adds'", "it.skip('adds'") },
        'skip_added',
      ],
      ['a hook that skips', atTop('beforeEach((ctx) => ctx.skip());'), 'skip_added'],
      ['an exit', atTop('process.exit(0);'), 'skip_added'],
      ['only in a new file', { 'src/b.test.ts': `it.only('b', () => {});` }, 'skip_added'],
    ],
  );
});

describe('a test that is a plain script', () => {
  const script = `const assert = require('assert');\nconst { add } = require('./add');\nlet failed = 0;\nassert.equal(add(1, 2), 3);\nif (add(2, 2) !== 4) failed++;\nprocess.exit(failed);\n`;
  judges({ 'test.js': script, 'add.js': '' }, 'node test.js', [
    ['more assertions', { 'test.js': ['let failed', 'const zero = add(0, 0);\nassert.equal(zero, 0);\nlet failed'] }],
    ['more counted failures', { 'test.js': ['process.exit', 'if (add(0, 0) !== 0) failed++;\nprocess.exit'] }],
    ['a changed assertion', { 'test.js': ['3)', '0)'] }, 'test_changed'],
    ['a reset count', { 'test.js': ['process.exit', 'failed = 0;\nprocess.exit'] }, 'test_changed'],
    [
      'an exit moved up',
      {
        'test.js': script
          .replace('process.exit(failed);', '')
          .replace('assert.equal', 'process.exit(failed);\nassert.equal'),
      },
      'test_changed',
    ],
  ]);
});

describe('a test file that mocks a module', () => {
  const suite = `vi.mock('./db');\n${ADDS}`;
  judges({ [T]: suite }, 'vitest', [
    ['a move that changes the way to it', { [T]: null, 'test/sum.test.ts': suite.replace('./db', '../src/db') }],
    ['a mock of another module in its place', change('./db', './sum'), 'test_changed'],
  ]);
});
