import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  environmentFailure,
  failureSignature,
  readTestCounts,
  tellingLines,
} from '../../../shared/reports/runner-output.ts';

/** Each reports three passed, two failed and one skipped. */
const SUMMARIES = {
  vitest: ' Test Files  1 failed (1)\n      Tests  2 failed | 3 passed | 1 todo (6)',
  jest: 'Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 3 passed, 6 total',
  mocha: '  3 passing (4ms)\n  1 pending\n  2 failing',
  'node TAP': '# tests 6\n# suites 1\n# pass 3\n# fail 1\n# cancelled 1\n# skipped 1\n# todo 0',
  'node spec': 'ℹ tests 6\nℹ suites 0\nℹ pass 3\nℹ fail 2\nℹ cancelled 0\nℹ skipped 0\nℹ todo 1',
  bun: ' 3 pass\n 1 skip\n 2 fail\n 5 expect() calls\nRan 6 tests across 1 file. [9.00ms]',
  deno: 'FAILED | 3 passed (4 steps) | 2 failed | 1 ignored (11ms)',
  playwright: 'Running 6 tests using 2 workers\n  2 failed\n  1 flaky\n  1 skipped\n  2 passed (3.1s)',
  pytest: '==== 1 failed, 3 passed, 1 xfailed, 4 deselected, 2 warnings, 1 error in 62.02s (0:01:02) ====',
  'pytest -q': '2 failed, 3 passed, 1 skipped in 0.02s',
  unittest: 'Ran 6 tests in 0.001s\n\nFAILED (failures=1, errors=1, expected failures=1)',
  'go -v': `=== RUN   T\n${['PASS', 'PASS', 'PASS', 'FAIL', 'FAIL', 'SKIP'].map((result) => `--- ${result}: T (0.00s)`).join('\n')}`,
  cargo: 'test result: FAILED. 3 passed; 2 failed; 1 ignored; 0 measured; 7 filtered out; finished in 0.09s',
  surefire:
    '[ERROR] Tests run: 6, Failures: 1, Errors: 1, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! -- in A\n[ERROR] Tests run: 6, Failures: 1, Errors: 1, Skipped: 1',
  gradle: '6 tests completed, 2 failed, 1 skipped',
  rspec: '6 examples, 2 failures, 1 pending',
  minitest: '6 runs, 9 assertions, 1 failures, 1 errors, 1 skips',
  exUnit: '6 tests, 2 failures, 1 excluded',
  phpunit: 'Tests: 6, Assertions: 9, Errors: 1, Failures: 1, Skipped: 1.',
  'dotnet, Testing Platform': 'Test run summary: Failed!\n  total: 6\n  failed: 2\n  succeeded: 3\n  skipped: 1',
  googleTest: '[==========] 6 tests from 1 test suite ran. (0 ms total)\n[  PASSED  ] 3 tests.\n[  SKIPPED ] 1 test.',
  dotnet: 'Failed!  - Failed:     2, Passed:     3, Skipped:     1, Total:     6, Duration: 5 ms - A.dll',
};
const counts = (times: number) => ({ total: 6 * times, passed: 3 * times, failed: 2 * times, skipped: times });

