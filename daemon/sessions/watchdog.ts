import type { Change } from '../../shared/goal/change.ts';
import { block } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { anyMidTurn, isSnoozed, liveWorkers, spentMeter } from '../../shared/goal/queries.ts';
import { coalesce } from '../../shared/serial.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import type { Verifier } from '../verifier/verifier.ts';
import { howLost } from './liveness.ts';
import { askToWrapUp } from './meter.ts';
import { callAfterUnattendedSnooze } from './snooze.ts';
import { type StallParts, watchWorker } from './stalls.ts';

interface Parts extends StallParts {
  verifier: Verifier;
  runAhead: RunAhead;
}

const SNOOZE_CHECK_MS = MINUTE;
const JUMP_MS = 5_000;

function enforceBudgets(change: Change): void {
  for (const goal of change.state.goals) {
    const spent = goal.status === 'active' && spentMeter(goal, change.now);
    if (spent && anyMidTurn(change.state, goal)) askToWrapUp(change, goal);
    else if (spent) block(change, goal, 'budget', spent);
  }
}

/** Time that the machine slept through, or that its clock jumped by, is nobody's working time. */
function discountJump(change: Change, jumpMs: number): void {
  const shift = (time: string) => new Date(Date.parse(time) + jumpMs).toISOString();
  for (const goal of change.state.goals) if (goal.active_since) goal.active_since = shift(goal.active_since);
  for (const session of change.state.sessions) if (!session.ended) session.seen_at = shift(session.seen_at);
}

/** Makes sure that every run ends and the user hears of it, whatever the agent does or fails to do. */
export function startWatchdog(parts: Parts): { inspect(): Promise<void> } {
  const { store, tracker, verifier, runAhead } = parts;
  const { clock, bus, log } = parts.runtime;
  let offset = clock.now() - clock.steady();
  let snoozeCheckedAt = clock.steady();

  /** The correction is queued at once, so it comes before whatever the caller asks of the store next. */
  function noticeJump(): Promise<unknown> | undefined {
    const jumpMs = clock.now() - clock.steady() - offset;
    offset += jumpMs;
    return Math.abs(jumpMs) > JUMP_MS ? store.updateQuietly((change) => discountJump(change, jumpMs)) : undefined;
  }

  async function inspectOnce(): Promise<void> {
    await noticeJump();
    await verifier.followBranch();
    const now = clock.now();
    const active = store.state.goals.filter(({ status }) => status === 'active');
    if (store.state.sessions.some((session) => howLost(session, now)) || active.some((goal) => spentMeter(goal, now))) {
      await store.updateQuietly((change) => {
        tracker.endLostSessions(change, { callsUser: true });
        enforceBudgets(change);
      });
    }
    for (const goal of active) {
      for (const session of liveWorkers(store.state, goal)) await watchWorker(parts, goal, session);
    }
    for (const goal of active) await callAfterUnattendedSnooze(store, goal, clock.now());
    const snoozed = active.some((goal) => isSnoozed(goal, now) && !anyMidTurn(store.state, goal));
    if (!snoozed) snoozeCheckedAt = clock.steady();
    if (clock.steady() - snoozeCheckedAt < SNOOZE_CHECK_MS) return;
    snoozeCheckedAt = clock.steady();
    runAhead.schedule({ fresh: true });
  }

  const inspect = coalesce(() => inspectOnce().catch((err) => log.error({ err }, 'the watchdog failed')));
  bus.on('tick', inspect);
  bus.on('arrival', noticeJump);
  return { inspect };
}
