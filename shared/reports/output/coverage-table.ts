import type { FileCoverage } from '../report.ts';
import { outputLines } from './output-lines.ts';

const THRESHOLD =
  /does not meet .*threshold|threshold .*not met|Required test coverage .*not reached|Coverage failure: /;
/** Rows of coverage.py, Istanbul and `go test -cover`. */
const PYTHON_ROW = /^(\S+\.\w+) +(?:\d+ +){2,4}([\d.]+)%/;
const ISTANBUL_ROW = /^(\S+) *\|(?: *[\d.]+ *\|){3} *([\d.]+) *\|/;
const GO_ROW = /^(?:ok\s+)?(\S+)\s.*coverage: ([\d.]+)% of statements/;
const SHOWN = 5;

/** The line in which a runner says that coverage is below its own threshold. */
export const missedThreshold = (output: string): string | undefined =>
  /threshold|overage/.test(output) ? outputLines(output).find((line) => THRESHOLD.test(line)) : undefined;

/** The files in the coverage table of a check's output. */
export function coverageRows(output: string): FileCoverage[] {
  let folder = '';
  return outputLines(output).flatMap((line) => {
    const istanbul = ISTANBUL_ROW.exec(line);
    const [, name, percent] = istanbul ?? PYTHON_ROW.exec(line) ?? GO_ROW.exec(line) ?? [];
    if (!name) return [];
    if (!istanbul || /\w\.\w+$/.test(name)) return { name: istanbul ? folder + name : name, percent: Number(percent) };
    folder = `${name}/`;
    return [];
  });
}

export const leastCovered = (files: FileCoverage[]): FileCoverage[] =>
  files
    .filter(({ percent }) => percent < 100)
    .sort((a, b) => a.percent - b.percent || (b.lines?.total ?? 0) - (a.lines?.total ?? 0))
    .slice(0, SHOWN);

/** Empty if every file is covered. */
export function describeLeastCovered(files: FileCoverage[]): string {
  const rows = leastCovered(files).map(({ name, percent, lines }) =>
    [name, `${Math.floor(percent)}%`, ...(lines ? [`(${lines.covered} of ${lines.total} lines)`] : [])].join(' '),
  );
  return rows.length > 0 ? ['Least covered:', ...rows].join('\n') : '';
}
