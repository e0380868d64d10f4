import { type GoalError, refused, refusedFor } from '../errors.ts';
import { statusName } from './queries.ts';
import type { Goal, GoalStatus } from './schema.ts';

/*
 *   paused ⇄ active ⇄ blocked
 *      └───────┼────────┘
 *              ▼
 *     achieved or abandoned (final)
 */
const LIVE: GoalStatus[] = ['active', 'paused', 'blocked'];
const ANY: GoalStatus[] = [...LIVE, 'achieved', 'abandoned'];

const ALLOWED_FROM = {
  pause: ['active'],
  resume: ['paused'],
  block: ['active'],
  unblock: ['blocked'],
  achieve: LIVE,
  abandon: LIVE,
  answer: LIVE,
  change: LIVE,
  'sign off': LIVE,
  'send back': LIVE,
  leave: LIVE,
  'work on': ['active'],
  'record progress on': ['active', 'blocked'],
  check: ANY,
  verify: ANY,
  review: ANY,
  'print a receipt for': ANY,
  clear: ANY,
} satisfies Record<string, GoalStatus[]>;

export type Move = keyof typeof ALLOWED_FROM;

const SET_ONE = 'goalctl set "STATEMENT" --check "COMMAND"';

const NEXT_STEP: Partial<Record<GoalStatus, string>> = {
  active: 'See it with `goalctl status`.',
  paused: 'The user can continue it with `goalctl resume` or `/goal resume`.',
  blocked: 'The user can continue it with `goalctl unblock` or `/goal unblock`.',
};

export const canMove = (goal: Goal | null | undefined, move: Move): boolean =>
  !!goal &&
  // The user can make goald's own pause theirs, so that it does not end by itself.
  ((move === 'pause' && !!goal.head_away) || (ALLOWED_FROM[move] as GoalStatus[]).includes(goal.status));

function refusal(goal: Goal | null | undefined, move: Move): GoalError {
  if (!goal) return refusedFor('new_goal', `There is no goal to ${move}.`, `Set one with \`${SET_ONE}\`.`);
  const { status } = goal;
  const cause = `Cannot ${move} a goal that is ${statusName(goal)}.`;
  if (goal.blocked_kind === 'review') return refused(`${cause} The user can see it with \`goalctl review\`.`);
  return NEXT_STEP[status]
    ? refused(`${cause} ${NEXT_STEP[status]}`)
    : refusedFor('new_goal', `${cause} That is final.`, `Set a new one with \`${SET_ONE}\`.`);
}

export const cannotMove = (goal: Goal | null | undefined, move: Move): GoalError =>
  Object.assign(refusal(goal, move), { transition: { move, status: goal?.status ?? 'none' } });

export function requireMove(goal: Goal | null | undefined, move: Move): Goal {
  if (!goal || !canMove(goal, move)) throw cannotMove(goal, move);
  return goal;
}
