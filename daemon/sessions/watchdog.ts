import { MINUTE } from '../../shared/goal/limits.ts';
import { anyMidTurn, isSnoozed, liveWorkers, spentMeter } from '../../shared/goal/queries.ts';
import { coalesce } from '../../shared/serial.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { enforceBudgets } from './budgets.ts';
import { howLost } from './liveness.ts';
import { callAfterUnattendedSnooze } from './snooze.ts';
import { type StallParts, watchWorker } from './stalls.ts';
import { UntakenGoalWatch } from './untaken.ts';

interface Parts extends StallParts {
  workspace: Workspace;
  verifier: Verifier;
  runAhead: RunAhead;
  noticeJump(): Promise<unknown> | undefined;
}

const SNOOZE_CHECK_MS = MINUTE;

/** Makes sure that every run ends and the user hears of it, whatever the agent does or fails to do. */
export function startWatchdog(parts: Parts): { inspect(): Promise<void> } {
  const { store, tracker, meter, verifier, runAhead, noticeJump } = parts;
  const { clock, bus, log } = parts.runtime;
  const untaken = new UntakenGoalWatch(parts);
  let snoozeCheckedAt = clock.steady();

  async function inspectOnce(): Promise<void> {
    await noticeJump();
    await verifier.followBranch();
    const now = clock.now();
    const active = store.state.goals.filter(({ status }) => status === 'active');
    const lost = store.state.sessions.filter((session) => howLost(session, now));
    for (const { id } of lost) await meter.readLast(id);
    if (lost.length > 0 || active.some((goal) => spentMeter(goal, now))) {
      await store.updateQuietly((change) => {
        tracker.endLostSessions(change, { callsUser: true });
        enforceBudgets(change);
      });
    }
    for (const goal of active) {
      for (const session of liveWorkers(store.state, goal)) await watchWorker(parts, goal, session);
    }
    for (const goal of active) await callAfterUnattendedSnooze(store, goal, clock.now());
    await untaken.inspect();
    const snoozed = active.some((goal) => isSnoozed(goal, now) && !anyMidTurn(store.state, goal));
    if (!snoozed) snoozeCheckedAt = clock.steady();
    if (clock.steady() - snoozeCheckedAt < SNOOZE_CHECK_MS) return;
    snoozeCheckedAt = clock.steady();
    runAhead.schedule({ fresh: true });
  }

  const inspect = coalesce(() => inspectOnce().catch((err) => log.error({ err }, 'the watchdog failed')));
  bus.on('tick', inspect);
  return { inspect };
}
