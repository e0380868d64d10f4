import { uptime } from 'node:os';
import { codeOf } from '../../shared/errors.ts';
import type { Change } from '../../shared/goal/change.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import type { Session } from '../../shared/goal/schema.ts';
import { endSession } from '../../shared/goal/workers.ts';
import type { Daemon } from '../daemon.ts';
import { callUser } from './call-user.ts';

const LAPSE_WITHOUT_PID_MS = 30 * MINUTE;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

export function howLost({ pid, seen_at, ended }: Session, now: number): 'died' | 'silent' | undefined {
  if (ended && ended !== 'clear') return undefined;
  const unseenMs = now - Date.parse(seen_at);
  if (!pid) return unseenMs > LAPSE_WITHOUT_PID_MS + MINUTE ? 'silent' : undefined;
  // After a reboot, the pid is some other process's.
  const predatesBoot = Date.parse(seen_at) < Date.now() - uptime() * 1000 - 2 * MINUTE;
  return predatesBoot || !isAlive(pid) ? 'died' : undefined;
}

export function endLostSessions(daemon: Daemon, change: Change, { call = false } = {}): void {
  for (const session of change.state.sessions) {
    const how = howLost(session, change.now);
    if (!how) continue;
    const { interrupted, escaped } = daemon.activities.of(session.id);
    const isNews = call && how === 'died' && session.heard && !session.ended && !interrupted && !escaped;
    if (isNews) callUser(daemon, change, session, 'died', "The agent's process died");
    endSession(change, session, how);
    daemon.activities.forget(session.id);
  }
}
