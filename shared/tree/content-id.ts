import { createHash, hash } from 'node:crypto';
import { createReadStream, readlinkSync, type Stats, statSync } from 'node:fs';
import { fileVersionFrom } from '../project/file-version.ts';
import { readBytes } from '../project/read-bytes.ts';

/** A larger file is read in pieces of this size, so that the daemon keeps answering. */
const PIECE_BYTES = 2 ** 20;

/** What a symlink leads to. Undefined if it leads nowhere, or in a circle. */
export function targetOf(link: string): Stats | undefined {
  try {
    return statSync(link, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const idOfBytes = (bytes: string | Buffer): string => hash('sha1', bytes, 'base64url');

/** git's name for these bytes. */
export const blobIdOf = (bytes: Buffer, algorithm: 'sha1' | 'sha256' = 'sha1'): string =>
  hash(algorithm, Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));

async function hashInPieces(path: string): Promise<string> {
  const sum = createHash('sha1');
  for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) sum.update(piece);
  return sum.digest('base64url');
}

/** Names a regular file's bytes, and whether it is executable. Of a file that cannot be read, it names the version. */
function contentId(path: string, stats: Stats, onRead?: (bytes: Buffer) => void): string | Promise<string> {
  const mode = stats.mode & 0o100 ? 'x' : '';
  if (stats.size > PIECE_BYTES) {
    return hashInPieces(path).then(
      (sum) => sum + mode,
      () => fileVersionFrom(stats),
    );
  }
  try {
    // A link may lead to a file of the kernel's, which has no size and may never end.
    const bytes = stats.size > 0 ? readBytes(path, stats.size) : Buffer.alloc(0);
    onRead?.(bytes);
    return idOfBytes(bytes) + mode;
  } catch {
    return fileVersionFrom(stats);
  }
}

export const versionOfTarget = (target: Stats | undefined): string =>
  target?.isFile() ? `${target.dev}:${fileVersionFrom(target)}` : '';

/**
 * Names a file of any kind. `target` is what a symlink leads to.
 * `linked` keeps content ids by version, so that a file that many links lead to is read once.
 * `onRead` is shown the bytes of a regular file that is small enough to be read at once.
 */
export function fileId(
  path: string,
  stats: Stats,
  target: Stats | undefined,
  linked: Map<string, string>,
  onRead?: (bytes: Buffer) => void,
): string | Promise<string> {
  if (stats.isSymbolicLink()) return linkId(path, stats, target, linked);
  return stats.isFile() ? contentId(path, stats, onRead) : 'special';
}

async function linkId(path: string, stats: Stats, target: Stats | undefined, linked: Map<string, string>) {
  const version = versionOfTarget(target);
  const id = linked.get(version) ?? (target?.isFile() ? await contentId(path, target) : '');
  linked.set(version, id);
  try {
    return `link:${readlinkSync(path)}:${id}`;
  } catch {
    return fileVersionFrom(stats);
  }
}
