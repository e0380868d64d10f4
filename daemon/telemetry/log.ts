import { mkdirSync } from 'node:fs';
import { type Logger, pino } from 'pino';
import roll from 'pino-roll';
import type { Env, Paths } from '../../shared/project/paths.ts';

/** Logs to logs/goald.N.log. `fields` is asked for more to put on each line. */
export async function openLog(paths: Paths, env: Env, fields: () => object): Promise<{ log: Logger; close(): void }> {
  mkdirSync(paths.logs, { recursive: true, mode: 0o700 });
  const limit = { count: 4, removeOtherLogFiles: true };
  const file = await roll({
    file: `${paths.logs}/goald.log`,
    size: '5m',
    limit,
    sync: true,
    mode: 0o600,
    maxLength: 2 ** 20,
  });
  // A full disk must not end the daemon, and there is nowhere else to say so.
  file.on('error', () => {});
  const level = env.GOALD_LOG_LEVEL ?? 'info';
  const log = pino(
    { level, base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime, mixin: fields },
    file,
  );
  return {
    log,
    close() {
      log.level = 'silent';
      file.end();
    },
  };
}
