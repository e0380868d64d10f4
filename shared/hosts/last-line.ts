import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Nearly always the first is enough. A transcript can run to gigabytes. */
const TAIL_BYTES = [2 ** 16, 2 ** 20, 2 ** 24];

function searchTail(fd: number, marks: string[]): string {
  const { size } = fstatSync(fd);
  for (const bytes of TAIL_BYTES) {
    const tail = Buffer.allocUnsafe(Math.min(bytes, size));
    const read = tail.subarray(0, readSync(fd, tail, 0, tail.length, size - tail.length));
    const at = Math.max(...marks.map((mark) => read.lastIndexOf(mark)));
    const end = read.indexOf(10, at);
    if (at >= 0) return read.toString('utf8', at, end < 0 ? undefined : end);
    if (bytes >= size) break;
  }
  return '';
}

/** For what a host writes to its transcript but not to its hooks: the last of these marks, and the rest of its line. */
export function lastLineFrom(transcript: string | null | undefined, ...marks: string[]): string {
  let fd: number | undefined;
  try {
    fd = openSync(transcript ?? '', 'r');
    return searchTail(fd, marks);
  } catch {
    // Hosts can run without a transcript.
    return '';
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
