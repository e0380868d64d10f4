import type { Cause } from '../report.ts';
import { emptyReading, nameOf, type Reader } from './reading.ts';

const TARGET = /^ +(?:Running .*\(\S*\/([^/]+)-[\da-f]{16}(?:\.exe)?\)|(Doc-tests \S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|ignored)\b/;
const NOT_BUILT = /^error: could not compile `(.+?)`/;

/** A doctest's name has its line, which any edit above it changes. */
const withoutLine = (test: string) => test.replace(/ \(line \d+\)$/, '');

function causeIn(line: string): Cause | undefined {
  if (/^assertion\b|^note: (?:test did not panic|panic did not contain)/.test(line)) return 'assertion';
  return line.startsWith("Couldn't compile the test") ? 'load' : undefined;
}

export const cargo: Reader = (lines) => {
  const isTestBuild = (line: string) => NOT_BUILT.test(line) && /\btest\b/.test(line.replace(NOT_BUILT, ''));
  if (!lines.some((line) => line.startsWith('test result: ') || isTestBuild(line))) return undefined;
  const reading = emptyReading();
  const causes = new Map<string, Cause>();
  const notBuilt = new Set<string>();
  let [target, section, unfinished] = ['', '', 0];
  /** What is indented under the latest "failures:". The last such list before a summary is that of the names. */
  let listed: string[] = [];
  for (const line of lines) {
    const [, binary, docs] = TARGET.exec(line) ?? [];
    target = binary ?? docs ?? target;
    section = /^---- (.+) stdout ----$/.exec(line)?.[1] ?? section;
    const [, test = '', word] = RESULT.exec(line) ?? [];
    const [cause, crate] = [causeIn(line), NOT_BUILT.exec(line)?.[1]];
    if (word) reading[word === 'ok' ? 'passed' : 'skipped'].push(nameOf(target, withoutLine(test)));
    if (cause && section) causes.set(section, cause);
    if (crate) notBuilt.add(crate);
    if (/^running \d+ tests?$/.test(line)) unfinished++;
    if (line === 'failures:') listed = [];
    else if (/^ {4}\S/.test(line)) listed.push(line.trim());
    if (!line.startsWith('test result: ')) continue;
    for (const each of line.includes('FAILED') ? listed : []) {
      reading.failed.push({ name: nameOf(target, withoutLine(each)), cause: causes.get(each) ?? 'error' });
    }
    unfinished--;
    section = '';
    causes.clear();
  }
  const accounted = reading.failed.length;
  for (const name of notBuilt) reading.failed.push({ name, cause: 'load' });
  // Without --no-fail-fast, which prints this line, Cargo leaves out the targets after the first that fails.
  const wentOn = accounted === 0 || lines.some((line) => /^error: \d+ targets? failed/.test(line));
  return { ...reading, accounted, finished: wentOn && unfinished === 0 && notBuilt.size === 0 };
};
