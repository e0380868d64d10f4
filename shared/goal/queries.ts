import { clip, formatDuration, oneLine } from '../text.ts';
import type { CheckResult, Criterion, Goal, Session, State, Task, Usage } from './schema.ts';

export const READY_FOR_SIGN_OFF = 'ready for sign-off';

export const isLive = (goal: Goal | null | undefined): boolean =>
  goal?.status === 'active' || goal?.status === 'paused' || goal?.status === 'blocked';

const isCheck = ({ verify_command, verify_report }: Criterion): boolean => !!verify_command || !!verify_report;

/** The criterion of `--new-tests` falls back to a sign-off while goald cannot examine the tests. */
export const isManual = (criterion: Criterion): boolean =>
  !isCheck(criterion) && (!criterion.new_test || criterion.result?.kind === 'unknown');

/** Whether the criterion is the statement itself, which the user must sign off since no check can show the work. */
export const isStatement = ({ implicit, new_test }: Criterion): boolean => implicit && !new_test;

export const checksOf = (goal: Goal): Criterion[] => goal.criteria.filter(isCheck);

export const isStartOpen = ({ start }: Criterion): boolean => start.state === 'pending' || start.state === 'unknown';

/** Manual criteria that the user has not signed off. */
export const openManual = (goal: Goal): Criterion[] =>
  goal.criteria.filter((criterion) => isManual(criterion) && !criterion.sign_off);

export const unclaimed = (goal: Goal): Criterion[] => openManual(goal).filter((criterion) => !criterion.claim);

/** The work is finished, and only the user's word on its claims is missing. The stored status is `blocked`. */
export const isReadyForSignOff = (goal: Goal): boolean =>
  goal.blocked_kind === 'review' &&
  goal.weakening.findings.length === 0 &&
  goal.criteria.every((each) => each.status === 'met' || (isManual(each) && !!each.claim));

/** Something awaits the user's verdict, and the agent has nothing to mend. */
export const onlyReviewIsLeft = (goal: Goal): boolean =>
  goal.blocked_kind === 'review' &&
  checksOf(goal).every(({ result, final }) => (result ? result.kind === 'met' : final)) &&
  unclaimed(goal).length === 0 &&
  openManual(goal).length + goal.weakening.findings.length > 0;

/** The goal's status, as people are told it. */
export const statusName = (goal: Goal): string => (isReadyForSignOff(goal) ? READY_FOR_SIGN_OFF : goal.status);

/** An id means nothing to its reader without the criterion's text. */
export const nameOf = ({ id, description }: Pick<Criterion, 'id' | 'description'>): string =>
  `${id} (${clip(oneLine(description), 80)})`;

/** Everything that decides a criterion's result. When this changes, the result no longer applies. */
export const definitionOf = (criterion: Criterion): string =>
  JSON.stringify([
    criterion.verify_command,
    criterion.verify_pattern,
    criterion.verify_report,
    criterion.verify_expect,
    criterion.cwd,
    criterion.inputs,
    criterion.timeout_ms,
    isManual(criterion) ? criterion.description : null,
    // Only when they are set, so that the definitions of stored goals stay as they were.
    ...(criterion.final || criterion.serve ? [criterion.final, criterion.serve, criterion.ready] : []),
  ]);

/** Criteria with the same key share one run of their command. */
export const commandKey = ({ cwd, verify_command }: Criterion): string => `${cwd}\0${verify_command}`;

export const testsRun = ({ figures }: Pick<CheckResult, 'figures'>): number | null =>
  figures.tests === undefined ? null : figures.tests - (figures.skipped ?? 0);

export const goalById = (state: State, id: string): Goal | undefined => state.goals.find((goal) => goal.id === id);

/** The goal of exactly this scope: a session's own, or with null the project's. */
export const goalOfScope = (state: State, session: string | null): Goal | undefined =>
  state.goals.find((goal) => goal.session === session);

/** The goal that a session sees. Its own comes first, unless that has ended and the project's has not. */
export function goalFor(state: State, session: string | null | undefined): Goal | undefined {
  const project = goalOfScope(state, null);
  const own = session ? goalOfScope(state, session) : undefined;
  return own && (isLive(own) || !isLive(project)) ? own : project;
}

export const sessionById = (state: State, id: string | null | undefined): Session | undefined =>
  state.sessions.find((session) => session.id === id);

export const roleOf = (goal: Goal, session: string) => goal.roles.find((entry) => entry.session === session)?.role;

export function isWorker(goal: Goal, session: string): boolean {
  if (goal.session) return goal.session === session;
  const role = roleOf(goal, session);
  return role === 'worker' || (goal.guard === 'all' && !goal.run && role !== 'left');
}

export const liveWorkers = (state: State, goal: Goal): Session[] =>
  state.sessions.filter(
    ({ id, heard, ended }) => heard && !ended && isWorker(goal, id) && goalFor(state, id)?.id === goal.id,
  );

export const anyMidTurn = (state: State, goal: Goal): boolean =>
  liveWorkers(state, goal).some((session) => session.mid_turn);

/** Whether hooks have anything to tell the daemon. */
export const needsDaemon = ({ goals, alarms, draft }: State): boolean =>
  goals.some(isLive) || alarms.length > 0 || draft?.source === 'agent';

export const isSnoozed = (goal: Goal, now: number): boolean => !!goal.snooze && Date.parse(goal.snooze.until) > now;

export function usageOf({ usage, active_since, timer }: Goal, now: number): Usage {
  const until = timer?.stopped_at ? Date.parse(timer.stopped_at) : now;
  const timedMs = active_since ? until - Date.parse(active_since) - (timer?.skipped_ms ?? 0) : 0;
  return { ...usage, time_ms: usage.time_ms + Math.max(0, timedMs) };
}

/** Usage since the goal was set or last unblocked, which is what its budgets limit. */
export function spentOf(goal: Goal, now: number): Usage {
  const { stops, time_ms, tokens } = usageOf(goal, now);
  const { from } = goal.allowance;
  return { stops: stops - from.stops, time_ms: time_ms - from.time_ms, tokens: tokens - from.tokens };
}

/** Names the time or token budget that is spent. These two can run out between Stops. */
export function spentMeter(goal: Goal, now: number): string | undefined {
  const spent = spentOf(goal, now);
  const { time_ms, tokens } = goal.limits;
  if (time_ms !== null && spent.time_ms >= time_ms) return `The time budget of ${formatDuration(time_ms)} is spent`;
  if (tokens !== null && spent.tokens >= tokens) return `The budget of ${tokens} tokens is spent`;
  return undefined;
}

export function spentBudget(goal: Goal, now: number): string | undefined {
  const { stops } = goal.limits;
  return spentOf(goal, now).stops >= stops ? `The budget of ${stops} stops is spent` : spentMeter(goal, now);
}

/** The session's task in hand, or else the first that no other session has. */
export function nextTask(goal: Goal, session: string | null): Task | undefined {
  const mine = goal.tasks.find((task) => task.status === 'in_progress' && (!task.owner || task.owner === session));
  return mine ?? goal.tasks.find((task) => task.status === 'pending' || task.status === 'failed');
}
