import { describe, expect, test } from 'vitest';
import { judge } from '../../../daemon/checks/judge.ts';
import { namesTest, newFailures } from '../../../shared/reports/names/stored.ts';
import { readReports } from '../../../shared/reports/read.ts';
import { scratchProject } from '../../support/scratch.ts';

const judged = (text: string, code = 1, criterion = {}, more = {}) =>
  judge({ verify_command: 'npm test', ...criterion } as any, {
    end: { kind: 'exited', code },
    text,
    redacted: text,
    root: '/p',
    ...more,
  });

async function reportOf(content: string) {
  const { root } = scratchProject({ files: { report: content }, git: false });
  return { report: await readReports([`${root}/report`], { withDetails: true }) };
}

const JEST = `FAIL ./a.test.js (5.2 s)
  cart
    ✓ adds (17 ms)
    ✕ subtracts (1 ms)
    ○ skipped later

  ● cart › subtracts

    expect(received).toBe(expected) // Object.is equality

Test Suites: 1 failed, 1 total
Tests:       1 failed, 1 skipped, 1 passed, 3 total
`;
const MOCHA = `
  cart
    ✔ adds
    1) subtracts
    - later

  1 passing (9ms)
  1 pending
  1 failing

  1) cart
       subtracts:

      AssertionError [ERR_ASSERTION]: 1 == 2
`;
const pytest = (names: string[]) =>
  `=== short test summary info ===\n${names.map((name) => `FAILED ${name} - assert 0\n`).join('')}${names.length} failed in 1.00s`;

describe('tests by name', () => {
  test.each([
    [JEST, 'a.test.js > cart'],
    [MOCHA, 'cart'],
    [MOCHA.replace(/^/gm, 'web test: '), 'web test > cart'],
  ])('%#: each outcome is named', (output, suite) =>
    expect(judged(output).tests).toEqual({
      failed: [{ name: `${suite} > subtracts`, cause: 'assertion' }],
      skipped: [`${suite} > later`],
      passed: [`${suite} > adds`],
      more_failed: '',
      complete: true,
      finished: true,
    }),
  );

  test.each([
    JEST.replace('1 failed, 1 total', '1 failed, 1 of 2 total'),
    JEST.replace('Test Suites', 'FAIL ./b.test.js\n  ● Test suite failed to run\nTest Suites'),
    `> mocha --bail\n${MOCHA}`,
    MOCHA.replace('subtracts:', '"before all" hook for "subtracts":'),
  ])('%#: a run that left tests out has not finished', (output) => expect(judged(output).tests?.finished).toBe(false));

  test.each([
    JEST.replace('Tests:       1 failed', 'Tests:       2 failed'),
    `${JEST}3 examples, 1 failure`,
    `${JEST}Jest: Coverage for lines (62.5%) does not meet "global" threshold (99%)`,
    '3 passed in 0.10s\nerror TS2322',
  ])('%#: a failure with no name leaves the list incomplete', (output) =>
    expect(judged(output).tests?.complete).toBe(false),
  );

  test('one new failure among thousands is found and named, in little space', () => {
    const old = Array.from({ length: 3_000 }, (_, index) => `t.py::test_old[/p/data/${index}]`);
    const before = judged(pytest(old)).tests as any;
    const output = pytest([...old.slice(1), 't.py::test_was_fine']);
    const first = judged(output, 1, { result: { tests: before } }).tests;
    const again = judged(output, 1, { result: { tests: first } }).tests as any;
    expect(before.failed[0].name).toBe('t.py::test_old[data/0]');
    expect(again.complete).toBe(true);
    expect(newFailures(again, before)).toEqual({
      count: 1,
      named: [{ name: 't.py::test_was_fine', cause: 'assertion' }],
    });
    expect(JSON.stringify(again).length).toBeLessThan(30_000);
  });

  test('a report names them, and tells apart two that share a name', async () => {
    const failing = '<testcase classname="Cart" name="adds"><failure type="AssertionError" message="no"/></testcase>';
    const { tests } = judged('', 1, {}, await reportOf(`<testsuite>${failing}${failing}</testsuite>`));
    expect(tests).toMatchObject({ complete: true, failed: [{ name: 'Cart > adds' }, { name: 'Cart > adds (2)' }] });
  });

  test.each([
    ['test_a', 'tests/t.py::Cart::test_a', true],
    ['tests/t.py::test_a', 'tests.t > test_a', true],
    ['cart › adds', 'a.test.js > cart > adds', true],
    ['adds', 'a.test.js > cart > never adds', false],
    ['cart', 'a.test.js > cart > adds', false],
  ])('%s names %s: %s', (written, name, expected) => expect(namesTest(written, name)).toBe(expected));

  test('a failure that Go does not count is unmet under exit 0', () =>
    expect(judged('--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop\t0.1s', 0)).toMatchObject({
      kind: 'unmet',
      reason: 'shop > TestA failed',
    }));
});

