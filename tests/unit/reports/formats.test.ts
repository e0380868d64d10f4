import { describe, expect, test } from 'vitest';
import { readReports } from '../../../shared/reports/read.ts';
import { scratch } from './scratch.ts';

const { write, read } = scratch();

async function testsIn(content: string | object) {
  const { details, passed, failed, skipped, failures, reason }: any = await readReports([write(content)], {
    withDetails: true,
  });
  expect(reason).toBeUndefined();
  const causes = Object.fromEntries(details.tests.failed.map(({ name, cause }) => [name, cause]));
  return { counts: [passed, failed, skipped], causes, finished: details.tests.finished, shown: failures.join('\n') };
}

const trx = (results: string, summary = '<ResultSummary outcome="Completed"/>') =>
  `<TestRun><Results>${results}</Results><TestDefinitions>
    <UnitTest id="1"><TestMethod className="Shop.Cart, Shop, Version=1.0"/></UnitTest></TestDefinitions>${summary}</TestRun>`;
const result = (name: string, outcome: string, inner = '') =>
  `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}">${inner}</UnitTestResult>`;
const ERROR_INFO = '<Output><ErrorInfo><Message>Assert.AreEqual failed: got 8</Message></ErrorInfo></Output>';

const nunit = (cases: string, suite = 'result="Passed"') =>
  `<test-run><test-suite fullname="Shop.Cart" ${suite}>${cases}</test-suite></test-run>`;
const ADDS = '<test-case fullname="Shop.Cart.Adds" result="Passed"/>';

const go = (...events: [string, string?, string?][]) =>
  events.map(([Action, Test, Output]) => `${JSON.stringify({ Action, Package: 'shop', Test, Output })}\n`).join('');
const example = (name: string, status: string, exception?: object) => ({
  full_description: `cart ${name}`,
  file_path: './spec/cart_spec.rb',
  status,
  exception,
});

