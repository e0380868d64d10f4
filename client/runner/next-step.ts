import { MINUTE } from '../../shared/goal/limits.ts';
import { isReadyForSignOff, isSnoozed, spentMeter } from '../../shared/goal/queries.ts';
import { reviewResumesAt } from '../../shared/goal/run-queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import {
  dollarsLeft,
  hostOf,
  isFinished,
  isParked,
  isUnderWay,
  type ParkedState,
  type Run,
} from '../../shared/runs/run.ts';

// The runner's decisions. They are only about whether an agent should be running: the daemon judges the work.

export interface Facts {
  now: number;
  /** The run's goal, as its daemon last stored it. */
  goal: Goal | undefined;
  /** The whole queue, this run included. */
  runs: Run[];
  /** The sign-in is only ever in memory. `expected`: the runner has just started, and may yet be given it. */
  environment: 'held' | 'expected' | 'lost';
}

export interface Parking {
  kind: 'park';
  state: ParkedState;
  reason: string;
  needs: Run['needs'];
  /** The user brought it about, and need not be told. */
  isUsersDoing?: boolean;
}

export type Step =
  | { kind: 'none' | 'prepare' | 'turn' | 'verdict' | 'fresh_session' | 'reopen' }
  | { kind: 'queue'; reason: string; isStuck?: boolean }
  | { kind: 'wait'; reason: string; until: number }
  | Parking;

/** How long an agent may go on once its goal is over, to say its last words. */
const LAST_WORDS_MS = MINUTE;

export const park = (state: ParkedState, reason: string, needs: Run['needs']): Parking => ({
  kind: 'park',
  state,
  reason,
  needs,
});

const byUser = (parking: Parking): Parking => ({ ...parking, isUsersDoing: true });

/** Differs whenever the goal means something else for its run. */
export const standingOf = (goal: Goal | undefined): string =>
  goal ? [goal.status, goal.blocked_kind, isReadyForSignOff(goal), ...goal.blockers].join() : 'none';

/** Where a goal that is not active leaves its run. */
function outcomeOf(run: Run, goal: Goal): Parking {
  const { status, ending, blocked_kind: kind, head_away } = goal;
  const why = goal.blockers.join('; ');
  if (ending?.how === 'abandoned') return byUser(park('stopped', `Abandoned: ${ending.reason}`, 'nothing'));
  if (ending?.how === 'overridden')
    return byUser(park('signed_off', `Overridden, not proven: ${ending.reason}`, 'nothing'));
  if (ending) return park(run.was_signed_off ? 'signed_off' : ending.how, ending.reason, 'nothing');
  if (head_away) return park('needs_you', head_away, 'resume');
  if (status === 'paused') return byUser(park('stopped', 'Paused by the user', 'resume'));
  if (isReadyForSignOff(goal)) return park('ready', 'The checks pass, and only your sign-off is missing', 'review');
  if (kind === 'review') return park('needs_you', why.replace(/\. See `goalctl review`$/, ''), 'review');
  if (kind === 'user') return byUser(park('needs_you', why, 'resume'));
  return park('needs_you', why, kind === 'budget' || kind === 'environment' ? 'resume' : 'answer');
}

function stepWhenParked(run: Run, { goal }: Facts): Step {
  if (!goal || run.removed_at || run.parked_on === standingOf(goal)) return { kind: 'none' };
  return goal.status === 'active' ? { kind: 'reopen' } : byUser(outcomeOf(run, goal));
}

/** A reason to stop that is not in the goal. */
function stopping(run: Run, { now, runs }: Facts): Parking | undefined {
  if (run.stop_reason) return park('stopped', run.stop_reason, 'resume');
  if (run.deadline !== null && now >= run.deadline)
    return park('stopped', 'The time that --until gave is up', 'resume');
  // A verdict costs little, and the work for it is paid for.
  const isSpent = run.next === 'turn' && (dollarsLeft(run, runs) ?? 1) <= 0;
  return isSpent ? park('stopped', `The --max-cost of $${run.budget?.max_usd} is spent`, 'resume') : undefined;
}

