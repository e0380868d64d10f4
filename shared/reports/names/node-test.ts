import type { Cause } from '../report.ts';
import { causeOf, emptyReading, indentOf, nameOf, Outline, type Reader, sumOf } from './reading.ts';

const SUITE = /^ *(?:# Subtest:|▶) (.+)$/;
const TAP_RESULT = /^ *(ok|not ok) \d+ - (.*?)( # (?:SKIP|TODO)\b.*)?$/;
const SPEC_RESULT = /^ *([✔✖﹣⚠]) (.*?)(?: \([\d.]+ms\))?( # .*)?$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const MAX_DETAIL_LINES = 200;

interface Failure {
  titles: string[];
  file?: string | undefined;
  cause: Cause;
}

/** What the YAML block under a TAP result says. */
function tapDetails(lines: string[], index: number): Omit<Failure, 'titles'> {
  const indent = ' '.repeat(indentOf(lines[index] ?? '') + 2);
  const block = lines.slice(index + 1, index + MAX_DETAIL_LINES);
  const own = block.slice(0, block.indexOf(`${indent}...`));
  const field = (key: string) =>
    own.find((line) => line.startsWith(`${indent}${key}: `))?.replace(/^ *\w+: '?|'$/g, '') ?? '';
  const file = field('location').replace(/:\d+:\d+$/, '');
  return { file, cause: causeOf(`${field('name') || 'Error'}: ${field('error')}`) };
}

/** The spec reporter gives each failure's file and error at the end, in the same order. */
function addSpecDetails(failures: Failure[], lines: string[], index: number): void {
  const title = SPEC_RESULT.exec(lines[index + 1] ?? '')?.[2];
  const failure = failures.find(({ titles, file }) => file === undefined && titles.at(-1) === title);
  if (!failure) return;
  failure.file = lines[index]?.replace(/^test at |:\d+:\d+$/g, '');
  failure.cause = causeOf(lines[index + 2] ?? '');
}

/** `node --test`, with the TAP or the spec reporter. Neither gives the file of a test that did not fail. */
export const nodeTest: Reader = (lines) => {
  if (!lines.some((line) => /^[#ℹ] cancelled \d+$/.test(line))) return undefined;
  const reading = emptyReading();
  const outline = new Outline();
  const failures: Failure[] = [];
  let [failedParents, lastIndent, failedIndent, isRepeat] = [0, 0, 0, false];
  for (const [index, line] of lines.entries()) {
    if (line === '✖ failing tests:') isRepeat = true;
    if (isRepeat && line.startsWith('test at ')) addSpecDetails(failures, lines, index);
    if (isRepeat) continue;
    const indent = indentOf(line);
    const suite = SUITE.exec(line)?.[1];
    if (suite) outline.open(indent, suite);
    const [, mark = '', title = '', directive] = TAP_RESULT.exec(line) ?? SPEC_RESULT.exec(line) ?? [];
    if (!mark) continue;
    // A parent's result comes after its children's.
    const [isParent, hasFailedChild] = [lastIndent > indent, failedIndent > indent];
    const titles = [...outline.above(indent), title];
    const hasFailed = !directive && (mark === 'not ok' || mark === '✖');
    if (hasFailed && hasFailedChild) failedParents++;
    else if (hasFailed) failures.push({ titles, ...(mark === '✖' ? { cause: 'error' } : tapDetails(lines, index)) });
    else if (!isParent) reading[directive || mark === '﹣' ? 'skipped' : 'passed'].push(nameOf(...titles));
    lastIndent = indent;
    if (hasFailed || hasFailedChild) failedIndent = hasFailed ? indent : 0;
  }
  for (const { titles, file, cause } of failures) {
    const [first = ''] = titles;
    const isWholeFile =
      titles.length === 1 && SCRIPT.test(first) && !!file && (file.endsWith(first) || first.endsWith(file));
    reading.failed.push(isWholeFile ? { name: first, cause: 'load' } : { name: nameOf(file, ...titles), cause });
    if (isWholeFile) reading.finished = false;
  }
  if (sumOf(lines, /^[#ℹ] cancelled (\d+)$/) > 0) reading.finished = false;
  // The summary counts a parent that is a test, and not one that is a suite.
  const reported = sumOf(lines, /^[#ℹ] (?:fail|cancelled) (\d+)$/);
  return { ...reading, accounted: Math.min(Math.max(reported, failures.length), failures.length + failedParents) };
};
