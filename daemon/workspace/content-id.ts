import { createHash, hash } from 'node:crypto';
import { createReadStream, readFileSync, type Stats, statSync } from 'node:fs';
import { fileVersionFrom } from '../../shared/project/file-version.ts';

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

async function hashInPieces(path: string): Promise<string> {
  const sum = createHash('sha1');
  for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) sum.update(piece);
  return sum.digest('base64url');
}

/** Names a regular file's bytes, and whether it is executable. Of a file that cannot be read, it names the version. */
export function contentId(path: string, stats: Stats): string | Promise<string> {
  const mode = stats.mode & 0o100 ? 'x' : '';
  if (stats.size > PIECE_BYTES) {
    return hashInPieces(path).then(
      (sum) => sum + mode,
      () => fileVersionFrom(stats),
    );
  }
  try {
    // A link may lead to a file of the kernel's, which has no size and may never end.
    return hash('sha1', stats.size > 0 ? readFileSync(path) : '', 'base64url') + mode;
  } catch {
    return fileVersionFrom(stats);
  }
}
