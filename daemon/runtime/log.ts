import { mkdirSync, rmSync } from 'node:fs';
import { destination, type Logger, levels, pino, stdTimeFunctions } from 'pino';
import { statOf } from '../../shared/project/file-version.ts';
import { logFile, logNumbers } from '../../shared/project/log-files.ts';
import type { Env, Paths } from '../../shared/project/paths.ts';

const FILE_BYTES = 5 * 2 ** 20;
const FILES = 5;

/** By hand, because pino's rotating destinations need a worker thread or all of date-fns in every daemon. */
function rotatingFile(folder: string) {
  const makeFolder = () => mkdirSync(folder, { recursive: true, mode: 0o700 });
  makeFolder();
  let number = logNumbers(folder).at(-1) ?? 1;
  let size = statOf(logFile(folder, number))?.size ?? 0;
  const file = destination({ dest: logFile(folder, number), sync: true, mode: 0o600, maxLength: 2 ** 20 });
  // A full disk must not end the daemon, and there is nowhere else to say so.
  file.on('error', () => {});
  file.on('write', (bytes: number) => {
    size += bytes;
  });
  file.on('drain', () => {
    if (size < FILE_BYTES) return;
    try {
      for (const old of logNumbers(folder).slice(0, 1 - FILES)) rmSync(logFile(folder, old));
      makeFolder();
      file.reopen(logFile(folder, number + 1));
      number += 1;
      size = 0;
    } catch {
      // The old file stays open, and the next line tries again.
    }
  });
  return file;
}

/** Logs to logs/goald.N.log. `fields` is asked for more to put on each line, and `mask` sees each line last. */
export function openLog(
  paths: Paths,
  env: Env,
  fields: (line: object) => object,
  mask: (line: string) => string,
): { log: Logger; close(): void } {
  const file = rotatingFile(paths.logs);
  const wanted = env.GOALD_LOG_LEVEL?.trim().toLowerCase() || 'info';
  const level = wanted === 'silent' || Object.hasOwn(levels.values, wanted) ? wanted : 'info';
  const log = pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      mixin: fields,
      hooks: { streamWrite: mask },
    },
    file,
  );
  if (level !== wanted) log.warn(`GOALD_LOG_LEVEL must be one of ${Object.keys(levels.values).join(', ')}; using info`);
  return {
    log,
    close() {
      log.level = 'silent';
      file.end();
    },
  };
}
