import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Criterion } from '../../shared/goal/schema.ts';
import { fileVersionFrom, statOf } from '../../shared/project/file-version.ts';
import type { Report, UnreadableReport } from '../../shared/reports/report.ts';
import { expandGlob } from './glob.ts';

export interface ReportFile {
  path: string;
  version: string;
  modifiedAt: number;
  /** When it arrived here. Unlike `modifiedAt`, a copy or a download cannot carry it over. */
  changedAt: number;
}

export interface ObservedFiles {
  files: ReportFile[];
  report: Report | UnreadableReport | undefined;
  isGlob: boolean;
}

/** A report that is cut short is given this long since its last write, and this long in all. */
const QUIET_MS = 2_000;
const PATIENCE_MS = 30_000;
const POLL_MS = 100;

export async function findReports(root: string, { cwd, verify_report }: Criterion): Promise<ReportFile[]> {
  if (!verify_report) return [];
  const folder = resolve(root, cwd);
  const literal = resolve(folder, verify_report);
  const options = { dot: true, absolute: true, ignore: ['**/node_modules/**', '**/.git/**'] };
  const paths = statOf(literal) ? [literal] : await expandGlob(verify_report, folder, options);
  return paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats
      ? [{ path, version: fileVersionFrom(stats), modifiedAt: stats.mtimeMs, changedAt: stats.ctimeMs }]
      : [];
  });
}

export const versionOfReports = (files: ReportFile[]): string =>
  files.map(({ path, version }) => path + version).join('\0');

async function readFiles(files: ReportFile[]): Promise<Report | UnreadableReport> {
  const { readReports } = await import('../../shared/reports/read.ts');
  return readReports(
    files.map(({ path }) => path),
    { withDetails: true },
  );
}

/** Reads the reports that a command has just written. A report left by an earlier run proves nothing. */
export async function readNewReports(
  root: string,
  criterion: Criterion,
  before: ReportFile[],
): Promise<Report | UnreadableReport | undefined> {
  if (!criterion.verify_report) return undefined;
  const old = new Map(before.map(({ path, version }) => [path, version]));
  const written = (await findReports(root, criterion)).filter(({ path, version }) => old.get(path) !== version);
  if (written.length > 0) return readFiles(written);
  return { kind: 'error', reason: `the command did not write ${criterion.verify_report}`, incomplete: false };
}

/** Reads reports that something else writes, waiting for one that is half written. */
export async function readObserved(root: string, criterion: Criterion, signal: AbortSignal): Promise<ObservedFiles> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const files = await findReports(root, criterion);
    const report = files.length > 0 ? await readFiles(files) : undefined;
    const isGrowing = files.some(({ modifiedAt }) => Math.abs(Date.now() - modifiedAt) < QUIET_MS);
    const isCutShort = report?.kind === 'error' && report.incomplete;
    const isGlob = files[0]?.path !== resolve(root, criterion.cwd, criterion.verify_report ?? '');
    if (!isCutShort || !isGrowing || signal.aborted || performance.now() > deadline) return { files, report, isGlob };
    await delay(POLL_MS);
  }
}