/** A run that will not finish until the user acts. */
function isStuck(run: Run | undefined, runs: Run[]): boolean {
  if (!run || isParked(run)) return !run || !isFinished(run);
  return (
    !run.goal_id &&
    run.after.some((id) =>
      isStuck(
        runs.find((each) => each.id === id),
        runs,
      ),
    )
  );
}

function awaitingPredecessor(run: Run, { runs }: Facts): Step | undefined {
  const id = run.goal_id
    ? undefined
    : run.after.find((each) => !runs.some((other) => other.id === each && isFinished(other)));
  return id ? { kind: 'queue', reason: `Waiting for ${id}`, isStuck: isStuck(run, runs) } : undefined;
}

/** The wait that ends last. */
function waiting(run: Run, { now, goal, runs }: Facts): Step | undefined {
  const shared = runs.filter((other) => other.wait?.is_shared && run.next === 'turn' && hostOf(other) === hostOf(run));
  const waits = [
    ...[run, ...shared].flatMap(({ wait }) => wait ?? []),
    ...(goal?.snooze && isSnoozed(goal, now)
      ? [{ until: Date.parse(goal.snooze.until), reason: goal.snooze.reason }]
      : []),
    { until: (goal && reviewResumesAt(goal)) ?? 0, reason: 'The reviewer met a usage limit' },
  ];
  const { until, reason } = waits.reduce((last, wait) => (wait.until > last.until ? wait : last));
  return until > now ? { kind: 'wait', until, reason } : undefined;
}

function hasPlace(run: Run, runs: Run[]): boolean {
  const live = runs.filter((other) => !isParked(other));
  return isUnderWay(run) || live.filter(isUnderWay).length < Math.max(...live.map(({ jobs }) => jobs));
}

/** What to do with a run for which nothing is under way. */
export function nextStep(run: Run, facts: Facts): Step {
  const { goal, runs, now, environment } = facts;
  if (isParked(run)) return stepWhenParked(run, facts);
  if (run.goal_id && !goal && !run.send_back)
    return byUser(park('stopped', 'Its goal was cleared or replaced', 'nothing'));
  if (goal && goal.status !== 'active' && !run.send_back) {
    const isStalemate = goal.blocked_kind === 'no_progress' || goal.blocked_kind === 'strikes';
    return isStalemate && !run.last_session ? { kind: 'fresh_session' } : outcomeOf(run, goal);
  }
  const obstacle = stopping(run, facts) ?? awaitingPredecessor(run, facts);
  if (obstacle) return obstacle;
  if (environment === 'expected') return { kind: 'none' };
  if (environment === 'lost')
    return park('stopped', 'The runner was restarted, and keeps no sign-in on disk', 'resume');
  const refusal = runs.find((other) => other.batch === run.batch && other.refusal)?.refusal;
  if (refusal && !isUnderWay(run)) return park('stopped', refusal, 'resume');
  const wait = waiting(run, facts);
  if (wait) return wait;
  if (!hasPlace(run, runs)) return { kind: 'queue', reason: 'Waiting for its turn' };
  if (!goal || run.send_back) return { kind: 'prepare' };
  // The verdict blocks a goal whose budget is spent, unless the work is done.
  return { kind: spentMeter(goal, now) ? 'verdict' : run.next };
}

function mustEndTurn(run: Run, goal: Goal | undefined, now: number): boolean {
  if (!goal) return true;
  // A host's agent is asked to wrap up first. goald cannot speak to any other.
  if (goal.status === 'active') return !!spentMeter(goal, now) && (!hostOf(run) || goal.allowance.overrun_reported);
  const ended = goal.progress.findLast(({ action }) => action === 'blocked' || action === 'achieved');
  const isUsersDoing = goal.status === 'paused' || outcomeOf(run, goal).isUsersDoing;
  return isUsersDoing || now - Date.parse(ended?.at ?? '') > LAST_WORDS_MS;
}

/** Whether the step under way must be cut short. `nextStep` then says what follows. */
export function mustInterrupt(run: Run, step: Step, facts: Facts): boolean {
  if (step.kind === 'turn') return !!stopping(run, facts) || mustEndTurn(run, facts.goal, facts.now);
  return (step.kind === 'prepare' || step.kind === 'verdict') && !!stopping(run, facts);
}
