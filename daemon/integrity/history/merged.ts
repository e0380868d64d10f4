import type { Tree } from '../types.ts';
import type { Origin } from './origin.ts';
import { type Commit, type Counts, commitsSince, othersCommits } from './provenance.ts';
import { askGit, type FileChange, fieldsOf, fileChangesIn } from './repository.ts';

/** An agent stops many times without committing again. */
let latest: { key: string; changes: FileChange[] } | undefined;

/** What others' commits changed, oldest first, as far as they were merged, rebased onto or cherry-picked. */
export async function mergedChanges(tree: Tree, origin: Origin, counts: Counts): Promise<FileChange[]> {
  const heads = fieldsOf(await askGit(tree, ['rev-list', '--no-walk', '--ignore-missing', 'HEAD', 'MERGE_HEAD', '--']));
  if (heads.every((id) => id === origin.commit)) return [];
  const key = [tree.root, origin.at, origin.commit, ...heads].join();
  if (latest?.key === key) return latest.changes;
  const [present, others] = await Promise.all([commitsSince(tree, origin, heads), othersCommits(tree, origin, counts)]);
  const { tips, singles } = divide(present, others);
  const diffTree = (args: string[], input?: string[]) =>
    askGit(tree, ['diff-tree', '-r', '-z', '-M', '--relative', ...args], input).then(fileChangesIn);
  const changes: FileChange[][] = [];
  const applied = origin.commit ? [origin.commit] : [];
  for (const tip of tips) {
    const fork = await askGit(tree, ['merge-base', tip, ...applied]);
    const from = fork ?? (await askGit(tree, ['hash-object', '-t', 'tree', '--stdin'])) ?? '';
    changes.push(await diffTree([from.trim(), tip]));
    applied.push(tip);
  }
  if (singles.length > 0) changes.push(await diffTree(['--stdin'], singles));
  latest = { key, changes: changes.flat() };
  return latest.changes;
}

/**
 * `tips` end the lines of history that are wholly others', so each counts as one change. `singles` are others' commits
 * on top of the agent's, and the originals of those that were copied. A copy counts only for what its original changed.
 */
function divide(present: Commit[], others: Commit[]): { tips: string[]; singles: string[] } {
  const isPresent = new Set(present.map(({ id }) => id));
  const isOthers = new Set(others.map(({ id }) => id));
  const originals = new Map(others.filter(({ id }) => !isPresent.has(id)).map(({ label, id }) => [label, id]));
  const whollyOthers = new Set<string>();
  const tips = new Set<string>();
  const singles = new Set<string>();
  for (const { id, parents, label } of present) {
    if (isOthers.has(id) && parents.every((parent) => whollyOthers.has(parent) || !isPresent.has(parent))) {
      whollyOthers.add(id);
      for (const parent of parents) tips.delete(parent);
      tips.add(id);
    } else {
      const original = isOthers.has(id) ? id : originals.get(label);
      if (original) singles.add(original);
    }
  }
  return { tips: [...tips], singles: [...singles] };
}
