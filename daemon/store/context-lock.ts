import fs from 'node:fs';
import { lockSync } from 'proper-lockfile';
import { statOf } from '../../shared/project/file-version.ts';

/** No tool takes over a lock sooner than this. */
const SOONEST_STALE_MS = 2_000;

/**
 * proper-lockfile's lock on the context file. It records no owner, so one left by a killed daemon would hold up its
 * successor for ten seconds. The `sign` file is one byte long while this daemon has the lock, and tells whose it was.
 */
export function withLock<Value>(file: string, sign: string, work: () => Value): Value {
  const fd = fs.openSync(sign, 'a', 0o600);
  try {
    const { size, mtimeMs } = fs.fstatSync(fd);
    const left = size > 0 && statOf(`${file}.lock`);
    if (left && left.ctimeMs < mtimeMs + SOONEST_STALE_MS) fs.rmdirSync(`${file}.lock`);
    fs.ftruncateSync(fd, 1);
    let release: () => void;
    try {
      release = lockSync(file, { realpath: false, onCompromised: () => {} });
    } catch (error) {
      fs.ftruncateSync(fd, 0);
      throw error;
    }
    try {
      return work();
    } finally {
      release();
      fs.ftruncateSync(fd, 0);
    }
  } finally {
    fs.closeSync(fd);
  }
}
