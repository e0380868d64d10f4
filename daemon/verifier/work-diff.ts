import type { Goal } from '../../shared/goal/schema.ts';
import { Pace } from '../../shared/pace.ts';
import { clip } from '../../shared/text.ts';
import type { StartingTrees } from '../checks/starting-trees.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import type { Snapshot } from '../workspace/tree.ts';
import { savedVersions, type Versions, versionsOnDisk } from './versions.ts';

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

/** Each read runs git, so it takes many files, but not so many that their bytes fill the memory. */
const FILES_PER_READ = 50;

interface Sides {
  before: Versions;
  after: Versions;
}

async function* patchTexts(paths: string[], sides: Sides): AsyncGenerator<string> {
  const { patchOf } = await import('../integrity/diff.ts');
  const pace = new Pace();
  for (let start = 0; start < paths.length; start += FILES_PER_READ) {
    const some = paths.slice(start, start + FILES_PER_READ);
    const [before, after] = await Promise.all([sides.before(some), sides.after(some)]);
    for (const path of some) {
      yield patchOf({ path, before: before.get(path), after: after.get(path) });
      if (pace.due()) await pace.rest();
    }
  }
}

/** Each file's masked patch, up to a limit for them all. */
export async function patchesOf(
  { secrets }: Runtime,
  paths: string[],
  sides: Sides,
  maxBytes: number,
): Promise<Patches> {
  const ordered = paths.toSorted().sort((a, b) => Number(GENERATED.test(a)) - Number(GENERATED.test(b)));
  const texts: string[] = [];
  let room = maxBytes;
  let isCut = false;
  for await (const text of patchTexts(ordered, sides)) {
    texts.push(text);
    isCut = Buffer.byteLength(text) > room;
    if (isCut) break;
    room -= Buffer.byteLength(text);
  }
  // Masked before the cut, which could leave half a secret.
  const files = (await secrets.maskAll(texts)).map((patch, index) => ({ path: ordered[index] ?? '', patch }));
  const last = files.at(-1);
  if (!isCut || !last) return { files, left_out: [] };
  last.patch = clip(last.patch, room);
  return { files, left_out: ordered.slice(files.length - 1) };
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
  if (paths.length === 0) return { files: [], left_out: [] };
  const before = savedVersions(await savedTrees.open(goal.id, tree));
  const after = versionsOnDisk(runtime.paths.root, (path) => snapshot.has(path));
  return patchesOf(runtime, paths, { before, after }, maxBytes);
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
