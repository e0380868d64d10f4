import { execFile } from 'node:child_process';
import { sessionById } from '../../shared/goal/queries.ts';
import type { Goal, Session } from '../../shared/goal/schema.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Daemon } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { callUser } from './call-user.ts';
import { isOverdue, notResumed } from './snooze.ts';
import { interrupt } from './stop.ts';
import { hasWithdrawnPrompt } from './withdrawn-prompt.ts';

/** A running command is not silence, until it has run this many times as long. */
const COMMAND_PATIENCE = 6;

/** Hosts do not say when a permission is granted. A process that the host started since then does. */
function hasChildYoungerThan(pid: number, ms: number): Promise<boolean> {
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

interface Concern {
  cause: 'permission' | 'silence';
  reason: string;
}

/** Why the user should be called about this worker now, if at all. */
function concernAbout({ activities, clock }: Daemon, goal: Goal, { id }: Session): Concern | undefined {
  const { lastEventAt, permission, tools, stopsWaiting, interrupted, quietUntil, called } = activities.of(id);
  if (stopsWaiting > 0 || interrupted || called.size > 0) return undefined;
  const { stall_ms, permission_wait_ms } = goal.limits;
  if (permission && clock.steady() - permission.since >= permission_wait_ms) {
    return { cause: 'permission', reason: `A permission prompt waits for your answer. ${permission.detail}` };
  }
  const sinceActive = clock.now() - Date.parse(goal.active_since ?? '');
  const silentMs = Math.min(
    clock.steady() - lastEventAt,
    sinceActive,
    quietUntil ? clock.now() - quietUntil : sinceActive,
  );
  if (goal.snooze) {
    const overdueMs = clock.now() - Date.parse(goal.snooze.until);
    if (!isOverdue(goal.snooze, clock.now())) return undefined;
    if (silentMs > overdueMs && tools.size === 0) return { cause: 'silence', reason: notResumed(goal.snooze) };
  }
  const inCommand = [...tools.values()].some(({ isShell }) => isShell);
  if (silentMs < stall_ms * (inCommand ? COMMAND_PATIENCE : 1)) return undefined;
  const what = inCommand ? 'A command has been running' : 'The agent has been silent';
  return { cause: 'silence', reason: `${what} for ${formatDuration(silentMs)}` };
}

export async function watchWorker(daemon: Daemon, goal: Goal, session: Session): Promise<void> {
  const { store, activities, meter, clock } = daemon;
  const activity = activities.of(session.id);
  if (session.mid_turn && activity.stopsWaiting === 0) await meter.read(session.id);
  activity.escaped ||= hasWithdrawnPrompt(session, activity);
  if (activity.escaped && !activity.interrupted) await interrupt(daemon, { id: session.id, activity });
  const { permission } = activity;
  if (permission && session.pid && concernAbout(daemon, goal, session)?.cause === 'permission') {
    if (await hasChildYoungerThan(session.pid, clock.steady() - permission.since)) activity.permission = undefined;
  }
  const concern = concernAbout(daemon, goal, session);
  if (!concern) return;
  const { cause, reason } = concern;
  // A permission prompt may quote a command.
  const said = await redact(reason, daemon.checker.environments.of(goal));
  await store.updateQuietly((change) => {
    const current = sessionById(change.state, session.id);
    if (current) callUser(daemon, change, current, cause, said);
  });
}
