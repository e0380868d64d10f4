import { refused } from '../errors.ts';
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
  change: LIVE,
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

const NEXT_STEP: Record<GoalStatus, string> = {
  active: 'See it with `goalctl status`.',
  paused: 'The user can continue it with `goalctl resume` or `/goal resume`.',
  blocked: 'The user can continue it with `goalctl unblock` or `/goal unblock`.',
  achieved: `That is final. Set a new one with \`${SET_ONE}\`.`,
  abandoned: `That is final. Set a new one with \`${SET_ONE}\`.`,
};

export const canMove = (goal: Goal | null | undefined, move: Move): boolean =>
  !!goal &&
  // The user can make goald's own pause theirs, so that it does not end by itself.
  ((move === 'pause' && !!goal.head_away) || (ALLOWED_FROM[move] as GoalStatus[]).includes(goal.status));

export const cannotMove = (goal: Goal | null | undefined, move: Move) =>
  refused(
    goal
      ? `Cannot ${move} a goal that is ${goal.status}. ${NEXT_STEP[goal.status]}`
      : `There is no goal to ${move}. Set one with \`${SET_ONE}\`.`,
  );

export function requireMove(goal: Goal | null | undefined, move: Move): Goal {
  if (!goal || !canMove(goal, move)) throw cannotMove(goal, move);
  return goal;
}
