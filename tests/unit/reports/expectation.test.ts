import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inferExpectation, judgeExpectation, parseExpectation } from '../../../shared/reports/expectation.ts';
import { describeFigures, figuresOf } from '../../../shared/reports/figures.ts';

const tests = (passed: number, failed: number, skipped: number) =>
  figuresOf({ kind: 'tests', total: passed + failed + skipped, passed, failed, skipped, failures: [] });
const lines = (covered: number, total: number) => figuresOf({ kind: 'coverage', covered, total });

describe('figures', () => {
  test('the pass rate is of the tests that ran', () => {
    expect(tests(3, 1, 6)).toEqual({ tests: 10, passed: 3, failed: 1, skipped: 6, pass_rate: 75 });
  });

  test('a share of nothing is no figure', () => {
    expect(tests(0, 0, 2)).not.toHaveProperty('pass_rate');
    expect(lines(0, 0)).toEqual({});
  });

  test.each([
    [tests(36, 3, 1), '3 of 40 tests failed, 1 skipped'],
    [tests(1, 0, 0), '1 test passed'],
    [tests(0, 0, 2), '2 tests skipped, none ran'],
    [tests(0, 0, 0), 'no tests ran'],
    [lines(7, 8), 'lines 87.5%'],
    [lines(57, 100), 'lines 57%'],
    [{ lines: 89.996, branches: 0.29 }, 'lines 89.99%, branches 0.29%'],
    [{ errors: 1, warnings: 0 }, '1 error, 0 warnings'],
    [{ value: 89.999 }, 'value 89.999'],
  ])('%j reads "%s"', (figures, text) => expect(describeFigures(figures)).toBe(text));

  test('a percentage is met exactly when the counts meet it, and is never shown higher than it is', () =>
    fc.assert(
      fc.property(fc.nat(2000), fc.integer({ min: 1, max: 2000 }), fc.nat(1000), (part, total, tenths) => {
        const covered = Math.min(part, total);
        const { kind } = judgeExpectation(`lines >= ${tenths / 10}%`, lines(covered, total));
        expect(kind).toBe(covered * 1000 >= tenths * total ? 'met' : 'unmet');
        expect(describeFigures(lines(covered, total))).toBe(`lines ${Math.floor((covered * 10_000) / total) / 100}%`);
      }),
      { seed: 3, numRuns: 1000 },
    ));
});

describe('parsing', () => {
  test.each([
    ['>= 90', 'value >= 90'],
    ['<-1.5', 'value < -1.5'],
    [' LINES≥90 % ', 'lines >= 90'],
    ['Pass Rate = 100%', 'pass_rate == 100'],
    ['failed==0, tests>5 AND skipped ≤ 2 && errors != 1', 'failed == 0; tests > 5; skipped <= 2; errors != 1'],
  ])('%s', (text, expected) => {
    const parsed = parseExpectation(text).map(({ metric, operator, target }) => `${metric} ${operator} ${target}`);
    expect(parsed.join('; ')).toBe(expected);
  });

  test.each([
    ['', 'is empty'],
    ['90', 'not a comparison'],
    ['lines >= 89,5', 'not a comparison'],
    ['failed == 0 or skipped == 0', 'not a comparison'],
    ['coverage >= 90', 'no figure named "coverage"'],
    ['lines >= 900', 'from 0 to 100'],
    ['lines >= 0.9', 'write 90'],
    ['failed < 5%', 'not a percentage'],
    ['failed > -1', 'never negative'],
    ['>= 1,'.repeat(200), 'over 500 characters'],
  ])('a bad expectation names its cause and the valid forms (%#)', (text, cause) => {
    expect(() => parseExpectation(text)).toThrow(cause);
    expect(() => parseExpectation(text)).toThrow('"lines >= 90"');
  });
});

test.each([
  ['lines >= 90, branches >= 80', { lines: 90, branches: 80 }, { kind: 'met' }],
  ['lines >= 90', { lines: 89.996 }, { kind: 'unmet', reason: 'lines is 89.99%, expected >= 90%' }],
  ['lines <= 90', { lines: 90.001 }, { kind: 'unmet', reason: 'lines is 90.001%, expected <= 90%' }],
  ['failed == 0', { lines: 90 }, { kind: 'unknown', reason: 'there is no figure for failed, only for lines' }],
  ['branches > 1, lines > 1', { lines: 0 }, { kind: 'unmet', reason: 'lines is 0%, expected > 1%' }],
  ['!= 1', { value: Number.NaN }, { kind: 'unknown', reason: 'there is no figure for value' }],
])('"%s" is judged on %j', (text, figures, judgement) => expect(judgeExpectation(text, figures)).toEqual(judgement));

describe('inferring', () => {
  test.each([
    ['Coverage >= 90%', '>= 90'],
    ['Coverage ≥ 90', '>= 90'],
    ['At least 87.5 % of lines in v2', '>= 87.5'],
    ['90%+ coverage', '>= 90'],
    ['Coverage of 90% or higher', '>= 90'],
    ['Coverage does not drop below 80%', '>= 80'],
    ['Coverage above 90%', '> 90'],
    ['Duplication is no more than 3%', '<= 3'],
    ['Error rate under 1%', '< 1'],
    ['Pass rate = 100%', '== 100'],
    ['Lines >= 90% and branches >= 80%', undefined],
    ['No module is left under 80%', undefined],
    ['Coverage 60% -> 90%', undefined],
    ['Coverage runs in under 5 minutes', undefined],
    ['Coverage is reported', undefined],
  ])('"%s" gives %s', (description, expected) => {
    expect(inferExpectation(description, String.raw`Coverage:\s+(\d+)%`)).toBe(expected);
  });

  test.each([
    [String.raw`TOTAL.*\s(\d+(?:\.\d+)?)\s*%`, true],
    ['(?:total|all): (?<share>[0-9.]+%)', true],
    [String.raw`\(statements\)\s+(\d+)(?:\.\d+)?%`, true],
    [String.raw`Tests passed:\s+(\d+)`, false],
    [String.raw`(\d+) files, \d+%`, false],
    [String.raw`Coverage: \d+%`, false],
  ])('whether %s captures a percentage: %s', (pattern, captures) => {
    expect(inferExpectation('CI test pass rate = 100%', pattern)).toBe(captures ? '== 100' : undefined);
  });
});
