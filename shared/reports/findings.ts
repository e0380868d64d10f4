import { stripVTControlCharacters } from 'node:util';
import type { Coverage } from './coverage.ts';
import { LIMITS } from './limits.ts';
import type { TestCounts, TestNames } from './report.ts';

/** What one file holds, before it is merged with others. `stamps` are the start times it states, as written. */
export type Findings = TestFindings | CoverageFindings | LintFindings;
type Common = { stamps: string[]; isOpenEnded?: true };
export type TestFindings = { kind: 'tests'; failures: string[]; names: TestNames } & TestCounts & Common;
export type CoverageFindings = { kind: 'coverage'; coverage: Coverage } & Common;
export type LintFindings = { kind: 'lint'; errors: Problems; warnings: Problems } & Common;

type Problems = { count: number; examples: string[] };
type Problem = { file?: string; line?: string | number | null; message?: string; rule?: string | null };

/** One short line that is safe to print. */
export function shortLine(text: string): string {
  const head = stripVTControlCharacters(text.trimStart().slice(0, LIMITS.exampleLength * 4));
  const line = head.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > LIMITS.exampleLength ? `${line.slice(0, LIMITS.exampleLength - 1)}…` : line;
}

export const noNames = (): TestNames => ({ failed: [], skipped: [], passed: [], finished: true });

/** Each list is kept to one more than a result stores, which shows that it is too long. */
export function addNames(sum: TestNames, more: Partial<TestNames>): void {
  sum.failed.push(...(more.failed ?? []).slice(0, LIMITS.failedTests + 1 - sum.failed.length));
  for (const outcome of ['skipped', 'passed'] as const) {
    sum[outcome].push(...(more[outcome] ?? []).slice(0, LIMITS.namedTests + 1 - sum[outcome].length));
  }
  sum.finished &&= more.finished ?? true;
}

export const noProblems = (): LintFindings => ({
  kind: 'lint',
  stamps: [],
  errors: { count: 0, examples: [] },
  warnings: { count: 0, examples: [] },
});

export function addProblem(problems: Problems, { file, line, message, rule }: Problem): void {
  if (++problems.count > LIMITS.examples) return;
  const place = [file, file && line].filter(Boolean).join(':');
  problems.examples.push(shortLine(`${place} ${message ?? ''} ${rule ? `(${rule})` : ''}`));
}

const NOT_COUNTED = new Set(['info', 'ignore', 'note', 'style', 'notice', 'hint', 'suggestion']);

/** For tools that name severities freely. One that is missing or unknown is an error, so that it cannot read as clean. */
export function addBySeverity(found: LintFindings, severity: string | undefined, problem: Problem): void {
  const level = severity?.toLowerCase() ?? '';
  if (!NOT_COUNTED.has(level)) addProblem(level.startsWith('warn') ? found.warnings : found.errors, problem);
}
