import type { FailedTest } from '../report.ts';
import { causeOf, emptyReading, indentOf, nameOf, Outline, type Reader, sumOf, withoutRepeats } from './reading.ts';

const FILE = /^ ?(PASS|FAIL) {1,2}(?:\.\/)?(\S.*?)(?: \([\d.]+ m?s.*\))?$/;
const VERBOSE = /^ +([✓✕]|○ skipped|✎ todo) (.+?)(?: \(\d+ ms\))?$/;
/** "1 of 3 total" is what `--bail` leaves. */
const CUT_SHORT = /^Test Suites: (?!.*skipped).*\d+ of \d+ total/;

export const jest: Reader = (lines) => {
  if (!lines.some((line) => line.startsWith('Test Suites: '))) return undefined;
  const reading = emptyReading();
  const tests: FailedTest[] = [];
  const outline = new Outline();
  let [file, hasFailed, isInTree, isRepeat] = ['', false, false, false];
  for (const [index, line] of lines.entries()) {
    if (line === 'Summary of all failing tests' || line.startsWith('Test Suites: ')) isRepeat = line.startsWith('Sum');
    if (CUT_SHORT.test(line)) reading.finished = false;
    if (isRepeat) continue;
    const header = FILE.exec(line);
    const title = /^ {2}● (.+)/.exec(line)?.[1];
    const [, mark, listed] = VERBOSE.exec(line) ?? [];
    if (header) {
      [file, hasFailed, isInTree] = [header[2]?.replace(/ +/g, ' ') ?? '', header[1] === 'FAIL', true];
      outline.above(0);
    } else if (title) {
      isInTree = false;
      if (!hasFailed || title === 'Console') continue;
      if (title === 'Test suite failed to run') reading.failed.push({ name: file, cause: 'load' });
      else tests.push({ name: nameOf(file, ...title.split(' › ')), cause: causeOf(lines[index + 1] ?? '') });
    } else if (isInTree && mark) {
      const name = nameOf(file, ...outline.above(indentOf(line)), listed);
      if (mark !== '✕') reading[mark === '✓' ? 'passed' : 'skipped'].push(name);
    } else if (isInTree) outline.open(indentOf(line), line.trim());
  }
  const named = withoutRepeats(tests, sumOf(lines, /^Tests: +(\d+) failed/));
  const finished = reading.finished && reading.failed.length === 0;
  return { ...reading, failed: [...reading.failed, ...named], finished, accounted: named.length };
};
