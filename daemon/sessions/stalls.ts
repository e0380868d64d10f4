import { sessionById } from '../../shared/goal/queries.ts';
import type { Goal, Session } from '../../shared/goal/schema.ts';
import { formatDuration } from '../../shared/text.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Actions } from '../workspace/actions.ts';
import type { Activity, StallCause } from './activity.ts';
import { hasChildYoungerThan } from './liveness.ts';
import type { Meter } from './meter.ts';
import { isOverdue, notResumed } from './snooze.ts';
import type { SessionTracker } from './tracker.ts';

export interface StallParts {
  runtime: Runtime;
  store: Store;
  actions: Actions;
  tracker: SessionTracker;
  meter: Meter;
}

interface Stall {
  cause: StallCause;
  reason: string;
}

/** A running command is not silence, until it has run this many times as long. */
const COMMAND_PATIENCE = 6;

/** Why the user should be called about this worker now, if at all. */
function stallOf({ runtime: { clock }, actions, tracker }: StallParts, goal: Goal, { id }: Session): Stall | undefined {
  const { phase, lastEventAt, stopsWaiting, reported } = tracker.activityOf(id);
  if (stopsWaiting > 0 || phase.kind === 'interrupted' || reported.size > 0) return undefined;
  const { stall_ms, permission_wait_ms } = goal.limits;
  if (phase.kind === 'asking' && clock.steady() - phase.since >= permission_wait_ms) {
    return { cause: 'permission', reason: phase.reason };
  }
  const expectedAt = Math.max(Date.parse(goal.active_since ?? ''), (phase.kind === 'stopped' && phase.wakeAt) || 0);
  const silentMs = Math.min(clock.steady() - lastEventAt, clock.now() - expectedAt);
  const calls = actions.callsOf(id);
  if (goal.snooze) {
    const overdueMs = clock.now() - Date.parse(goal.snooze.until);
    if (!isOverdue(goal.snooze, clock.now())) return undefined;
    if (silentMs > overdueMs && calls.length === 0) return { cause: 'silence', reason: notResumed(goal.snooze) };
  }
  const isInShell = calls.some(({ kind }) => kind !== 'edit');
  if (silentMs < stall_ms * (isInShell ? COMMAND_PATIENCE : 1)) return undefined;
  const what = isInShell ? 'A command has been running' : 'The agent has been silent';
  return { cause: 'silence', reason: `${what} for ${formatDuration(silentMs)}` };
}

/** Whether the user has stopped the turn in a way that no hook reports. */
function wasStoppedUnreported({ host, pid, mid_turn }: Session, { transcript, lastEvent }: Activity): boolean {
  if (!transcript) return false;
  const mayBeWithdrawn = pid && mid_turn && lastEvent === 'prompt';
  return transcript.endsInInterrupt || !!(mayBeWithdrawn && profileOf(host).hasWithdrawnPrompt?.(transcript.path, pid));
}

/** Calls the user if a worker is stuck at a permission prompt or has gone silent. */
export async function watchWorker(parts: StallParts, goal: Goal, session: Session): Promise<void> {
  const { runtime, store, tracker, meter } = parts;
  const activity = tracker.activityOf(session.id);
  if (session.mid_turn && activity.stopsWaiting === 0) await meter.read(session.id);
  if (activity.phase.kind !== 'interrupted' && wasStoppedUnreported(session, activity)) {
    await tracker.interrupt(session.id);
  }
  const { phase } = activity;
  if (phase.kind === 'asking' && session.pid && stallOf(parts, goal, session)?.cause === 'permission') {
    const wasGranted = await hasChildYoungerThan(session.pid, runtime.clock.steady() - phase.since);
    if (wasGranted && activity.phase === phase) activity.phase = { kind: 'working' };
  }
  const stall = stallOf(parts, goal, session);
  if (!stall) return;
  // A permission prompt may quote a command.
  const said = await runtime.secrets.mask(stall.reason);
  await store.updateQuietly((change) => {
    const current = sessionById(change.state, session.id);
    if (current) tracker.callUser(change, current, stall.cause, said);
  });
}
