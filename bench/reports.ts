import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Row } from './measure.ts';

type Run = { ms: number; megabytes: number; cases: number };

const SUITES = 1000;
const CASES_PER_SUITE = 100;
const CASES = SUITES * CASES_PER_SUITE;
const RUNS = 5;

/** Each defines `count(path)`, which gives the number of cases in the file. */
const PROGRAMS = {
  goald: `
    import { readReports } from '../shared/reports/read.ts';
    const count = async (path) => (await readReports([path])).total;`,
  saxes: `
    import { createReadStream } from 'node:fs';
    import { SaxesParser } from 'saxes';
    async function count(path) {
      let cases = 0;
      const parser = new SaxesParser();
      parser.on('opentag', ({ name }) => { if (name === 'testcase') cases++; });
      for await (const chunk of createReadStream(path, 'utf8')) parser.write(chunk);
      parser.close();
      return cases;
    }`,
};
const MEASURE = `
  const start = performance.now();
  count(process.argv[2]).then((cases) => {
    const megabytes = process.resourceUsage().maxRSS / 1024;
    console.log(JSON.stringify({ ms: performance.now() - start, megabytes, cases }));
  });`;

function testCase(suite: number, index: number): string {
  const head = `<testcase classname="shop.orders.Suite${suite}" name="handles order ${index} &amp; its refund" time="0.012"`;
  if (index % 50 === 0)
    return `${head}><failure message="expected 1 to be 2">${'at refund (src/orders.ts:10:3)\n'.repeat(10)}</failure></testcase>`;
  return index % 20 === 0 ? `${head}><skipped/></testcase>` : `${head}/>`;
}

function largeReport(): string {
  const suites = Array.from({ length: SUITES }, (_, suite) => {
    const cases = Array.from({ length: CASES_PER_SUITE }, (_, index) => testCase(suite, index));
    return `<testsuite name="Suite${suite}" timestamp="2025-01-01T10:00:00">\n${cases.join('\n')}\n</testsuite>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join('\n')}\n</testsuites>\n`;
}

async function measure(program: string, folder: string, report: string): Promise<Run[]> {
  const outfile = join(folder, 'program.cjs');
  const stdin = { contents: program + MEASURE, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, minify: true, platform: 'node', mainFields: ['module', 'main'] });
  return Array.from({ length: RUNS }, () => {
    // Through a shell that forks, since on Linux a direct child starts with this process's peak memory as its own.
    const command = ['-c', '"$@"; exit $?', 'sh', process.execPath, outfile, report];
    const run: Run = JSON.parse(execFileSync('sh', command, { encoding: 'utf8' }));
    if (run.cases !== CASES) throw new Error(`Read ${run.cases} cases of ${CASES}.`);
    return run;
  });
}

const fastest = (runs: Run[]) => Math.min(...runs.map(({ ms }) => ms));

export async function benchReports(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'goald-bench-'));
  try {
    const report = join(folder, 'junit.xml');
    writeFileSync(report, largeReport());
    const goald = await measure(PROGRAMS.goald, folder, report);
    const saxes = await measure(PROGRAMS.saxes, folder, report);
    const peak = Math.max(...goald.map(({ megabytes }) => megabytes));
    return [
      {
        work: 'Read 100,000 JUnit cases, against a bare saxes pass',
        value: fastest(goald),
        baseline: fastest(saxes),
        unit: 'ms',
        limit: 3,
      },
      { work: 'Peak memory reading 100,000 JUnit cases', value: peak, baseline: 120, unit: 'MB', limit: 1 },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
