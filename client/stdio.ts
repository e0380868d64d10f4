import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { codeOf } from '../shared/errors.ts';

// Node's stdio streams cost a short program a third of its time, so the programs use the descriptors directly.

const MAX_INPUT_BYTES = 64 * 2 ** 20;

/** A host may hand over non-blocking pipes. One that is closed gives 0. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return 0;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Stops at 64 MB. What is cut short there no longer parses. */
export function readAll(fd: number): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total < MAX_INPUT_BYTES; ) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = whenReady(() => readSync(fd, chunk));
    if (length === 0) break;
    chunks.push(length === chunk.length ? chunk : Buffer.from(chunk.subarray(0, length)));
    total += length;
  }
  return Buffer.concat(chunks);
}

/** False if nobody reads any more. */
export function writeAll(fd: number, text: string): boolean {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) {
    const length = whenReady(() => writeSync(fd, bytes, sent));
    if (length === 0) return false;
    sent += length;
  }
  return true;
}

export const isTerminal = (fd: number): boolean =>
  fstatSync(fd).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(fd);

/** Whether the process has a terminal of its own, even though its input is a pipe. */
export function hasOwnTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Reads piped input to its end, and puts the terminal in its place, so that questions are answered there. */
export function readAllThenTerminal(): Buffer {
  const input = readAll(0);
  closeSync(0);
  // It gets the lowest free descriptor.
  openSync('/dev/tty', 'r');
  return input;
}