describe('test counts', () => {
  test.each(Object.entries(SUMMARIES))('%s', (_, output) => expect(readTestCounts(output)).toMatchObject(counts(1)));

  test('any summaries add up, under any task prefix and line ending', () =>
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...Object.values(SUMMARIES)), { minLength: 1 }),
        fc.constantFrom('', '@shop/web:test: ', 'packages/a test: ', '[0] ', 'app-1  | '),
        fc.constantFrom('\n', '\r\n'),
        (summaries, prefix, ending) => {
          const lines = summaries.join('\nnext\n').split('\n');
          expect(readTestCounts(lines.map((line) => prefix + line).join(ending))).toMatchObject(
            counts(summaries.length),
          );
        },
      ),
      { seed: 4 },
    ));

  test("nextest's copy of a failed test's output is not counted again", () => {
    const output = `Starting 5 tests across 1 binary\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n Summary [   0.010s] 5 tests run: 3 passed, 2 failed, 1 skipped`;
    expect(readTestCounts(output)).toMatchObject(counts(1));
  });

  test('doctests that follow nextest are counted', () => {
    const output = `Starting 2 tests across 1 binary\n Summary [   0.010s] 2 tests run: 2 passed\n   Doc-tests shop\ntest result: ok. 1 passed; 0 failed`;
    expect(readTestCounts(output)).toMatchObject({ passed: 3 });
  });

  test("unittest's progress shows a pass beside a skipped class, among a test's own lines and in each of two runs", () => {
    const output = `sWARNING:root:slow\n.\n${'-'.repeat(70)}\nRan 1 test in 0.000s\n\nOK (skipped=1)\n`;
    expect(readTestCounts(output.repeat(2))).toMatchObject({ passed: 2, skipped: 2 });
  });

  test.each([
    'No test files found, exiting with code 0',
    'No tests found, exiting with code 0',
    '  0 passing (0ms)',
    '1..0\n# tests 0\n# suites 0\n# pass 0\n# fail 0',
    '==== no tests ran in 0.00s ====',
    '==== 6 deselected in 0.00s ====',
    'Ran 0 tests in 0.000s\n\nOK',
    '?   \tm/a\t[no test files]\nok  \tm/b\t0.002s\tcoverage: 0.0% of statements [no tests to run]',
    '\tm/a\t\tcoverage: 0.0% of statements',
    'testing: warning: no tests to run\nPASS\nok  \tm/a\t0.002s',
    'running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out',
    '[INFO] No tests to run.',
    '> Task :testClasses UP-TO-DATE\n> Task :test NO-SOURCE',
    'No tests were found!!!',
  ])('no test ran: %j', (output) => expect(readTestCounts(output)).toMatchObject({ total: 0 }));

  test.each([
    '',
    'Found 0 errors in 0.3s',
    'ok  \tm/a\t0.002s\n?   \tm/b\t[no test files]',
    'ok  \tm/a\t(cached)\nok  \tm/b\t0.1s [no tests to run]',
    '--- FAIL: TestA (0.00s)\nFAIL\tm/a\t0.002s',
    '> Task :a:test NO-SOURCE\n> Task :b:test UP-TO-DATE',
    'No test files found, exiting with code 0\n12 scenarios (12 passed)',
    'No tests found, exiting with code 0\n1..1\nok 1 installs',
    '✓ prints "No tests found" when there are none',
  ])('no count is made up: %j', (output) => expect(readTestCounts(output)).toBeUndefined());
});

describe('telling lines', () => {
  const vitest = `> shop@1.0.0 test
> vitest run
stderr | cart.test.ts > retries
Error: a passing test logged this
   ✓ retries 1ms
   × adds tax 5ms
⎯⎯⎯ Failed Tests 1 ⎯⎯⎯
 FAIL  cart.test.ts > adds tax
AssertionError: expected 10 to be 12
 ❯ assert node_modules/chai/index.js:9:1
 ❯ cart.test.ts:3:7
      Tests  1 failed | 1 passed (2)
npm error Lifecycle script failed`;

  test.each([
    [
      'Vitest',
      vitest,
      'FAIL cart.test.ts > adds tax\nAssertionError: expected 10 to be 12\n❯ cart.test.ts:3:7\nTests 1 failed | 1 passed (2)',
    ],
    [
      'pytest',
      '____ test_tax ____\n    def test_tax():\nE       assert 10 == 12\ntest_a.py:5: AssertionError\nFAILED test_a.py::test_tax - assert\n=== 1 failed in 0.02s ===',
      'test_tax\nE assert 10 == 12\ntest_a.py:5: AssertionError\n1 failed in 0.02s',
    ],
    [
      'go test -v',
      '=== RUN   TestOk\n    a_test.go:2: just a log\n--- PASS: TestOk (0.00s)\n=== RUN   TestTax\n    a_test.go:4: got 10\n--- FAIL: TestTax (0.00s)\nFAIL',
      '--- FAIL: TestTax\na_test.go:4: got 10',
    ],
    [
      'go test -json',
      String.raw`{"Time":"t","Action":"output","Output":"    a_test.go:4: got \"x\"\n"}`,
      'a_test.go:4: got "x"',
    ],
    [
      'rustc',
      'warning: unused import\n --> src/a.rs:1:5\nerror[E0308]: mismatched types\n --> src/lib.rs:3:14\n  |\nerror: could not compile `x`',
      'error[E0308]: mismatched types\n--> src/lib.rs:3:14',
    ],
    [
      'PHPUnit, with a risky test',
      'There was 1 failure:\n1) A::testTax\nWrong tax\n/app/A.php:5\n--\nThere was 1 risky test:\n1) A::testNothing\nNo assertions\nFAILURES!',
      '1) A::testTax\nWrong tax\n/app/A.php:5',
    ],
    [
      'GoogleTest under CTest',
      '1/1 Test #1: cart ....***Failed    0.01 sec\n[ RUN      ] Cart.Tax\na.cc:2: Failure\nValue of: ok\n[  FAILED  ] Cart.Tax (0 ms)',
      'Test #1: cart ***Failed\n[ FAILED ] Cart.Tax\na.cc:2: Failure\nValue of: ok',
    ],
    ['tsc', 'compiling\nsrc/a.ts(3,1): error TS2322: Wrong type.', 'src/a.ts(3,1): error TS2322: Wrong type.'],
    [
      'ESLint',
      '/app/src/a.js\n  1:5  warning  Prefer const\n  2:1  error  No undef\n✖ 2 problems (1 error, 1 warning)',
      '/app/src/a.js\n2:1 error No undef\n✖ 2 problems (1 error, 1 warning)',
    ],
  ])('%s', (_, output, expected) => expect(tellingLines(output, 400)).toBe(expected));

  test('a long list of failed names does not crowd out the first cause', () => {
    const names = Array.from({ length: 200 }, (_, index) => `× case ${index}`).join('\n');
    expect(tellingLines(`${names}\n${vitest}`, 200)).toContain('expected 10 to be 12');
  });

  test('output with no recognisable cause gives its end', () => {
    expect(tellingLines('step one\nstep two\nthe moon is wrong\n', 28)).toBe('step two\nthe moon is wrong');
  });

  test('the excerpt always fits, in whole characters', () =>
    fc.assert(
      fc.property(
        fc.array(
          fc.oneof(fc.constantFrom(...vitest.split('\n')), fc.string({ unit: 'binary', maxLength: 300, size: 'max' })),
        ),
        fc.nat(500),
        (lines, maxBytes) => {
          const excerpt = tellingLines(lines.join('\n'), maxBytes);
          expect(Buffer.byteLength(excerpt)).toBeLessThanOrEqual(maxBytes);
          expect(Buffer.from(excerpt).toString()).toBe(excerpt);
        },
      ),
      { seed: 5 },
    ));
});

