import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { decodeText } from '../../shared/project/decode.ts';
import { fileVersionFrom } from '../../shared/project/file-version.ts';
import { readInto } from '../../shared/project/read-into.ts';

/** Larger files are compared by content id alone. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;

// Reads are synchronous: for thousands of small files that is several times faster, and callers pace themselves.
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A regular file's bytes, through a link if it is one. Pipes and devices are never opened. */
export function readFile(root: string, path: string, limit = MAX_FILE_BYTES): { bytes?: Buffer; link?: true } {
  const file = `${root}/${path}`;
  const own = attempt(() => lstatSync(file, { throwIfNoEntry: false }));
  const link = own?.isSymbolicLink() || undefined;
  const stats = link ? attempt(() => statSync(file)) : own;
  return {
    link,
    bytes:
      stats?.isFile() && stats.size <= limit
        ? attempt(() => readInto(Buffer.allocUnsafe(stats.size), file))
        : undefined,
  };
}

export const textOf = (bytes: Uint8Array): string => decodeText(bytes).replaceAll('\r\n', '\n');

export function readText(root: string, path: string): string | undefined {
  const { bytes } = readFile(root, path);
  return bytes && textOf(bytes);
}

/** A stand-in content id for a file that the tree leaves out. */
export function stampOf(root: string, path: string): string | undefined {
  const stats = attempt(() => statSync(`${root}/${path}`, { throwIfNoEntry: false }));
  return stats?.isFile() ? `${stats.size}:${stats.ctimeMs}:${stats.ino}` : undefined;
}

/** Version 0.1.0 named a file of over 16 MB by its lstat, and kept a link to a folder as a file. */
export function hasFirstReleaseId(root: string, path: string, id: string): boolean {
  // Any other id is a bare hash.
  if (!id.includes(':')) return false;
  const file = `${root}/${path}`;
  const stats = attempt(() => statSync(file));
  if (!stats) return false;
  const link = attempt(() => `link:${readlinkSync(file)}:`) ?? '';
  return id === link + (stats.isDirectory() ? '' : fileVersionFrom(stats));
}

const largeFileIds = new Map<string, { stamp: string; id: string }>();

/** As `stampOf`, but a file that is too large to keep gets an id from its content, since nothing else is compared. */
export async function unlistedIdOf(root: string, path: string): Promise<string | undefined> {
  const stamp = stampOf(root, path);
  if (!stamp || Number.parseInt(stamp, 10) <= MAX_FILE_BYTES) return stamp;
  const file = `${root}/${path}`;
  if (largeFileIds.get(file)?.stamp !== stamp) {
    const hash = createHash('sha1');
    const id = await pipeline(createReadStream(file), hash).then(
      () => hash.digest('base64url'),
      () => stamp,
    );
    largeFileIds.set(file, { stamp, id });
  }
  return largeFileIds.get(file)?.id;
}

export const namesIn = (root: string, folder: string): string[] =>
  attempt(() => readdirSync(`${root}/${folder}`)) ?? [];
