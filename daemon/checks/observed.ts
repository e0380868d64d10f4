import { relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CHECK_TIMEOUT_MS, MINUTE } from '../../shared/goal/limits.ts';
import type { CheckResult, Criterion, Goal } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findReports, type ObservedFiles, readObserved, versionOfReports } from './report-files.ts';
import type { RunOutput } from './run-output.ts';

interface Place {
  root: string;
  runtime: Pick<Runtime, 'clock'>;
  workspace: Workspace;
  goal: Goal;
  signal: AbortSignal;
}

type Size = NonNullable<CheckResult['report_size']>;

/** `version` names the state of the files as they were read. `size` is that of the last run, for the next to be held to. */
export type ObservedReport = { version: string; size?: Size } & ({ output: RunOutput } | { objection: string });

const SETTLE_MS = 10_000;
const SMALLER_WAIT_MS = MINUTE;
const POLL_MS = 250;
const PARTS = ['files', 'tests', 'lines'] as const;

function sizeOf({ files, report }: ObservedFiles): Size {
  return {
    files: files.length,
    tests: report?.kind === 'tests' ? report.total - report.skipped : 0,
    lines: report?.kind === 'coverage' ? report.total : 0,
  };
}

const isSmaller = (size: Size, last: Size | undefined) => !!last && PARTS.some((part) => size[part] < last[part]);

/** One XML or JSON file shows by itself that it is whole. A glob may gain a file, and a file of lines a line. */
function mayGrow({ isGlob, report }: ObservedFiles): boolean {
  return isGlob || report?.kind === 'error' || !!report?.details?.isOpenEnded;
}

/** A pattern may look at a document, which it is the agent's job to write. Logs and ignored files are a tool's. */
const isToolsOutput = (path: string, { report }: ObservedFiles, workspace: Workspace) =>
  report?.kind !== 'error' || /\.(log|out)$/.test(path) || !workspace.snapshot.has(path);

/** Why the files cannot speak for the tree as it stands, if they cannot. */
function objectionTo(seen: ObservedFiles, criterion: Criterion, { root, workspace, goal }: Place) {
  const { files, report } = seen;
  const [first] = files;
  if (!first) return { why: `there is no report at ${criterion.verify_report}` };
  const forged = files.find(({ path, modifiedAt }) => {
    const name = relative(root, path);
    return workspace.wasWrittenByEdit(name, modifiedAt) && isToolsOutput(name, seen, workspace);
  });
  if (forged) return { why: `${relative(root, forged.path)} was written by hand; run the tool that makes it` };
  const change = workspace.lastSourceChange(goal, criterion);
  const stale = files.find(({ modifiedAt }) => modifiedAt < change.at);
  const ranAt = report && report.kind !== 'error' ? report.ranAt : undefined;
  if (!stale && (ranAt === undefined || ranAt >= change.at)) return undefined;
  const what = `${stale ? '' : 'the run in '}${relative(root, (stale ?? first).path)}`;
  return { why: `${what} is older than the last change to ${change.path}; make it again`, isEarlierRun: true };
}

/** Whether the files stay as they are until they have been still for that long. */
async function staysStill({ files }: ObservedFiles, ms: number, criterion: Criterion, place: Place): Promise<boolean> {
  const { root, runtime, signal } = place;
  // File times come from the system's clock, whatever clock the runtime has.
  const age = Date.now() - files.reduce((latest, { changedAt }) => Math.max(latest, changedAt), 0);
  const until = runtime.clock.steady() + ms - Math.max(0, age);
  while (runtime.clock.steady() < until && !signal.aborted) {
    await delay(Math.min(POLL_MS, ms));
    if (versionOfReports(await findReports(root, criterion)) !== versionOfReports(files)) return false;
  }
  return !signal.aborted;
}

function outputOf({ files, report }: ObservedFiles, { verify_pattern }: Criterion): RunOutput {
  const text = verify_pattern ? files.map(({ path }) => readTextFile(path)).join('\n') : '';
  // A pattern may look at a file that is no report at all.
  const isPlainText = verify_pattern && report?.kind === 'error' && !report.incomplete;
  return { text, redacted: '', report: isPlainText ? undefined : report };
}

/** Reads a report that something other than goald writes, once its writer seems to have finished. */
export async function observeReport(criterion: Criterion, place: Place): Promise<ObservedReport> {
  const { root, runtime, goal, signal } = place;
  const last = criterion.result?.report_size;
  const timeoutMs = criterion.timeout_ms ?? CHECK_TIMEOUT_MS;
  const deadline = runtime.clock.steady() + timeoutMs;
  for (;;) {
    const seen = await readObserved(root, criterion, signal);
    const [version, size] = [versionOfReports(seen.files), sizeOf(seen)];
    const objection = objectionTo(seen, criterion, place);
    if (objection) {
      return {
        version,
        objection: objection.why,
        size: objection.isEarlierRun && !isSmaller(size, last) ? size : last,
      };
    }
    const output = { ...outputOf(seen, criterion), root };
    if (output.report?.kind === 'error') return { version, output, size: last };
    const wait = (goal.limits.settle_ms ?? SETTLE_MS) + (isSmaller(size, last) ? SMALLER_WAIT_MS : 0);
    if (!mayGrow(seen) || (await staysStill(seen, wait, criterion, place))) return { version, output, size };
    if (signal.aborted || runtime.clock.steady() > deadline) {
      const reason = `${criterion.verify_report} was still being written after ${formatDuration(timeoutMs, 'exact')}`;
      const report = { kind: 'error', reason, incomplete: true } as const;
      return { version, size: last, output: { text: '', redacted: '', report } };
    }
  }
}
