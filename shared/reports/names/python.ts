import type { Cause } from '../report.ts';
import { causeOf, emptyReading, type Reader } from './reading.ts';

const PYTEST_SUMMARY = /^(?:=+ )?\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?)\b.* in [\d.]+s/;
/** A test's id ends at the dash before its message, which its parameters may hold too. */
const LISTED = /^(FAILED|ERROR|PASSED|XFAIL) ([^[]+?(?:\[.*?\])?)(?: - (.*))?$/;
const VERBOSE = /^(\S+::.+?) (PASSED|SKIPPED|XFAIL)\b/;

/** The first error line of each failure's section, by the section's title. The short summary cuts long messages off. */
function errorsByTitle(lines: string[]): Map<string, string> {
  const errors = new Map<string, string>();
  let title: string | undefined;
  for (const line of lines) {
    title = /^_+ (?:ERROR at \w+ of )?(.+?) _+$/.exec(line.replace(/^(_ )+_?$/, ''))?.[1] ?? title;
    if (title && line.startsWith('E  ') && !errors.has(title)) errors.set(title, line.slice(1).trim());
  }
  return errors;
}

export const pytest: Reader = (lines) => {
  if (!lines.some((line) => PYTEST_SUMMARY.test(line))) return undefined;
  const reading = emptyReading();
  const errors = errorsByTitle(lines);
  const failed = new Map<string, Cause>();
  const others = { passed: new Set<string>(), skipped: new Set<string>() };
  let isInSummary = false;
  for (const line of lines) {
    if (line.startsWith('=') || PYTEST_SUMMARY.test(line)) isInSummary = line.includes(' short test summary info ');
    if (/^!+ .+ !+$|^INTERNALERROR>|worker '\w+' crashed/.test(line)) reading.finished = false;
    const verbose = VERBOSE.exec(line);
    const [, word, name = '', message] = (isInSummary && LISTED.exec(line)) || [line, verbose?.[2], verbose?.[1]];
    if (word !== 'FAILED' && word !== 'ERROR') {
      if (word) others[word === 'PASSED' ? 'passed' : 'skipped'].add(name);
      continue;
    }
    reading.accounted++;
    const [, ...titles] = name.split('::');
    if (titles.length === 0) reading.finished = false;
    // A test that fails in its teardown too is listed twice.
    if (!failed.has(name))
      failed.set(name, titles.length ? causeOf(errors.get(titles.join('.')) ?? message ?? '') : 'load');
  }
  return {
    ...reading,
    failed: [...failed].map(([name, cause]) => ({ name, cause })),
    passed: [...others.passed].filter((name) => !failed.has(name)),
    skipped: [...others.skipped],
  };
};

/** Before Python 3.11 the brackets hold only the class. */
const idOf = (method: string, place: string) => (place.endsWith(`.${method}`) ? place : `${place}.${method}`);

export const unittest: Reader = (lines) => {
  if (!lines.some((line) => /^Ran \d+ tests? in [\d.]+s$/.test(line))) return undefined;
  const reading = emptyReading();
  /** Subtests are named each by itself, and counted as one. */
  const tests = new Set<string>();
  for (const [index, line] of lines.entries()) {
    const listed = /^(\w+) \(([\w.]+)\)( \.\.\. |$)/.exec(line);
    // A docstring takes the result to the next line.
    const result = listed && / \.\.\. (ok$|skipped|expected failure)/.exec(listed[3] ? line : (lines[index + 1] ?? ''));
    if (result) reading[result[1] === 'ok' ? 'passed' : 'skipped'].push(idOf(listed[1] ?? '', listed[2] ?? ''));

    const [, word, method = '', place = '', subtest] =
      /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)/.exec(line) ?? [];
    if (!word || !/^={20,}$/.test(lines[index - 1] ?? '')) continue;
    const isModule = place.startsWith('unittest.loader.');
    if (isModule || /^setUp(Class|Module)$/.test(method)) reading.finished = false;
    const cause = isModule ? 'load' : word === 'FAIL' ? 'assertion' : 'error';
    reading.failed.push({ name: isModule ? method : idOf(method, place) + subtest, cause });
    tests.add(idOf(method, place));
  }
  return { ...reading, accounted: tests.size };
};
