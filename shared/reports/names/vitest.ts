import type { FailedTest } from '../report.ts';
import { causeOf, emptyReading, type Reader, sumOf, withoutRepeats } from './reading.ts';

const SUMMARY = /^ *(?:Test Files|Tests) {2,}(\d.*) \((\d+)\)$/;
const FAILURE = /^ *FAIL {2}(.+)$/;
const VERBOSE = /^ *([✓↓]) (.+ > .+?)(?: \d+ms)?$/;

/** A project's label is `|unit|` without colours, and padded with them. */
const tidy = (name: string) => name.trim().replace(/^\|(.+?)\| |^(\S+) {2}/, '$1$2 > ');

/** After `--bail`, the parts of "1 failed | 1 passed (5)" fall short of its total. */
function addsUp(line: string): boolean {
  const [, parts = '', total = 0] = SUMMARY.exec(line) ?? [];
  return sumOf(parts.split('|'), /(\d+)/) === Number(total);
}

export const vitest: Reader = (lines) => {
  if (!lines.some((line) => /^ *Test Files {2}/.test(line))) return undefined;
  const reading = emptyReading();
  const tests: FailedTest[] = [];
  let isSuite = false;
  /** Tests with the same error are listed together above it. */
  let waiting: string[] = [];
  for (const line of lines) {
    const [, mark, title = ''] = VERBOSE.exec(line) ?? [];
    if (mark) reading[mark === '✓' ? 'passed' : 'skipped'].push(tidy(title));
    if (/^⎯+ Failed (?:Suites|Tests) /.test(line)) isSuite = line.includes('Suites');
    if (/^ *Errors {2}\d+ error/.test(line) || !addsUp(line)) reading.finished = false;
    const failure = FAILURE.exec(line)?.[1];
    if (failure) waiting.push(tidy(failure));
    if (failure || waiting.length === 0) continue;
    for (const name of waiting) {
      const file = isSuite && /^(.+) \[ .+ \]$/.exec(name)?.[1];
      (isSuite ? reading.failed : tests).push(file ? { name: file, cause: 'load' } : { name, cause: causeOf(line) });
    }
    waiting = [];
  }
  const named = withoutRepeats(tests, sumOf(lines, /^ *Tests {2}(\d+) failed/));
  const finished = reading.finished && reading.failed.length === 0;
  return { ...reading, failed: [...reading.failed, ...named], finished, accounted: named.length };
};
