import { badInput, refused } from '../errors.ts';
import { formatDuration } from '../text.ts';
import { addAlarm, byUrgency } from './alarms.ts';
import { actorName, type Change } from './change.ts';
import { MAX } from './limits.ts';
import { requireMove } from './moves.ts';
import { isReadyForSignOff, usageOf } from './queries.ts';
import { type Alarm, type BlockedKind, type Goal, type GoalStatus, goalSchema } from './schema.ts';

type Ending = NonNullable<Goal['ending']>;

function raiseAlarm(change: Change, goal: Goal, kind: Alarm['kind'], reason: string, session?: string): void {
  // The runner decides what the user must hear of a run.
  if (goal.run) return;
  addAlarm(change.state, {
    kind,
    reason,
    statement: goal.statement,
    goal_id: goal.id,
    at: change.at,
    ...(session && { session }),
    ...(isReadyForSignOff(goal) && { ready: true }),
  });
}

/** Calls the user to a goal that has not ended. `session`: the worker whose return to work ends the alarm. */
export function reportStall(change: Change, goal: Goal, reason: string, session?: string): void {
  raiseAlarm(change, goal, 'stalled', reason, session);
  change.log(goal, 'stalled', reason);
}

function dropAlarms({ state }: Change, isDropped: (alarm: Alarm) => boolean): void {
  if (state.alarms.some(isDropped)) state.alarms = state.alarms.filter((alarm) => !isDropped(alarm));
}

function moveTo(change: Change, goal: Goal, status: GoalStatus): void {
  goal.usage = usageOf(goal, change.now);
  goal.active_since = status === 'active' ? change.at : null;
  goal.timer = null;
  goal.status = status;
  goal.blockers = [];
  goal.blocked_kind = null;
  goal.head_away = null;
  goal.snooze = null;
  dropAlarms(change, ({ goal_id }) => goal_id === goal.id);
}

export function pause(change: Change, goal: Goal, reason = 'Paused by the user'): void {
  moveTo(change, requireMove(goal, 'pause'), 'paused');
  change.log(goal, 'paused', reason);
}

export function resume(change: Change, goal: Goal, reason = 'Resumed by the user'): void {
  moveTo(change, requireMove(goal, 'resume'), 'active');
  change.log(goal, 'resumed', reason);
}

export function block(change: Change, goal: Goal, kind: BlockedKind, ...reasons: string[]): void {
  moveTo(change, requireMove(goal, 'block'), 'blocked');
  goal.blocked_kind = kind;
  goal.blockers = reasons;
  raiseAlarm(change, goal, 'blocked', reasons.join('; '));
  change.log(goal, 'blocked', reasons.join('; '));
}

/** Budgets, strikes and snoozes all start again. */
export function unblock(change: Change, goal: Goal, note = 'Unblocked with a fresh allowance'): void {
  moveTo(change, requireMove(goal, 'unblock'), 'active');
  goal.allowance = goalSchema.shape.allowance.parse({ from: goal.usage });
  goal.retry_counts = {};
  change.log(goal, 'unblocked', note);
}

export function achieve(change: Change, goal: Goal, how: Exclude<Ending['how'], 'abandoned'>, reason: string): void {
  moveTo(change, requireMove(goal, 'achieve'), 'achieved');
  goal.achieved_at = change.at;
  goal.ending = { how, reason, by: how === 'overridden' ? actorName(change.actor) : 'goald' };
  const note = how === 'overridden' ? `Overridden, not proven: ${reason}` : reason;
  raiseAlarm(change, goal, 'achieved', note);
  change.log(goal, 'achieved', note);
}

export function abandon(change: Change, goal: Goal, reason: string): void {
  moveTo(change, requireMove(goal, 'abandon'), 'abandoned');
  goal.abandoned_at = change.at;
  goal.ending = { how: 'abandoned', reason, by: actorName(change.actor) };
  change.log(goal, 'abandoned', reason);
}

/** Takes the goal out of the state. Its last form stays in the history. */
export function archive(change: Change, goal: Goal, action: 'cleared' | 'replaced', note: string): void {
  goal.usage = usageOf(goal, change.now);
  goal.active_since = null;
  dropAlarms(change, ({ goal_id }) => goal_id === goal.id);
  change.log(goal, action, note);
  delete change.state.toolchains[goal.id];
  change.state.goals = change.state.goals.filter(({ id }) => id !== goal.id);
}

export function snooze(change: Change, goal: Goal, ms: number, reason: string): void {
  const { allowance } = requireMove(goal, 'work on');
  const instead = 'If only the user can help, run `goalctl block "why"`.';
  if (ms > MAX.snoozedMs) throw badInput(`A snooze lasts at most ${formatDuration(MAX.snoozedMs)}. ${instead}`);
  if (allowance.snoozes >= MAX.snoozes || allowance.snoozed_ms + ms > MAX.snoozedMs) {
    throw refused(
      `A goal snoozes at most ${MAX.snoozes} times and ${formatDuration(MAX.snoozedMs)} in all. ${instead}`,
    );
  }
  allowance.snoozes += 1;
  allowance.snoozed_ms += ms;
  goal.snooze = { at: change.at, until: new Date(change.now + ms).toISOString(), reason };
  change.log(goal, 'snoozed', `${formatDuration(ms)}: ${reason}`);
}

/** Ends the alarms that `isEnded` picks, or all. Returns them, so that whoever silenced them can be told why they rang. */
export function silence(change: Change, isEnded: (alarm: Alarm) => boolean = () => true, note?: string): Alarm[] {
  const ended = byUrgency(change.state.alarms.filter(isEnded)).map((alarm) => ({ ...alarm }));
  dropAlarms(change, isEnded);
  for (const { kind, reason } of ended) change.log(undefined, 'silenced', note ?? `${kind}: ${reason}`);
  return ended;
}
