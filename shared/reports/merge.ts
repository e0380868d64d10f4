import type { Findings } from './findings.ts';
import { LIMITS } from './limits.ts';
import { mergeCoverage } from './merge-coverage.ts';
import { forEachPaced } from './pace.ts';
import type { Report } from './report.ts';
import { latestMeaning } from './run-time.ts';

export type ReadFile = { path: string; writtenAt: number; findings: Findings };

const sum = <Item>(items: Item[], count: (item: Item) => number) => items.reduce((all, item) => all + count(item), 0);

async function earliestStart(files: ReadFile[]): Promise<number | undefined> {
  const stamps = files.flatMap(({ findings, writtenAt }) => findings.stamps.map((stamp) => ({ stamp, writtenAt })));
  let earliest = Number.POSITIVE_INFINITY;
  await forEachPaced(stamps, ({ stamp, writtenAt }) => {
    earliest = Math.min(earliest, latestMeaning(stamp, writtenAt) ?? earliest);
  });
  return Number.isFinite(earliest) ? earliest : undefined;
}

async function mergeCounts(files: ReadFile[]): Promise<Report> {
  const all = files.map(({ findings }) => findings);
  const tests = all.filter((findings) => findings.kind === 'tests');
  if (tests.length > 0)
    return {
      kind: 'tests',
      total: sum(tests, ({ total }) => total),
      passed: sum(tests, ({ passed }) => passed),
      failed: sum(tests, ({ failed }) => failed),
      skipped: sum(tests, ({ skipped }) => skipped),
      failures: tests.flatMap(({ failures }) => failures).slice(0, LIMITS.examples),
    };
  const lint = all.filter((findings) => findings.kind === 'lint');
  if (lint.length > 0) {
    const errors = lint.map((findings) => findings.errors);
    const warnings = lint.map((findings) => findings.warnings);
    return {
      kind: 'lint',
      errors: sum(errors, ({ count }) => count),
      warnings: sum(warnings, ({ count }) => count),
      problems: [...errors, ...warnings].flatMap(({ examples }) => examples).slice(0, LIMITS.examples),
    };
  }
  const { lines, branches } = await mergeCoverage(
    files.flatMap(({ path, findings }) => (findings.kind === 'coverage' ? { path, coverage: findings.coverage } : [])),
  );
  return { kind: 'coverage', ...lines, ...(branches.total > 0 && { branches }) };
}

/** One report from files of one kind. It is as old as its oldest part. */
export async function mergeFindings(files: ReadFile[]): Promise<Report> {
  const report = await mergeCounts(files);
  const ranAt = await earliestStart(files);
  return ranAt === undefined ? report : { ...report, ranAt };
}