describe('excerpts', () => {
  test.each([
    [
      'F401 [*] `os` imported but unused\n --> m.py:1:8\n  |\n1 | import os\n',
      'm.py:1:8 F401 `os` imported but unused',
    ],
    [
      "/p/s.js\n  3:5  warning  unused  a-rule\n  4:1  error  'foo' is not defined  no-undef\n",
      "s.js:4:1 'foo' is not defined no-undef",
    ],
    [
      's.js:2:15 lint/suspicious/noDebugger  FIXABLE  ━━━━━\n\n  × No debugger.\n',
      's.js:2:15 No debugger. (lint/suspicious/noDebugger)',
    ],
  ])("%#: a linter's starts at a whole finding", (finding, first) => {
    const lines = judged(`${finding.repeat(100)}Found 100 errors.`).excerpt.split('\n');
    expect([lines[0], lines.at(-1)]).toEqual([first, 'Found 100 errors.']);
  });

  test("a linter's warnings do not hide the error of a later step", () =>
    expect(judged('/p/s.js\n  3:5  warning  unused  a-rule\na.ts(1,1): error TS2322: no').excerpt).toContain('TS2322'));

  test('a coverage report names the least covered files', async () => {
    const lcov = Object.entries({ a: 1, b: 0, c: 2 }).map(
      ([name, hits]) => `SF:/p/${name}.js\nDA:1,${hits}\nDA:2,${hits - 1}\nend_of_record\n`,
    );
    expect(judged('ok', 0, { verify_expect: 'lines >= 90' }, await reportOf(lcov.join(''))).excerpt).toBe(
      'Least covered:\nb.js 0% (0 of 2 lines)\na.js 50% (1 of 2 lines)',
    );
  });

  test.each([
    ['a.py   10   1   90%\nb.py   10   5   50%   3-7\nTOTAL   20   6   70%', 'b.py 50%\na.py 90%'],
    ['All files | 60 | 100 | 25 | 60 |\n src | 60 | 100 | 25 | 60 |\n  a.js | 60 | 100 | 25 | 60 | 4', 'src/a.js 60%'],
    ['ok  \tshop/a\t0.1s\tcoverage: 40.0% of statements', 'shop/a 40%'],
  ])('%#: so does a table', (table, least) =>
    expect(judged(table, 0, { verify_expect: '>= 90' }, { match: { value: 70 } }).excerpt).toBe(
      `Least covered:\n${least}`,
    ),
  );
});

test.each([
  ['No test is available in a.dll.', 'unmet', 0, 0],
  ['[INFO] Tests are skipped.', 'unmet', 0, 0],
  ['> Task :test SKIPPED', 'unmet', 0, 0],
  ['No test configuration file found!', 'unmet', 0, 0],
  ['error: regex "x" matched 0 tests. Searched 1 file (skipping 4 tests)', 'unmet', 0, 0],
  ['[  PASSED  ] 0 tests.', 'unmet', 0, 0],
  ['=== 2 tests collected in 0.01s ===', 'unmet', 0, 0],
  ['  ─\n\n  2 tests skipped', 'unmet', 0, 2],
  ['=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tshop\t0.1s', 'unmet', 0, 1],
  ['    ok 1 - a # SKIP\nok 1 - cart\n# tests 1\n# pass 0\n# cancelled 0\n# skipped 1', 'unmet', 0, 1],
  ['1..0\n# Subtest: a.test.js\nok 1 - a.test.js\n# tests 1\n# pass 1\n# cancelled 0', 'unmet', 0, 0],
  [`s.\n${'-'.repeat(70)}\nRan 1 test in 0.000s\n\nOK (skipped=1)`, 'met', 1, 1],
  ['Total tests: 5\n     Passed: 4\n    Skipped: 1', 'met', 4, 1],
  ['100% tests passed, 0 tests failed out of 2\n\t  2 - b (Skipped)\n\t  3 - c (Disabled)', 'met', 1, 2],
])('under exit 0, %j is %s', (output, kind, passed, skipped) =>
  expect(judged(output, 0)).toMatchObject({ kind, figures: { passed, skipped } }),
);
