import type { Goal } from '../../shared/goal/schema.ts';
import { clip } from '../../shared/text.ts';
import type { StartingTrees } from '../checks/starting-trees.ts';
import { MAX_FILE_BYTES, readFile } from '../integrity/disk.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import type { Snapshot } from '../workspace/tree.ts';

export interface WorkDiffParts {
  runtime: Runtime;
  savedTrees: SavedTrees;
  startingTrees: StartingTrees;
}

/** Long and generated, so they come last, where a cut costs least. */
const GENERATED = /(^|\/)([\w.-]*lock[\w.-]*|go\.sum)$|\.(snap|min\.js|map)$/;

/** The masked diff from the goal's starting tree to the snapshot. Undefined if that tree was not saved. */
export async function workDiff(
  { runtime, savedTrees, startingTrees }: WorkDiffParts,
  goal: Goal,
  snapshot: Snapshot,
  maxBytes: number,
): Promise<{ text: string; isCut: boolean } | undefined> {
  const tree = goal.starting_tree;
  const paths = await startingTrees.workSince(goal, tree, snapshot);
  if (!tree || !paths) return undefined;
  const { patchOf } = await import('../integrity/diff.ts');
  const ordered = paths.toSorted().sort((a, b) => Number(GENERATED.test(a)) - Number(GENERATED.test(b)));
  let text = '';
  for (const [index, path] of ordered.entries()) {
    const old = await savedTrees.read(goal.id, tree, path);
    const before = old && { id: '', bytes: old.length <= MAX_FILE_BYTES ? old : undefined };
    // A link is not followed, since it may lead to a private file outside the project.
    const file = readFile(runtime.paths.root, path);
    const after = snapshot.has(path) ? { id: '', bytes: file.link ? undefined : file.bytes } : undefined;
    const patch = await runtime.secrets.mask(patchOf({ path, before, after }));
    const room = maxBytes - Buffer.byteLength(text);
    if (Buffer.byteLength(patch) > room) {
      const rest = `\n… the diff is too large, and is cut here. Also changed: ${clip(ordered.slice(index + 1).join(', ') || 'nothing', 2_000)}\n`;
      return { text: text + clip(patch, room) + rest, isCut: true };
    }
    text += patch;
  }
  return { text, isCut: false };
}
