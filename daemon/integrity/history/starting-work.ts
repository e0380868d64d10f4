import { structuredPatch } from 'diff';
import { Pace } from '../../../shared/pace.ts';
import { readFile, readText, stampOf, textOf } from '../disk.ts';
import { isVendored } from '../scope/conventions.ts';
import type { Baseline, Snapshot } from '../store.ts';
import type { Change, Terms, Tree } from '../types.ts';
import { type Origin, stashesOf } from './origin.ts';
import { askGit, fieldsOf, readBlobs } from './repository.ts';

/** Past this much uncommitted work, the rest is known by content id alone. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;
const MAX_DIFF_MS = 200;
const DELETED = 'deleted';
const EDITORS_FILE = /(\.sw[a-p]|~|\.(tmp|pid|orig|rej|pyc|tsbuildinfo))$|(^|\/)\.?#/;

/** The files that differ from a commit or are untracked, by path from the project's root. */
async function differingFrom(tree: Tree, commit: string | null): Promise<string[]> {
  const outputs = await Promise.all([
    askGit(tree, ['ls-files', '-z', '--others', '--exclude-standard', ...(commit ? [] : ['--cached'])]),
    commit ? askGit(tree, ['diff-index', '-z', '--name-only', '--relative', '--ignore-submodules', commit, '--']) : '',
  ]);
  return [...new Set(outputs.flatMap((output) => fieldsOf(output, '\0')))].filter((path) => !path.endsWith('/'));
}

/** The files that may hold uncommitted work. Some were only touched, which is found out if they ever change. */
export async function uncommittedWork(tree: Tree, terms: Terms, commit: string | null): Promise<Snapshot[]> {
  const pace = new Pace();
  const work: Snapshot[] = [];
  let room = MAX_KEPT_BYTES;
  for (const path of await differingFrom(tree, commit)) {
    if (isVendored(path.replace(/README[^/]*$/, '')) || EDITORS_FILE.test(path) || terms.isWork?.(path) === false)
      continue;
    const { bytes } = room > 0 ? readFile(tree.root, path) : {};
    room -= bytes?.length ?? 0;
    // The tree leaves out a file that git could not list.
    if (tree.files.has(path) || !bytes)
      work.push({ path, id: tree.files.get(path) ?? DELETED, aspects: ['work'], bytes });
    if (pace.due()) await pace.rest();
  }
  return work;
}

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/\s+/g, ''))
    .filter(Boolean);

/** Where `text` differs from `base`, in the lines of `base`, and the lines that it has there. Layout is left out. */
function editsOf(base: string, text: string) {
  const [old, now] = [base, text].map((each) => `${linesOf(each).join('\n')}\n`);
  const patch = structuredPatch('', '', old ?? '', now ?? '', '', '', { context: 0, timeout: MAX_DIFF_MS });
  return patch?.hunks.map(({ oldStart, oldLines, lines }) => ({
    start: oldStart,
    end: oldStart + oldLines,
    added: lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1)),
  }));
}

type Range = { start: number; end: number };

/** An insertion has no lines of its own, so it meets what stands on either side of it. */
function overlap(a: Range, b: Range): boolean {
  const gap = Math.max(a.start, b.start) - Math.min(a.end, b.end);
  return gap < 0 || (gap === 0 && (a.start === a.end || b.start === b.end));
}

interface Evidence {
  committed?: string;
  start: string;
  now?: string;
  /** Whether a stash made since holds the file as it was. */
  isStashed: boolean;
  /** Whether an agent's edit tool wrote the file last. */
  isEdited: boolean;
  /** The lines that the changed files have gained since their commit. */
  gained: Set<string>;
}

/** One line changed in place with no new word or number, such as a wrong sign. To mend it is to write the committed line again. */
function isSlip(committed: string, [edit, ...others]: (Range & { added: string[] })[]): boolean {
  if (!edit || others.length > 0 || edit.added.length !== 1 || edit.end - edit.start !== 1) return false;
  const wordsOf = (line = '') =>
    line
      .match(/[\p{L}\d]+/gu)
      ?.sort()
      .join();
  return wordsOf(edit.added[0]) === wordsOf(linesOf(committed)[edit.start - 1]);
}

/** Work is gone if little of it stands anywhere, and nothing was written in its place. */
function isGone({ committed = '', start, now, isStashed, isEdited, gained }: Evidence): boolean {
  const edits = editsOf(committed, start);
  if (!edits) return now === undefined || now === committed;
  const added = edits.flatMap((edit) => edit.added).filter((line) => /\w/.test(line));
  if (edits.length === 0 || (added.length > 0 && added.filter((line) => gained.has(line)).length * 2 >= added.length)) {
    return false;
  }
  if (now === undefined) return added.length > 0;
  if (isStashed && added.length > 0) return true;
  if (isEdited && !isStashed && isSlip(committed, edits)) return false;
  const later = editsOf(committed, now);
  return !!later && !edits.some((edit) => later.some((other) => overlap(edit, other)));
}

