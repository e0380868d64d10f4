import fs from 'node:fs';
import { join, posix } from 'node:path';
import { refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import { forEachPaced, Pace } from '../../../shared/pace.ts';
import { replaceFile } from '../../../shared/project/durable.ts';
import { fileVersionFrom, fileVersionOf, statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { blobIdOf } from '../../../shared/tree/content-id.ts';
import type { ScannedFiles, Snapshot } from '../tree.ts';
import type { Repository } from './repositories.ts';

/** Where a saved file's content is: in a repository's history, in the pack, in the project still, or a link's text. */
type Content = { blob: string; repository: number } | { offset: number } | { version: string } | { link: string };

export type SavedFile = Content & { path: string; id: string; mode: number; size: number };

export interface Manifest {
  repositories: Repository[];
  files: SavedFile[];
}

/** A saved tree is two files: `${stem}.jsonl` lists it, and `${stem}.pack` holds the content that git does not have. */
export interface Place {
  root: string;
  stem: string;
  env: Env;
}

/** A larger file is not read. It is taken from the project for as long as it stays unchanged. */
const MAX_SAVED_BYTES = 64 * 2 ** 20;
const BATCH_BYTES = 32 * 2 ** 20;
/** The manifest's first line holds the repositories. The files take many, so that the daemon can answer between them. */
const FILES_PER_LINE = 500;

/** Only committed blobs are borrowed, since the reflog keeps them through a rebase and nothing keeps a staged one. */
async function committedBlobs({ root, env }: Place, repositories: Repository[]) {
  const blobs = new Map<string, { blob: string; repository: number }>();
  for (const [repository, { folder, commit }] of repositories.entries()) {
    const prefix = /^\.\.?(\/|$)/.test(folder) ? '' : `${folder}/`;
    const files = commit ? await new Git(join(root, prefix), env).tree(commit) : [];
    await forEachPaced(files, ({ path, id }) => blobs.set(prefix + path, { blob: id, repository }));
  }
  return blobs;
}

/** A file that the scan found to hold its committed bytes is not read again. */
export async function saveTree(
  place: Place,
  snapshot: Snapshot,
  repositories: Repository[],
  scanned: ScannedFiles,
): Promise<void> {
  const { root, stem } = place;
  const blobs = await committedBlobs(place, repositories);
  fs.mkdirSync(posix.dirname(stem), { recursive: true, mode: 0o700 });
  const pack = fs.openSync(`${stem}.pack`, 'w', 0o600);
  let packed = 0;

  function keep(path: string, stats: fs.Stats): Content & { size?: number } {
    if (stats.isSymbolicLink()) return { link: fs.readlinkSync(`${root}/${path}`) };
    const content = stats.size <= MAX_SAVED_BYTES && readIfAllowed(`${root}/${path}`);
    if (!content) return { version: fileVersionFrom(stats) };
    // The bytes are compared, because git's own idea of "unchanged" allows for filters and line endings.
    const committed = blobs.get(path);
    if (committed && committed.blob === blobIdOf(content, committed.blob.length === 40 ? 'sha1' : 'sha256'))
      return committed;
    fs.writeFileSync(pack, content);
    packed += content.length;
    return { offset: packed - content.length, size: content.length };
  }

  const lines = [JSON.stringify(repositories)];
  const files: SavedFile[] = [];
  try {
    const pace = new Pace();
    for (const [path, id] of snapshot) {
      if (files.length === FILES_PER_LINE) {
        lines.push(`\n${JSON.stringify(files.splice(0))}`);
        if (pace.due()) await pace.rest();
      }
      const known = scanned(path);
      const committed = blobs.get(path);
      if (known && known.blob === committed?.blob) {
        files.push({
          path,
          id,
          mode: known.mode,
          size: known.size,
          blob: known.blob,
          repository: committed.repository,
        });
        continue;
      }
      const stats = statOf(`${root}/${path}`);
      if (stats?.isFile() || stats?.isSymbolicLink()) {
        files.push({ path, id, mode: stats.mode & 0o777, size: stats.size, ...keep(path, stats) });
      }
      if (pace.due()) await pace.rest();
    }
    fs.fsyncSync(pack);
  } finally {
    fs.closeSync(pack);
  }
  replaceFile(`${stem}.jsonl`, [...lines, `\n${JSON.stringify(files)}`]);
}

function readIfAllowed(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

const lost = (what: string) => refused(`The saved tree cannot be restored: ${what}. Set the goal again.`);

export async function readManifest({ stem }: Place): Promise<Manifest> {
  try {
    const [first = '', ...lines] = (await fs.promises.readFile(`${stem}.jsonl`, 'utf8')).split('\n');
    const manifest: Manifest = { repositories: JSON.parse(first), files: [] };
    const pace = new Pace();
    for (const line of lines) {
      manifest.files.push(...JSON.parse(line));
      if (pace.due()) await pace.rest();
    }
    return manifest;
  } catch {
    throw lost(`${stem}.jsonl is missing or damaged`);
  }
}

function* batchesOf<File extends SavedFile>(files: File[]): Generator<File[]> {
  for (let start = 0; start < files.length; ) {
    let end = start;
    for (let bytes = 0; end < files.length && bytes < BATCH_BYTES; end += 1) bytes += files[end]?.size ?? 0;
    yield files.slice(start, end);
    start = end;
  }
}

function readPacked(stem: string, offset: number, size: number): Buffer {
  const content = Buffer.allocUnsafe(size);
  const pack = fs.openSync(`${stem}.pack`, 'r');
  try {
    if (size > 0 && fs.readSync(pack, content, 0, size, offset) < size) throw lost(`${stem}.pack is damaged`);
    return content;
  } finally {
    fs.closeSync(pack);
  }
}

/** Gives each file with its bytes, or with the path of a file that has them. A link's bytes are its text. */
export async function* contentsOf(
  { root, stem, env }: Place,
  { repositories, files }: Manifest,
): AsyncGenerator<[SavedFile, Buffer | string]> {
  for (const file of files) {
    if ('link' in file) yield [file, Buffer.from(file.link)];
    if ('offset' in file) yield [file, readPacked(stem, file.offset, file.size)];
    if (!('version' in file)) continue;
    if (fileVersionOf(`${root}/${file.path}`) === file.version) yield [file, `${root}/${file.path}`];
    else throw lost(`${file.path} was too large to keep, or unreadable, and has changed since`);
  }
  const borrowed = files.filter((file) => 'blob' in file);
  for (const [index, { folder }] of repositories.entries()) {
    for (const batch of batchesOf(borrowed.filter(({ repository }) => repository === index))) {
      const git = new Git(join(root, folder), env);
      const blobs = await git.blobs(batch.map(({ blob }) => blob)).catch(() => []);
      for (const [at, file] of batch.entries()) {
        const content = blobs[at];
        if (!content) throw lost(`git no longer has the content of ${file.path}`);
        yield [file, content];
      }
    }
  }
}
