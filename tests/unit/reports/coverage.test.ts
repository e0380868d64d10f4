import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readReports } from '../../../shared/reports/read.ts';
import { scratch } from './scratch.ts';

const { read, write } = scratch();

/** Each writer takes the hit counts of the lines of one source file. */
const each = (hits: number[], line: (number: number, count: number) => string) =>
  hits.map((count, index) => line(index + 1, count)).join('');
const covered = (hits: number[]) => hits.filter(Boolean).length;
const linesWhere = (hits: number[], ran: boolean) =>
  hits.flatMap((count, index) => (count > 0 === ran ? index + 1 : []));

const WRITERS: Record<string, (hits: number[], file?: string) => string> = {
  lcov: (hits, file = 'a.c') => `TN:\nSF:${file}\n${each(hits, (n, count) => `DA:${n},${count}\n`)}end_of_record\n`,
  go: (hits) => `mode: count\n${each(hits, (n, count) => `example.com/m/a.go:${n}.2,${n}.9 1 ${count}\n`)}`,
  cobertura(hits, file = 'a.c') {
    const lines = `<lines>${each(hits, (n, count) => `<line number="${n}" hits="${count}"/>`)}</lines>`;
    return `<coverage><packages><package><classes><class filename="${file}"><methods><method>${lines}</method></methods>${lines}</class></classes></package></packages></coverage>`;
  },
  jacoco(hits) {
    const counter = `<counter type="LINE" covered="${covered(hits)}" missed="${hits.length - covered(hits)}"/>`;
    const lines = each(hits, (n, count) => `<line nr="${n}" ci="${count}" mi="1"/>`);
    return `<!DOCTYPE report SYSTEM "report.dtd"><report><package name="p"><sourcefile name="A.java">${lines}${counter}</sourcefile>${counter}</package>${counter}</report>`;
  },
  clover(hits) {
    const lines = each(hits, (n, count) => `<line num="${n}" type="stmt" count="${count}"/>`);
    const metrics = `<metrics statements="${hits.length}" coveredstatements="${covered(hits)}"/>`;
    return `<coverage generated="1"><project><file name="a.c">${lines}${metrics}</file>${metrics}</project><testproject><metrics statements="99" coveredstatements="99"/></testproject></coverage>`;
  },
  istanbul(hits) {
    const statementMap = { ...hits.map((_, index) => ({ start: { line: index + 1 }, end: { line: index + 1 } })) };
    return JSON.stringify({ 'a.c': { statementMap, s: { ...hits }, b: {} } });
  },
  coveragePy(hits) {
    const summary = { covered_lines: covered(hits), num_statements: hits.length };
    const file = { summary, executed_lines: linesWhere(hits, true), missing_lines: linesWhere(hits, false) };
    return JSON.stringify({ meta: {}, files: { 'a.c': file }, totals: summary });
  },
};
const { lcov, cobertura } = WRITERS;
const hitCount = fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 2 ** 40 }));

describe.each(Object.entries(WRITERS))('%s', (format, writer) => {
  test('one report gives its lines, and two runs of one source give their union', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(hitCount, hitCount), { minLength: 1, maxLength: 20 }), async (pairs) => {
        const [first, second] = [pairs.map(([a]) => a), pairs.map(([, b]) => b)];
        const total = pairs.length;
        expect(await read(writer(first))).toEqual({ kind: 'coverage', covered: covered(first), total });
        const either = covered(pairs.map(([a, b]) => a + b));
        expect(await read(writer(first), writer(second))).toEqual({ kind: 'coverage', covered: either, total });
      }),
      { seed: 1, numRuns: 20 },
    ));

  test('a report cut short anywhere is incomplete', async () => {
    const whole = writer([1, 0]).trimEnd();
    for (let length = 0; length < whole.length; length++) {
      // A Go profile has no end mark, so a cut at the end of a line cannot be seen.
      if (format === 'go' && whole.slice(Math.max(0, length - 1), length + 1).includes('\n')) continue;
      expect(await read(whole.slice(0, length)), whole.slice(0, length)).toMatchObject({
        kind: 'error',
        incomplete: true,
      });
    }
  });
});

describe('what counts', () => {
  const ratio = (covered: number, total: number) => ({ covered, total });
  const summary = { lines: ratio(3, 4), branches: ratio(1, 2) };
  test.each([
    ['lcov detail outranks its summary', 'SF:a\nDA:1,1,md5\nDA:2,-1\nLF:9\nLH:9\nend_of_record', ratio(1, 2)],
    ['an lcov summary serves without detail', 'SF:a\r\nLF:4\r\nLH:3\r\nend_of_record\r\n', ratio(3, 4)],
    ['lcov joined by cat', `${lcov([1]).trim()}SF:b\nDA:1,0\nend_of_record`, ratio(1, 2)],
    ['lcov branches', 'SF:a\nDA:1,1\nBRDA:1,0,0,2\nBRDA:1,0,a, b,-\nend_of_record', { branches: ratio(1, 2) }],
    [
      'Go statements, a repeated block once',
      'mode: set\na.go:1.1,2.2 3 0\na.go:3.1,4.2 2 0\nmode: set\na.go:1.1,2.2 3 1\n',
      ratio(3, 5),
    ],
    [
      'Cobertura conditions',
      cobertura([1]).replaceAll('hits=', 'condition-coverage="50% (1/2)" hits='),
      { branches: ratio(1, 2) },
    ],
    [
      'Cobertura branches that no line holds',
      cobertura([1]).replace('<coverage', '<coverage branches-valid="4" branches-covered="1"'),
      { branches: ratio(1, 4) },
    ],
    ['an Istanbul summary', { total: summary, 'a.js': summary }, { ...ratio(3, 4), branches: ratio(1, 2) }],
    ['a JaCoCo module with no classes', '<report><sessioninfo start="1700000000001"/></report>', ratio(0, 0)],
    [
      'the latest JaCoCo session dates it',
      '<report><sessioninfo start="1700000000001"/><sessioninfo start="1600000000001"/></report>',
      { ranAt: 1700000000001 },
    ],
  ])('%s', async (_, content, expected) => {
    expect(await read(content)).toMatchObject({ kind: 'coverage', ...expected });
  });
});

describe('merging', () => {
  test('two packages that each have a src/index.js are kept apart', async () => {
    for (const name of ['a', 'b']) write('', `${name}/src/index.js`);
    const reports = [
      write(lcov([1, 1], 'src/index.js'), 'a/coverage/lcov.info'),
      write(lcov([0, 0], 'src/index.js'), 'b/coverage/lcov.info'),
    ];
    expect(await readReports(reports)).toMatchObject({ covered: 2, total: 4 });
  });

  test('one run in several formats, with relative and absolute names, counts once', async () => {
    const source = write('', 'c/src/x.js');
    const lines = { covered: 1, total: 2 };
    const reports = [lcov([1, 0], 'src/x.js'), cobertura([1, 0], source), { total: { lines }, [source]: { lines } }];
    const paths = reports.map((report, index) => write(report, `c/coverage/${index}`));
    expect(await readReports(paths)).toMatchObject(lines);
  });

  test('reports with totals alone add up', async () => {
    const report = { total: { lines: { covered: 1, total: 3 } } };
    expect(await read(report, report, lcov([1]), lcov([1]))).toMatchObject({ covered: 3, total: 7 });
  });
});