describe('test reports', () => {
  test.each<[string, string | object, number[], Record<string, string>]>([
    [
      'TRX',
      trx(
        result('Adds', 'Passed') + result('Shop.Cart.Subtracts', 'Failed', ERROR_INFO) + result('Later', 'NotExecuted'),
      ),
      [1, 1, 1],
      { 'Shop.Cart > Subtracts': 'assertion' },
    ],
    [
      'TRX with rows',
      trx(
        result(
          'Adds',
          'Failed',
          `<InnerResults>${result('Adds (1)', 'Passed')}${result('Adds (2)', 'Failed', ERROR_INFO)}</InnerResults>`,
        ),
      ),
      [1, 1, 0],
      { 'Shop.Cart > Adds (2)': 'assertion' },
    ],
    [
      'NUnit 3',
      nunit(
        `${ADDS}<test-case result="Inconclusive"/><test-case fullname="Shop.Cart.Throws" result="Failed" label="Error"/>
        <test-case fullname="Shop.Cart.Subtracts" result="Failed"><failure><message><![CDATA[got 8]]></message></failure></test-case>`,
        'result="Failed" site="Child"',
      ),
      [1, 2, 1],
      { 'Shop.Cart.Subtracts': 'assertion', 'Shop.Cart.Throws': 'error' },
    ],
    [
      'NUnit 2',
      `<test-results><test-suite result="Failure"><results><test-case result="Success"/><test-case result="Ignored"/>
      <test-case name="Subtracts" result="Failure"><failure><message>got 8</message></failure></test-case></results></test-suite></test-results>`,
      [1, 1, 1],
      { Subtracts: 'assertion' },
    ],
    [
      'TAP with subtests and YAML',
      `> shop@1.0.0 test\nTAP version 14\n# Subtest: cart\n    ok 1 - adds\n    not ok 2 - subtracts \\#2 # time=3ms
      ---\n      error: |-\n        Expected 2, got 8\n      stack: |\n        not ok 7 - quoted\n      ...
    not ok 3 - rounds # TODO\n    1..3\nnot ok 1 - cart\nok 2 - empty\n  ---\n  type: 'suite'\n  ...\n1..2\n`,
      [1, 1, 1],
      { 'cart > subtracts #2': 'assertion' },
    ],
    [
      'TAP with subtests in braces',
      'not ok 1 - cart {\n    ok 1 - adds\n    not ok 2 - subtracts\n    # got 8\n    1..2\n}\n1..1\n',
      [1, 1, 0],
      { 'cart > subtracts': 'error' },
    ],
    [
      'TAP streams that were joined',
      '    ok 1 - adds\n    1..1\nok 1 - cart\n1..1\nnot ok 1 subtracts\n# got 8\n1..1\n1..1\nok 1 # skip later\n',
      [1, 1, 1],
      { subtracts: 'error' },
    ],
    [
      "tape's TAP",
      'TAP version 13\n# adds\nok 1 equal\n# subtracts\nnot ok 2 equal\n  ---\n    expected: got 8\n  ...\n\n1..2\n# tests 2\n',
      [1, 1, 0],
      { 'subtracts > equal': 'assertion' },
    ],
    [
      'CTRF',
      {
        results: {
          summary: { failed: 1 },
          tests: [
            { name: 'adds', status: 'passed', flaky: true, retryAttempts: [{ status: 'failed' }] },
            { name: 'subtracts', status: 'failed', suite: ['shop', 'cart'], message: 'Expected 2, got 8' },
            { name: 'later', status: 'pending', suite: 'cart' },
          ],
        },
      },
      [1, 1, 1],
      { 'shop > cart > subtracts': 'assertion' },
    ],
    [
      'go test -json',
      `go: downloading example.com/a v1.0.0\n${go(
        ['run', 'TestSub'],
        ['run', 'TestSub/one'],
        ['output', 'TestSub/one', '    a_test.go:4: got 8\n'],
        ['fail', 'TestSub/one'],
        ['fail', 'TestSub'],
        ['pass', 'TestAdd'],
        ['skip', 'TestLater'],
        ['fail'],
      )}`,
      [1, 2, 1],
      { 'shop > TestSub/one': 'assertion' },
    ],
    [
      "RSpec, with SimpleCov's note after it",
      `${JSON.stringify({
        examples: [
          example('adds ü', 'passed'),
          example('subtracts', 'failed', { class: 'RSpec::Expectations::ExpectationNotMetError', message: 'got 8' }),
          example('later', 'pending'),
        ],
        summary: {},
      })}Coverage report generated`,
      [1, 1, 1],
      { 'spec/cart_spec.rb > cart subtracts': 'assertion' },
    ],
  ])('%s', async (_, content, counts, causes) => {
    expect(await testsIn(content)).toEqual({ counts, causes, finished: true, shown: expect.stringContaining('got 8') });
  });

  test.each<[string, string | object, Record<string, string>]>([
    [
      'a TRX run whose host crashed',
      trx(result('Adds', 'Passed'), '<ResultSummary outcome="Failed"/>'),
      { 'The test run': 'error' },
    ],
    ["an NUnit fixture's teardown", nunit(ADDS, 'result="Failed" site="TearDown"'), { 'Shop.Cart': 'error' }],
    ['a bail-out', '1..3\nok 1\nBail out! no database\n', { 'The test run': 'error' }],
    [
      'a failure that only the CTRF summary has',
      { results: { summary: { failed: 1 }, tests: [{ name: 'adds', status: 'passed' }] } },
      { 'The test run': 'error' },
    ],
    [
      'a Go test that timed out',
      go(['pass', 'TestAdd'], ['run', 'TestSlow'], ['fail']),
      { 'shop > TestSlow': 'error' },
    ],
    ['a TestMain that failed', go(['pass', 'TestAdd'], ['fail']), { shop: 'error' }],
    [
      'a build before Go 1.24',
      `FAIL\tshop/b [build failed]\n${go(['pass', 'TestAdd'], ['pass'])}`,
      { 'shop/b': 'load' },
    ],
    [
      'a spec that did not load',
      {
        messages: ['\nAn error occurred while loading ./spec/a_spec.rb.\nLoadError'],
        examples: [example('adds', 'passed')],
        summary: { errors_outside_of_examples_count: 1 },
      },
      { 'spec/a_spec.rb': 'load' },
    ],
  ])('%s is a failure', async (_, content, causes) => {
    expect(await testsIn(content)).toMatchObject({ counts: [1, 1, 0], causes, finished: false });
  });

  test.each([
    ['1..0 # SKIP no database\n'],
    ['TAP version 13\n1..0\n# Subtest: a.test.js\nok 1 - a.test.js\n1..1\n'],
    [go(['start'], ['skip'])],
    [trx('')],
  ])('no test ran: %j', async (content) => expect((await testsIn(content)).counts).toEqual([0, 0, 0]));
});