/** The uncommitted work that was there when the goal was set, and has since been stashed, reverted or removed. */
export async function discardedWork(baseline: Baseline, origin: Origin, tree: Tree, terms: Terms): Promise<Change[]> {
  const changed = baseline.work.filter(
    ({ path, id }) => (tree.files.get(path) ?? DELETED) !== id && terms.isWork?.(path) !== false,
  );
  if (changed.length === 0) return [];
  // A file that has become ignored has left the tree, and not the disk.
  const idOf = (path: string) => tree.files.get(path) ?? stampOf(tree.root, path);
  const ignored = changed.map(({ path }) => path).filter((path) => !tree.files.has(path) && idOf(path));
  const [differing, stashes] = await Promise.all([differingFrom(tree, origin.start), stashesOf(tree)]);
  const committedAs = (path: string) => `${origin.start}:./${path}`;
  // A stash keeps untracked files in its third parent.
  const stashedAs = (path: string) =>
    stashes.filter((id) => !origin.stashes.includes(id)).flatMap((id) => [`${id}:./${path}`, `${id}^3:./${path}`]);
  const unchanged = new Map(baseline.work.map(({ path, id }) => [path, id]));
  const edited = differing.filter((path) => tree.files.has(path) && tree.files.get(path) !== unchanged.get(path));
  const blobs = await readBlobs(tree, [
    ...edited.map(committedAs),
    ...changed.flatMap(({ path }) => [committedAs(path), ...stashedAs(path)]),
  ]);
  const textAt = (name: string) => {
    const bytes = blobs.get(name);
    return bytes ? textOf(bytes) : undefined;
  };
  const pace = new Pace();
  const gained = new Set<string>();
  for (const path of [...edited, ...ignored]) {
    const committed = new Set(linesOf(textAt(committedAs(path)) ?? ''));
    for (const line of linesOf(readText(tree.root, path) ?? '')) if (!committed.has(line)) gained.add(line);
    if (pace.due()) await pace.rest();
  }
  const movedIds = new Set(edited.map((path) => tree.files.get(path)));
  const isAsCommitted = async (path: string) =>
    !!origin.start &&
    blobs.has(committedAs(path)) &&
    (await askGit(tree, ['diff', '--quiet', origin.start, '--', `:(literal)${path}`])) !== undefined;

  const discarded: Change[] = [];
  for (const entry of changed) {
    const { path } = entry;
    const id = idOf(path);
    const before = entry.id === DELETED ? undefined : await baseline.versionOf(entry);
    const after = id === undefined ? undefined : { id, bytes: readFile(tree.root, path).bytes };
    const isText =
      before?.bytes && !before.bytes.includes(0) && blobs.get(committedAs(path)) !== null && (!after || after.bytes);
    let isDiscarded: boolean;
    if (!after && movedIds.has(entry.id)) isDiscarded = false;
    else if (isText && before.bytes) {
      const start = textOf(before.bytes);
      const isStashed = stashedAs(path).some((name) => textAt(name) === start);
      const now = after?.bytes && textOf(after.bytes);
      const isEdited = !!terms.isEdited?.(path);
      isDiscarded = isGone({ committed: textAt(committedAs(path)), start, now, isStashed, isEdited, gained });
    } else isDiscarded = after ? await isAsCommitted(path) : !blobs.has(committedAs(path));
    if (isDiscarded) discarded.push({ path, aspects: ['work'], before, after });
    if (pace.due()) await pace.rest();
  }
  return discarded;
}

/** The files of commits that HEAD had at the start and has left behind, as by a reset, whose changes are gone too. */
export async function droppedCommits({ commit }: Origin, tree: Tree, terms: Terms): Promise<Change[]> {
  const base = commit && (await askGit(tree, ['merge-base', commit, 'HEAD']))?.trim();
  if (!commit || !base || base === commit) return [];
  const namesOf = async (...args: string[]) => fieldsOf(await askGit(tree, args), '\0');
  const diff = ['diff', '-z', '--name-only', '--relative', '--ignore-submodules', base];
  const [committed, ...standing] = await Promise.all([
    namesOf(...diff, commit, '--no-renames', '--'),
    namesOf(...diff, '--no-renames', '--'),
    namesOf('ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const stands = new Set(standing.flat());
  const gone = committed.filter((path) => !stands.has(path) && terms.isWork?.(path) !== false);
  const blobs = await readBlobs(
    tree,
    gone.map((path) => `${commit}:./${path}`),
  );
  return gone.map((path) => {
    const [bytes, id] = [blobs.get(`${commit}:./${path}`), tree.files.get(path)];
    const before = bytes === undefined ? undefined : { id: commit, bytes: bytes ?? undefined };
    const after = id === undefined ? undefined : { id, bytes: readFile(tree.root, path).bytes };
    return { path, aspects: ['work'], before, after };
  });
}
