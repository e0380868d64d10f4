import { protectedPart } from '../changes.ts';
import { digest } from '../digest.ts';
import { groupBy } from '../group.ts';
import { aspectsUnder, protectedFiles, type Scope, scopeOf } from '../scope/scope.ts';
import type { Baseline, Entry } from '../store.ts';
import type { Aspect, Change, Terms, Tree, Version } from '../types.ts';
import { mergeFile } from './merge-file.ts';
import { mergedChanges } from './merged.ts';
import { askGit, type FileChange, readBlobs } from './repository.ts';

const LFS_POINTER = 'version https://git-lfs.';
const isTests = ([aspect]: Aspect[]) => aspect === 'tests' || aspect === 'fixture';

/**
 * The baseline with others' commits made in it, and what they changed in it. It is worked out anew from the stored
 * baseline each time, so a merge that is undone leaves no trace.
 */
export async function withOthersCommits(stored: Baseline, dir: string, tree: Tree, terms: Terms) {
  const { origin } = stored;
  const aspectsBefore = aspectsUnder(stored.scope);
  const all = origin ? await mergedChanges(tree, origin, (path) => aspectsBefore(path).length > 0) : [];
  const pathsOf = ({ from, to }: FileChange) => [from, to].flatMap((side) => side?.path ?? []);
  const touched = all
    .flatMap(pathsOf)
    .map(aspectsBefore)
    .filter((aspects) => aspects.length > 0);
  if (touched.length === 0) return { baseline: stored, byOthers: [] };

  // A changed script may run other scripts, which are then protected as the commits have them.
  const scope = touched.every(isTests)
    ? stored.scope
    : await scopeOf(tree, { ...terms, protect: stored.scope.protect }, stored.scope);
  const aspectsOf = aspectsUnder(scope);
  const changes = all.filter((change) => pathsOf(change).some((path) => aspectsOf(path).length > 0));
  const widened = await newlyProtected(tree, scope, stored.scope);
  const atOrigin = (path: string) => `${origin?.commit}:./${path}`;
  const blobs = await readBlobs(tree, [
    ...changes.flatMap(({ from, to }) => [from, to].flatMap((side) => side?.blob ?? [])),
    ...[...widened.keys()].map(atOrigin),
  ]);

  const versions = new Map<Entry, Version>();
  const versionOf = async (entry: Entry) => versions.get(entry) ?? stored.versionOf(entry);
  const entryOf = (path: string, aspects: Aspect[], version: Version): Entry => {
    const { id, bytes } = version;
    const entry: Entry = { path, id, aspects, kept: bytes && [0, bytes.length, digest(bytes)] };
    versions.set(entry, version);
    return entry;
  };
  const contentOf = (path: string, blob: string) => {
    const bytes = blobs.get(blob);
    return !bytes || bytes.indexOf(LFS_POINTER) === 0 ? undefined : protectedPart(path, aspectsOf(path), bytes);
  };
  const entries = groupBy(stored.entries, ({ path }) => path);
  const original = new Map(entries);
  for (const [path, aspects] of widened) {
    if (!blobs.has(atOrigin(path))) continue;
    const bytes = contentOf(path, atOrigin(path));
    const entry = entryOf(path, aspects, { id: bytes ? '' : (tree.files.get(path) ?? ''), bytes });
    entries.set(path, [...(entries.get(path) ?? []), entry]);
  }

  for (const { from, to } of changes) {
    const ours = entries.get(from?.path ?? to?.path ?? '') ?? [];
    if (from) entries.delete(from.path);
    // What the starting tree had deleted stays deleted, unless the merge brought it back.
    const staysDeleted = from && to && ours.length === 0 && aspectsOf(from.path).length > 0 && !tree.files.has(to.path);
    if (!to || staysDeleted || aspectsOf(to.path).length === 0) continue;
    const [old, theirs] = [from ? contentOf(from.path, from.blob) : Buffer.alloc(0), contentOf(to.path, to.blob)];
    // A file that cannot be kept is known by its id, so the tree's id stands for it if the tree holds their version.
    const isInTree = !theirs && (await askGit(tree, ['hash-object', '--', to.path]))?.trim() === to.blob;
    const id = (isInTree && tree.files.get(to.path)) || to.blob;
    const moved: Entry[] = [];
    for (const entry of ours.length > 0 ? ours : [undefined]) {
      const own = entry && (await versionOf(entry)).bytes;
      const bytes = own && old && theirs ? await mergeFile(tree, dir, own, old, theirs) : theirs;
      moved.push(entryOf(to.path, entry?.path === to.path ? entry.aspects : aspectsOf(to.path), { id, bytes }));
    }
    entries.set(to.path, moved);
  }

  const byOthers: Change[] = [];
  for (const path of new Set(changes.flatMap(pathsOf))) {
    const [old, now] = [original.get(path)?.[0], entries.get(path)?.[0]];
    if ((old ?? now)?.aspects[0] !== 'tests') continue;
    byOthers.push({
      path,
      aspects: ['tests'],
      before: old && (await versionOf(old)),
      after: now && (await versionOf(now)),
    });
  }
  return { baseline: { ...stored, scope, entries: [...entries.values()].flat(), versionOf }, byOthers };
}

async function newlyProtected(tree: Tree, scope: Scope, earlier: Scope): Promise<Map<string, Aspect[]>> {
  if (scope === earlier) return new Map();
  const known = aspectsUnder(earlier);
  const gained = [...(await protectedFiles(tree, scope))].map(
    ([path, { aspects }]) => [path, aspects.filter((aspect) => !known(path).includes(aspect))] as const,
  );
  return new Map(gained.filter(([, aspects]) => aspects.length > 0));
}
