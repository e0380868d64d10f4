import { appendFileSync } from 'node:fs';
import { isGoalError } from '../../shared/errors.ts';
import { logFile, logNumbers } from '../../shared/project/log-files.ts';
import type { Paths } from '../../shared/project/paths.ts';

/** pino's number for a warning. */
const WARNING = 40;

/** Logs a move that a client refused by itself, which the daemon never hears of. A project with no log gets none. */
export function logInvalidTransition(paths: Paths, error: unknown): void {
  if (!isGoalError(error) || !error.transition) return;
  const line = { level: WARNING, time: new Date(), pid: process.pid, ...error.transition, msg: 'invalid transition' };
  try {
    const number = logNumbers(paths.logs).at(-1);
    if (number) appendFileSync(logFile(paths.logs, number), `${JSON.stringify(line)}\n`);
  } catch {
    // The refusal matters more than its log line.
  }
}
