import { fstatSync, type Stats } from 'node:fs';
import type { ProjectNow } from '../../shared/goal/receipt.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { fileId, targetOf } from '../../shared/tree/content-id.ts';
import { type Listing, listFiles } from '../../shared/tree/listing.ts';
import { type PassedTree, readPassedTree } from '../../shared/tree/passed-tree.ts';
import { isUsualOutput, sourcesOf } from '../../shared/tree/sources.ts';
import type { Connection } from '../connection/client.ts';
import { commitOfWork } from './commit.ts';

/** `goalctl receipt > receipt.md` makes its own file before goald looks. */
function isStandardOutput({ dev, ino }: Stats): boolean {
  const output = fstatSync(1);
  return output.ino === ino && output.dev === dev;
}

async function changedSince(root: string, goal: Goal, passed: PassedTree, { tracked, untracked }: Listing) {
  const ids = new Map(passed.files);
  const outputs = new Set([...passed.outputs, ...goal.written_by_checks]);
  const isSource = sourcesOf(goal, '.goald');
  const counts = (path: string) => isSource(path) && !outputs.has(path) && (tracked.has(path) || !isUsualOutput(path));
  const linked = new Map<string, string>();
  const changed: string[] = [];
  for (const path of new Set([...ids.keys(), ...[...tracked, ...untracked].filter(counts)])) {
    const file = `${root}/${path}`;
    const stats = statOf(file);
    const id = stats && (await fileId(file, stats, stats.isSymbolicLink() ? targetOf(file) : undefined, linked));
    if (id !== ids.get(path) && !(stats && isStandardOutput(stats))) changed.push(path);
  }
  return changed.sort();
}

/** Holds the project against the tree on which the checks last passed. It asks no daemon, and changes nothing. */
export async function projectNow({ paths, env }: Connection, goal: Goal): Promise<ProjectNow | undefined> {
  const passed = readPassedTree(paths, goal);
  if (!passed) return undefined;
  const listing = await listFiles(paths.root, env, goal.criteria);
  const changed = await changedSince(paths.root, goal, passed, listing);
  const facts = { root: paths.root, env, passed, changed: new Set(changed), tracked: listing.tracked };
  return { changed, commit: await commitOfWork(facts, goal.set_at) };
}
