import { missingIn } from '../output/missing.ts';
import type { Cause, FailedTest, TestNames } from '../report.ts';

/** `accounted` is how many of the failures in the runner's summary have been named, counted as that summary counts. */
export type Reading = TestNames & { accounted: number };

/** Reads one runner's output from lines that keep their indentation. Undefined if that runner gave no summary. */
export type Reader = (lines: string[]) => Reading | undefined;

const NOT_LOADED =
  /\b(?:Import|ModuleNotFound|NoClassDefFound)Error\b|does not provide an export named|collection failure|failed to run|\[(?:build|setup) failed\]/;
const ASSERTION =
  /\bassert|Assertion|ERR_ASSERTION|\bexpect(?:\(|\.|ed\b|ation)|Comparison ?Failure|^Failed: |Snapshot .* mismatched/im;
const OTHER_ERROR = /^\s*(?![\w.\\]*(?:Assert|Expectation))[\w.\\]+(?:Error|Exception)\b/;

export function causeOf(message: string): Cause {
  if (/^\s*(?:assert |AssertionError)/.test(message)) return 'assertion';
  if (NOT_LOADED.test(message) || missingIn(message)?.kind === 'package') return 'load';
  return ASSERTION.test(message) && !OTHER_ERROR.test(message) ? 'assertion' : 'error';
}

export const emptyReading = (): Reading => ({ failed: [], skipped: [], passed: [], finished: true, accounted: 0 });

export const nameOf = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' > ');

export const indentOf = (line: string): number => Math.max(0, line.search(/\S/));

/** The titles of the suites that enclose a line of an indented tree. */
export class Outline {
  #open: { indent: number; title: string }[] = [];

  /** The titles above a line with that indentation. */
  above(indent: number): string[] {
    this.#open = this.#open.filter((suite) => suite.indent < indent);
    return this.#open.map(({ title }) => title);
  }

  open(indent: number, title: string): void {
    this.above(indent);
    this.#open.push({ indent, title });
  }
}

/** Jest and Vitest name a test once for each of its errors. Two tests may also share a name, which only the count tells. */
export function withoutRepeats(failed: FailedTest[], reported: number): FailedTest[] {
  return failed.length <= reported ? failed : failed.filter(({ name }, index) => name !== failed[index - 1]?.name);
}

/** The sum of the numbers that a pattern's first group captures. */
export const sumOf = (lines: string[], pattern: RegExp): number =>
  lines.reduce((sum, line) => sum + Number(pattern.exec(line)?.[1] ?? 0), 0);