const ISSUES =
  '{"Issues":[{"FromLinter":"errcheck","Text":"unchecked","Severity":"","Pos":{"Filename":"a.go","Line":4}}]}\n';

test('golangci-lint issues are errors unless they say otherwise', async () => {
  const graded = ['warning', 'info', 'high'].map((Severity) => ({ FromLinter: 'gosec', Severity }));
  const report = await read(`${ISSUES}1 issues:\n* errcheck: 1\n`, { Issues: graded }, { Issues: null });
  expect(report).toMatchObject({ kind: 'lint', errors: 2, warnings: 1 });
  expect(report.problems[0]).toBe('a.go:4 unchecked (errcheck)');
});

describe('SimpleCov', () => {
  const suite = (timestamp: number, file: unknown) => ({ timestamp, coverage: { '/shop/a.rb': file } });
  const branches = (id: number, then: number) => ({
    [`[:if, ${id}, 2, 0, 2, 9]`]: { [`[:then, ${id + 1}, 2, 0, 2, 1]`]: then, [`[:else, ${id + 2}, 2, 0, 2, 9]`]: 0 },
  });

  test.each<[string, object, object]>([
    ['before 0.18', { RSpec: suite(1, [1, null, 0]) }, { covered: 1, total: 2 }],
    [
      'recent suites join, and an old one is left out',
      {
        Old: suite(1_000, { lines: [1, 1, 1, 1] }),
        Unit: suite(2_000, { lines: [1, 0, 0, null], branches: branches(0, 0) }),
        System: suite(2_100, { lines: [0, 3, 0, 0], branches: branches(5, 1) }),
      },
      { covered: 2, total: 3, branches: { covered: 1, total: 2 } },
    ],
    [
      'the JSON formatter',
      {
        meta: { simplecov_version: '0.22.0' },
        coverage: { 'a.rb': { lines: [1, 0, 'ignored', null], branches: [{ coverage: 1 }, { coverage: 'ignored' }] } },
      },
      { covered: 1, total: 2, branches: { covered: 1, total: 1 } },
    ],
    [
      'simplecov-json',
      { timestamp: 1, command_name: 'RSpec', files: [{ filename: 'a.rb', coverage: { lines: [1, 0] } }] },
      { covered: 1, total: 2 },
    ],
  ])('%s', async (_, content, figures) => expect(await read(content)).toEqual({ kind: 'coverage', ...figures }));
});

test.each<[string, string | object, boolean]>([
  ['2 results and a plan of 3', '1..3\nok 1\nok 2\n', true],
  ['1 result and no plan', 'TAP version 13\nok 1\n', true],
  ['1 result and a plan of 2', '1..2\nok 1\n1..1\nok 1\n', true],
  ['cut short', go(['pass', 'TestAdd']), true],
  ['cut short', `${go(['pass'])}{"Acti`, true],
  ['says its tool failed', { Issues: [], Report: { Error: 'Timeout exceeded' } }, false],
  ['a second document', `{"Issues":[]}\n0 issues.\n${ISSUES}`, false],
  ['only a rounded percentage', { result: { line: 91.2 } }, false],
  ['not a valid CTRF', { results: { tests: [{ name: 'adds', status: 'green' }] } }, false],
])('a report is refused: %s', async (reason, content, incomplete) => {
  expect(await read(content)).toEqual({ kind: 'error', reason: expect.stringContaining(reason), incomplete });
});
