import type { Change } from '../../shared/goal/change.ts';
import { block } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { anyMidTurn, isSnoozed, liveWorkers, spentMeter } from '../../shared/goal/queries.ts';
import type { Daemon } from '../daemon.ts';
import { noticeBranchSwitch } from './branch.ts';
import { endLostSessions, howLost } from './lost-sessions.ts';
import { askToWrapUp } from './metering.ts';
import { callAfterLoneSnooze } from './snooze.ts';
import { watchWorker } from './stalls.ts';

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
export function startWatchdog(daemon: Daemon): { patrol(): Promise<void> } {
  const { store, clock, ahead, bus, log } = daemon;
  let offset = clock.now() - clock.steady();
  let snoozeCheckedAt = clock.steady();
  let running = Promise.resolve();
  let next: Promise<void> | undefined;

  /** Queues the correction, which so comes before whatever the caller then asks of the store. */
  function noticeJump(): Promise<unknown> | undefined {
    const jumpMs = clock.now() - clock.steady() - offset;
    offset += jumpMs;
    return Math.abs(jumpMs) > JUMP_MS ? store.updateQuietly((change) => discountJump(change, jumpMs)) : undefined;
  }

  async function lookAround(): Promise<void> {
    await noticeJump();
    await noticeBranchSwitch(daemon);
    const now = clock.now();
    const active = store.state.goals.filter(({ status }) => status === 'active');
    if (store.state.sessions.some((session) => howLost(session, now)) || active.some((goal) => spentMeter(goal, now))) {
      await store.updateQuietly((change) => {
        endLostSessions(daemon, change, { call: true });
        enforceBudgets(change);
      });
    }
    for (const goal of active) {
      for (const session of liveWorkers(store.state, goal)) await watchWorker(daemon, goal, session);
    }
    for (const goal of active) await callAfterLoneSnooze(daemon, goal);
    const snoozed = active.some((goal) => isSnoozed(goal, now) && !anyMidTurn(store.state, goal));
    if (!snoozed) snoozeCheckedAt = clock.steady();
    if (clock.steady() - snoozeCheckedAt < SNOOZE_CHECK_MS) return;
    snoozeCheckedAt = clock.steady();
    ahead.poke({ force: true });
  }

  /** One at a time. Ticks that come meanwhile share the next. */
  function patrol(): Promise<void> {
    next ??= running.then(() => {
      next = undefined;
      running = lookAround().catch((err) => log.error({ err }, 'the watchdog failed'));
      return running;
    });
    return next;
  }
  bus.on('tick', patrol);
  bus.on('arrival', noticeJump);
  return { patrol };
}
