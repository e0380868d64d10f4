import { refused } from '../errors.ts';
import { clip } from '../text.ts';
import { actorName, type Change } from './change.ts';
import { unblock } from './lifecycle.ts';
import { MAX } from './limits.ts';
import { requireMove } from './moves.ts';
import { liveWorkers } from './queries.ts';
import type { Feedback, Goal } from './schema.ts';

export function recordFeedback(change: Change, goal: Goal, entry: Pick<Feedback, 'kind' | 'about' | 'text'>): void {
  goal.feedback.push({ ...entry, at: change.at, by: actorName(change.actor) });
}

/** Keeps the user's words with what the goal was blocked on, and continues it. A paused goal stays paused. */
export function answer(change: Change, goal: Goal, text: string): void {
  // "Fine" and "Not like that" cannot be told apart, and the goal would only come back for review.
  if (requireMove(goal, 'answer').blocked_kind === 'review') {
    throw refused('The goal awaits your review, not an answer. Use `goalctl accept` or `goalctl reject ID REASON`.');
  }
  const dialog = liveWorkers(change.state, goal).find(({ stall }) => stall?.cause === 'permission')?.stall?.reason;
  const question = goal.blockers.join('; ') || dialog;
  recordFeedback(change, goal, { kind: 'answer', about: question ? clip(question, MAX.note) : null, text });
  change.log(goal, 'answered', text);
  if (goal.status === 'blocked') unblock(change, goal);
}
