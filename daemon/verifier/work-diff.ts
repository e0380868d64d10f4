import type { Goal } from '../../shared/goal/schema.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { clip } from '../../shared/text.ts';
import type { StartingTrees } from '../checks/starting-trees.ts';
import { MAX_FILE_BYTES, readFile } from '../integrity/disk.ts';
import type { Version } from '../integrity/types.ts';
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

export const MAX_DIFF_BYTES = 4 * 2 ** 20;

interface Patches {
  files: { path: string; patch: string }[];
  /** The paths past the limit. If there are any, the first one's patch is there, but cut. */
  left_out: string[];
}

export const versionOf = (bytes: Buffer): Version => ({
  id: '',
  bytes: bytes.length <= MAX_FILE_BYTES ? bytes : undefined,
});

/** A link is not followed, since it may lead to a private file outside the project. */
export function versionOnDisk(root: string, path: string): Version | undefined {
  if (!statOf(`${root}/${path}`)) return undefined;
  const { link, bytes } = readFile(root, path);
  return { id: '', bytes: link ? undefined : bytes };
}

/** Each file's masked patch, up to a limit for them all. */
export async function patchesOf(
  { secrets }: Runtime,
  paths: string[],
  read: (path: string) => Promise<{ before: Version | undefined; after: Version | undefined }>,
  maxBytes: number,
): Promise<Patches> {
  const { patchOf } = await import('../integrity/diff.ts');
  const ordered = paths.toSorted().sort((a, b) => Number(GENERATED.test(a)) - Number(GENERATED.test(b)));
  const files: Patches['files'] = [];
  let room = maxBytes;
  for (const [index, path] of ordered.entries()) {
    const patch = await secrets.mask(patchOf({ path, ...(await read(path)) }));
    files.push({ path, patch: clip(patch, room) });
    room -= Buffer.byteLength(patch);
    if (room < 0) return { files, left_out: ordered.slice(index) };
  }
  return { files, left_out: [] };
}

/** From the goal's starting tree to the snapshot. Undefined if that tree was not saved. */
export async function workPatches(
  { runtime, savedTrees, startingTrees }: WorkDiffParts,
  goal: Goal,
  snapshot: Snapshot,
  maxBytes: number,
): Promise<Patches | undefined> {
  const tree = goal.starting_tree;
  const paths = await startingTrees.workSince(goal, tree, snapshot);
  if (!tree || !paths) return undefined;
  const read = async (path: string) => {
    const old = await savedTrees.read(goal.id, tree, path);
    return {
      before: old && versionOf(old),
      after: snapshot.has(path) ? versionOnDisk(runtime.paths.root, path) : undefined,
    };
  };
  return patchesOf(runtime, paths, read, maxBytes);
}

/** The same as one text. */
export async function workDiff(
  parts: WorkDiffParts,
  goal: Goal,
  snapshot: Snapshot,
  maxBytes: number,
): Promise<{ text: string; isCut: boolean } | undefined> {
  const patches = await workPatches(parts, goal, snapshot, maxBytes);
  if (!patches) return undefined;
  const text = patches.files.map(({ patch }) => patch).join('');
  if (patches.left_out.length === 0) return { text, isCut: false };
  const rest = clip(patches.left_out.slice(1).join(', ') || 'nothing', 2_000);
  return { text: `${text}\n… the diff is too large, and is cut here. Also changed: ${rest}\n`, isCut: true };
}
