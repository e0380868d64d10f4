import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { badInput, codeOf, isGoalError, messageOf } from '../../shared/errors.ts';
import { requireInside } from '../../shared/project/config.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import { isInPlace, type Labelled, put, takeOut } from '../../shared/setup/additions.ts';
import { namesBundle } from '../../shared/setup/bundles.ts';
import type { FileRecord } from '../../shared/setup/record.ts';

/** A change to one file, worked out before any is written. Null stands for no file. */
export interface Edit {
  file: string;
  /** Where it really is. */
  path: string;
  before: Buffer | null;
  after: Buffer | null;
  /** What undoes it. Absent once nothing of goald's is left in the file. */
  record?: FileRecord;
}

const hashOf = (bytes: Buffer | null) =>
  createHash('sha256')
    .update(bytes ?? '')
    .digest('hex');
const textOf = (bytes: Buffer | null) => (bytes ? decodeText(bytes) : '');

/** Git's exclude file, the only one with a label, is where git says it is. A host's must be inside the project. */
function locate(root: string, file: string, additions: Labelled[]): string {
  const path = resolve(root, file);
  const isLink = fs.existsSync(dirname(path)) && fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !fs.existsSync(path)) throw badInput(`${file} is a symlink that leads nowhere. Remove it.`);
  const real = isLink ? fs.realpathSync.native(path) : path;
  return additions.some(({ label }) => label) ? real : requireInside(root, real);
}

/** The file with nothing of goald's in it. */
function undone(bytes: Buffer | null, additions: Labelled[], record?: FileRecord): Buffer | null {
  const original = record?.original == null ? null : Buffer.from(record.original, 'base64');
  if (record?.written === hashOf(bytes)) return original;
  const text = textOf(bytes);
  // With no record, settings that merely look like goald's are the user's own.
  const known = record || namesBundle(text) ? additions : additions.filter(({ kind }) => !kind.startsWith('json'));
  const rest = known.reduce((edited, addition) => takeOut(edited, addition, textOf(original)), text);
  if (rest === text) return bytes;
  return rest || original ? Buffer.from(rest) : null;
}

/** Leaves a file with the `wanted` additions, and with none of the `unwanted` ones or those of an earlier `init`. */
export function planEdit(
  root: string,
  file: string,
  wanted: Labelled[],
  unwanted: Labelled[],
  earlier?: FileRecord,
): Edit {
  const known = [...(earlier?.additions ?? []), ...wanted, ...unwanted];
  const path = locate(root, file, known);
  const before = readTextFile(path) === undefined ? null : fs.readFileSync(path);
  try {
    const original = undone(before, known, earlier);
    if (wanted.length === 0) return { file, path, before, after: original };
    const isCurrent =
      JSON.stringify(earlier?.additions) === JSON.stringify(wanted) &&
      wanted.every((addition) => isInPlace(textOf(before), addition));
    const after = isCurrent ? before : Buffer.from(wanted.reduce(put, textOf(original)));
    const created = !original || !!earlier?.created;
    const record = {
      created,
      original: original?.toString('base64') ?? null,
      written: hashOf(after),
      additions: wanted,
    };
    return { file, path, before, after, record };
  } catch (error) {
    if (!isGoalError(error) && !(error instanceof RangeError)) throw error;
    const why = isGoalError(error) ? error.message : 'it is nested too deeply';
    throw badInput(`Cannot change ${file}: ${why}. Correct or move it, and try again. Nothing was changed.`);
  }
}

export const isChange = ({ before, after }: Edit): boolean =>
  before && after ? !before.equals(after) : before !== after;

/**
 * The folders, from the root, that are there for goald alone:
 * those yet to be made, and those of an unrecorded `init`.
 */
export function ownFolders(root: string, edits: Edit[], isRecorded: boolean): string[] {
  const above = (path: string): string[] => (dirname(path) === '.' ? [] : [dirname(path), ...above(dirname(path))]);
  return edits.flatMap(({ path, before, after, record }) => {
    const wasLeftBehind = !isRecorded && before && (!after || record?.original === null);
    return above(relative(root, path)).filter(
      (folder) => wasLeftBehind || (after && !fs.existsSync(resolve(root, folder))),
    );
  });
}

function write(path: string, bytes: Buffer | null): void {
  if (!bytes) {
    fs.rmSync(path, { force: true });
    return;
  }
  fs.mkdirSync(dirname(path), { recursive: true });
  const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
  replaceFile(path, bytes, mode ?? 0o644);
  if (mode !== undefined) fs.chmodSync(path, mode);
}

/** All of them, or none. */
export function writeEdits(edits: Edit[]): void {
  const done: Edit[] = [];
  for (const edit of edits.filter(isChange)) {
    try {
      write(edit.path, edit.after);
      done.push(edit);
    } catch (error) {
      for (const { path, before } of done) write(path, before);
      const why = codeOf(error) ?? messageOf(error);
      throw badInput(`Cannot write ${edit.file} (${why}). Check its folder, and try again. Nothing was changed.`);
    }
  }
}

export function removeEmptyFolders(root: string, folders: string[]): void {
  for (const folder of folders
    .toSorted()
    .reverse()
    .map((each) => resolve(root, each))) {
    const isFolder = fs.existsSync(folder) && fs.lstatSync(folder).isDirectory();
    if (isFolder && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}