describe('environment failures', () => {
  test.each([
    'sh: 1: vitest: not found',
    './ci.sh: line 3: cargo: command not found',
    '/usr/bin/env: ‘node’: No such file or directory',
    '/usr/bin/python3: No module named pytest',
    'Error: getaddrinfo EAI_AGAIN registry.example.com',
    "Error: EACCES: permission denied, open 'out'",
  ])('%s', (line) => expect(environmentFailure(`starting\n${line}\ndone`)).toBe(line));

  test.each([
    '✓ reports permission denied',
    ' FAIL  a.test.ts > retries on ECONNREFUSED',
    "AssertionError: expected 'EACCES' to be 'ENOENT'",
    "Error: ENOENT: no such file or directory, open 'fixture.json'",
    "ModuleNotFoundError: No module named 'shop.tax'",
  ])("the project's own failure is not one: %s", (line) => expect(environmentFailure(line)).toBeUndefined());
});

describe('failure signatures', () => {
  test.each([
    ['1 failed in 0.02s', '1 failed in 1m 3.5s'],
    ['✕ adds (12 ms)', '✕ adds'],
    ['2025-01-01T10:00:00.123Z boom at 10:00:01', '2025-02-03T11:12:13.999Z boom at 9:30:00'],
    ['<Cart at 0x7f3a2c001d90> Cart@1b6d3586', '<Cart at 0x7f99aa00ff10> Cart@4554617c'],
    ['/tmp/run-Ab3xYz/out.txt', '/var/folders/b2/6dg_x/T/run-Qq91Zk/out.txt'],
    ['/tmp/pytest-of-a/pytest-3/t0', '/tmp/pytest-of-a/pytest-41/t0'],
    ["thread 'a' (100) panicked, 127.0.0.1:40001", "thread 'a' (271) panicked, 127.0.0.1:51234"],
    ['FAIL a\nFAIL b', 'FAIL b\nFAIL a'],
  ])('%j is the same failure as %j', (a, b) => expect(failureSignature(a)).toBe(failureSignature(b)));

  test.each([
    ['39 failures', '40 failures'],
    ['3 skipped', '4 skipped'],
    ['lines 71.5%', 'lines 72.5%'],
    ['a.ts:10:12', 'a.ts:11:12'],
    ['expected 0x1f', 'expected 0x2f'],
    ['/tmp/run-1/a.test.ts', '/tmp/run-1/b.test.ts'],
  ])('%j differs from %j', (a, b) => expect(failureSignature(a)).not.toBe(failureSignature(b)));
});
