import { execFile } from 'node:child_process';
import { uptime } from 'node:os';
import { codeOf } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Session } from '../../shared/goal/schema.ts';

const LAPSE_WITHOUT_PID_MS = 30 * MINUTE;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** How a session went away without saying so, if it did. */
export function howLost({ pid, seen_at, ended }: Session, now: number): 'died' | 'silent' | undefined {
  if (ended && ended !== 'clear') return undefined;
  const unseenMs = now - Date.parse(seen_at);
  if (!pid) return unseenMs > LAPSE_WITHOUT_PID_MS + MINUTE ? 'silent' : undefined;
  // After a reboot, the pid is some other process's.
  const predatesBoot = Date.parse(seen_at) < Date.now() - uptime() * 1000 - 2 * MINUTE;
  return predatesBoot || !isAlive(pid) ? 'died' : undefined;
}

/** Hosts do not say when a permission is granted. A process that the host started since then does. */
export function hasChildYoungerThan(pid: number, ms: number): Promise<boolean> {
  const secondsOf = (elapsed: string) =>
    elapsed.includes('-')
      ? Number.POSITIVE_INFINITY
      : elapsed.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  return new Promise((resolve) => {
    execFile('ps', ['-A', '-o', 'ppid=', '-o', 'etime='], { timeout: 5_000 }, (_error, stdout) => {
      const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/));
      const ages = rows
        .filter(([parent]) => parent === String(pid))
        .map(([, elapsed = '']) => secondsOf(elapsed) * 1000);
      // A status line's command is over within moments.
      resolve(ages.some((age) => age >= 3_000 && age < ms));
    });
  });
}
