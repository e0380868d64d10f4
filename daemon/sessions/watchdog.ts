import { execFile } from 'node:child_process';
import { uptime } from 'node:os';
import type { Change } from '../../shared/goal/change.ts';
import { codeOf } from '../../shared/goal/errors.ts';
import { block, raiseAlarm } from '../../shared/goal/lifecycle.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import {
  anyMidTurn,
  goalFor,
  isSnoozed,
  isWorker,
  liveWorkers,
  sessionById,
  spentMeter,
} from '../../shared/goal/queries.ts';
import type { Goal, Session } from '../../shared/goal/schema.ts';
import { clip, formatDuration, oneLine, shortId } from '../../shared/goal/text.ts';
import { endSession } from '../../shared/goal/workers.ts';
import type { Daemon } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { noticeBranchSwitch } from './branch.ts';
import { askToWrapUp } from './metering.ts';
import { callAfterLoneSnooze, isOverdue, notResumed } from './snooze.ts';
import { interrupt } from './stop.ts';
import type { Visit } from './visit.ts';
import { hasWithdrawnPrompt } from './withdrawn-prompt.ts';

const LAPSE_WITHOUT_PID_MS = 30 * MINUTE;
/** A running command is not silence, until it has run this many times as long. */
const COMMAND_PATIENCE = 6;
const SNOOZE_CHECK_MS = MINUTE;

/** Calls the user about a worker, once for each cause. The goal stays active. */
export function callUser(
  { activities }: Daemon,
  change: Change,
  session: Session,
  cause: string,
  reason: string,
): void {
  const goal = goalFor(change.state, session.id);
  const { called } = activities.of(session.id);
  if (goal?.status !== 'active' || !isWorker(goal, session.id) || called.has(cause)) return;
  called.add(cause);
  const note = `${clip(oneLine(reason), 400)} (${[session.host, shortId(session.id)].filter(Boolean).join(' ')})`;
  raiseAlarm(change, goal, 'stalled', note);
  change.log(goal, 'stalled', note);
}

/** The session works again, so the user need not come after all. */
export function signOfLife({ store }: Daemon, { id, activity, actor }: Visit): void {
  Object.assign(activity, { interrupted: false, escaped: false, permission: undefined, quietUntil: 0, excused: false });
  // A retry after an API error may only fail again. Any other stall is over, and the next one is news.
  for (const cause of activity.called) if (cause !== 'api_error') activity.called.delete(cause);
  const isAboutIt = ({ alarm }: Change['state']) =>
    alarm?.kind === 'stalled' && alarm.reason.endsWith(`${shortId(id)})`);
  if (!isAboutIt(store.state) || activity.called.has('api_error')) return;
  const standDown = (change: Change) => {
    if (!isAboutIt(change.state)) return;
    change.state.alarm = null;
    change.log(undefined, 'silenced', 'The session works again');
  };
  void store.updateQuietly(standDown, actor);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function howLost({ pid, seen_at, ended }: Session, now: number): 'died' | 'silent' | undefined {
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

/** Why the user should be called about this worker now, if at all. */
function concernAbout({ activities, clock }: Daemon, goal: Goal, { id }: Session): [string, string] | undefined {
  const { lastEventAt, permission, tools, stopsWaiting, interrupted, quietUntil, called } = activities.of(id);
  if (stopsWaiting > 0 || interrupted || called.size > 0) return undefined;
  const { stall_ms, permission_wait_ms } = goal.limits;
  if (permission && clock.steady() - permission.since >= permission_wait_ms) {
    return ['permission', `A permission prompt waits for your answer. ${permission.detail}`];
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
    if (silentMs > overdueMs && tools.size === 0) return ['silence', notResumed(goal.snooze)];
  }
  const inCommand = [...tools.values()].some(({ isShell }) => isShell);
  if (silentMs < stall_ms * (inCommand ? COMMAND_PATIENCE : 1)) return undefined;
  return [
    'silence',
    `${inCommand ? 'A command has been running' : 'The agent has been silent'} for ${formatDuration(silentMs)}`,
  ];
}

async function watchWorker(daemon: Daemon, goal: Goal, session: Session): Promise<void> {
  const { store, activities, meter, clock } = daemon;
  const activity = activities.of(session.id);
  if (session.mid_turn && activity.stopsWaiting === 0) await meter.read(session.id);
  activity.escaped ||= hasWithdrawnPrompt(session, activity);
  if (activity.escaped && !activity.interrupted) await interrupt(daemon, { id: session.id, activity });
  const { permission } = activity;
  if (permission && session.pid && concernAbout(daemon, goal, session)?.[0] === 'permission') {
    if (await hasChildYoungerThan(session.pid, clock.steady() - permission.since)) activity.permission = undefined;
  }
  const concern = concernAbout(daemon, goal, session);
  if (!concern) return;
  const [cause, reason] = concern;
  // A permission prompt may quote a command.
  const said = await redact(reason, daemon.checker.environments.of(goal));
  await store.updateQuietly((change) => {
    const current = sessionById(change.state, session.id);
    if (current) callUser(daemon, change, current, cause, said);
  });
}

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

const JUMP_MS = 5_000;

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
