import { relative } from 'node:path';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { RunOutput } from './judge.ts';
import { readObserved, versionOfReports } from './report-files.ts';

interface Place {
  root: string;
  workspace: Workspace;
  goal: Goal;
  signal: AbortSignal;
}

/** `version` names the state of the files as they were read. */
export type ObservedReport = { version: string } & ({ output: RunOutput } | { objection: string });

/** Reads a report that something other than goald writes, unless it cannot speak for the tree as it stands. */
export async function observeReport(criterion: Criterion, place: Place): Promise<ObservedReport> {
  const { root, workspace, goal, signal } = place;
  const { files, report } = await readObserved(root, criterion, signal);
  const version = versionOfReports(files);
  const [first] = files;
  if (!first) return { version, objection: `there is no report at ${criterion.verify_report}` };
  const forged = files.find(({ path, modifiedAt }) => workspace.wasWrittenByEdit(relative(root, path), modifiedAt));
  if (forged && report?.kind !== 'error') {
    return { version, objection: `${relative(root, forged.path)} was written by hand; run the tool that makes it` };
  }
  const change = workspace.lastSourceChange(goal, criterion);
  const stale = files.find(({ modifiedAt }) => modifiedAt < change.at);
  const ranAt = report && report.kind !== 'error' ? report.ranAt : undefined;
  if (stale || (ranAt !== undefined && ranAt < change.at)) {
    const what = `${stale ? '' : 'the run in '}${relative(root, (stale ?? first).path)}`;
    return { version, objection: `${what} is older than the last change to ${change.path}; make it again` };
  }
  const text = criterion.verify_pattern ? files.map(({ path }) => readTextFile(path)).join('\n') : '';
  // A pattern may look at a file that is no report at all.
  const isPlainText = criterion.verify_pattern && report?.kind === 'error' && !report.incomplete;
  return { version, output: { text, redacted: '', report: isPlainText ? undefined : report } };
}
