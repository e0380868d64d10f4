import { createHash, hash } from 'node:crypto';
import { createReadStream, readlinkSync, type Stats, statSync } from 'node:fs';
import { fileVersionFrom } from '../project/file-version.ts';
import { readInto } from '../project/read-into.ts';

/** A larger file is read in pieces of this size, so that the daemon keeps answering. */
const PIECE_BYTES = 2 ** 20;
/** Most files are read into this one buffer, since fresh memory costs more than the read does. */
const REUSED = Buffer.allocUnsafeSlow(64 * 1024);
/** Room before a file's bytes, for the header that git hashes with them. */
const HEADER_BYTES = 16;

/** What a scan learnt of a regular file that it read at once. It spares a saved tree from reading the file again. */
export interface ScannedFile {
  /** In a repository of SHA-1 objects. */
  blob: string;
  mode: number;
  size: number;
}

/** What a symlink leads to. Undefined if it leads nowhere, or in a circle. */
export function targetOf(link: string): Stats | undefined {
  try {
    return statSync(link, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const idOfBytes = (bytes: string | Buffer): string => hash('sha1', bytes, 'base64url');

const headerOf = ({ length }: Buffer) => `blob ${length}\0`;

/** git's name for these bytes. */
export const blobIdOf = (bytes: Buffer, algorithm: 'sha1' | 'sha256'): string =>
  createHash(algorithm).update(headerOf(bytes)).update(bytes).digest('hex');

async function hashInPieces(path: string): Promise<string> {
  const sum = createHash('sha1');
  for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) sum.update(piece);
  return sum.digest('base64url');
}

/** Names a regular file's bytes, and whether it is executable. Of a file that cannot be read, it names the version. */
function contentId(path: string, stats: Stats, onRead?: (file: ScannedFile) => void): string | Promise<string> {
  const mode = stats.mode & 0o100 ? 'x' : '';
  if (stats.size > PIECE_BYTES) {
    return hashInPieces(path).then(
      (sum) => sum + mode,
      () => fileVersionFrom(stats),
    );
  }
  try {
    const end = HEADER_BYTES + stats.size;
    const buffer = end <= REUSED.length ? REUSED : Buffer.allocUnsafe(end);
    const room = buffer.subarray(HEADER_BYTES, end);
    // A link may lead to a file of the kernel's, which has no size and may never end.
    const bytes = stats.size > 0 ? readInto(room, path) : room;
    if (onRead) {
      const header = headerOf(bytes);
      const start = HEADER_BYTES - header.length;
      buffer.write(header, start, 'latin1');
      const blob = hash('sha1', buffer.subarray(start, HEADER_BYTES + bytes.length));
      onRead({ blob, mode: stats.mode & 0o777, size: bytes.length });
    }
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
 * `onRead` is told of a regular file that is small enough to be read at once.
 */
export function fileId(
  path: string,
  stats: Stats,
  target: Stats | undefined,
  linked: Map<string, string>,
  onRead?: (file: ScannedFile) => void,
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
