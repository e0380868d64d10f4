import { userInfo } from 'node:os';
import type { Env } from '../../shared/project/paths.ts';
import type { Basics, Commit } from '../daemon.ts';

/** Hosts and service managers often start the daemon with no USER, and a container's uid may have no name at all. */
export function accountName(env: Env): string {
  try {
    return env.USER || env.LOGNAME || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

/** One line for each change: who, through what channel, how they were identified, and why. */
export function logCommit({ log }: Basics, { entries }: Commit): void {
  for (const { seq, goal_id, action, note, actor } of entries) {
    log[action === 'warning' ? 'warn' : 'info']({ seq, goal: goal_id, ...actor, why: note }, action);
  }
}
