import { closeSync, openSync, readSync } from 'node:fs';

/** Reads a regular file into a buffer of the size that a stat has just given, which `readFileSync` would ask for again. */
export function readInto(bytes: Buffer, path: string): Buffer {
  const size = bytes.length;
  const file = openSync(path, 'r');
  try {
    for (let length = 0; length < size; ) {
      const count = readSync(file, bytes, length, size - length, length);
      if (count === 0) return bytes.subarray(0, length);
      length += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}
