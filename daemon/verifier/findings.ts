import { posix } from 'node:path';
import { checksOf } from '../../shared/goal/queries.ts';
import type { Comparison } from '../../shared/goal/review.ts';
import type { Finding, Goal } from '../../shared/goal/schema.ts';
import { isShortcut } from '../../shared/goal/shortcuts.ts';
import type { Checks } from '../checks/checks.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import { contentOf } from '../workspace/package-edits.ts';
import type { Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface FindingParts {
  runtime: Runtime;
  workspace: Workspace;
  baselines: GoalBaselines;
  savedTrees: SavedTrees;
  checks: Checks;
}

/** Compares the tests with the baseline, and looks for shortcuts in the work. `changed` are the work's files. */
export async function examine(
  parts: FindingParts,
  goal: Goal,
  snapshot: Snapshot,
): Promise<Comparison & { changed?: string[] }> {
  const { workspace, baselines, savedTrees, checks } = parts;
  const start = goal.starting_tree;
  const changed = (await checks.startingTrees.workSince(goal, start, snapshot))?.sort();
  const readStart = (paths: string[]) => savedTrees.readAll(goal.id, start ?? '', paths);
  const work =
    start && changed ? { start, changed, readStart, unlisted: workspace.unlistedFiles(snapshot) } : undefined;
  const comparison = await baselines.compare(goal, snapshot, work);
  const packages =
    checksOf(goal).length > 0
      ? await workspace.packageEdits.findings(goal, snapshot, checks.environments.of(goal))
      : [];
  // Accepting moves the baseline of the tests. Shortcuts are judged from the start, so they are found again.
  const accepted = new Set(goal.weakening.approved.filter(isShortcut).map(({ id }) => id));
  return {
    ...comparison,
    changed,
    findings: [...comparison.findings, ...packages].filter(({ id }) => !accepted.has(id)),
  };
}

/** A diff of the files that the findings name, bounded in size and with secrets masked. */
export async function diffOfFindings(
  parts: FindingParts,
  goal: Goal,
  snapshot: Snapshot,
  findings: Finding[],
): Promise<string> {
  const { runtime, workspace, baselines, savedTrees } = parts;
  const ofTests = findings.filter((finding) => !isShortcut(finding));
  const named = new Set(findings.filter((finding) => isShortcut(finding) && finding.line).map(({ path }) => path));
  for (const { path } of ofTests) named.delete(path);
  const diffs = [await baselines.diff(goal, snapshot, ofTests)];
  if (named.size > 0) {
    const { diffOf } = await import('../integrity/diff.ts');
    const starts = await savedTrees.readAll(goal.id, goal.starting_tree ?? '', [...named]).catch(() => undefined);
    const changes = [...named].map((path) => {
      const [before, after] = [
        starts?.get(path) ?? workspace.packageEdits.originalOf(path),
        contentOf(posix.join(runtime.paths.root, path)),
      ];
      return { path, aspects: [], before: before && { id: '', bytes: before }, after: { id: '', bytes: after } };
    });
    diffs.push(await diffOf(changes));
  }
  return runtime.secrets.mask(diffs.join(''));
}
