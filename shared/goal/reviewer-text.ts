import { formatDuration, oneLine, plural, showCommand } from '../text.ts';
import { REVIEW } from './limits.ts';
import { hasReviewer, OWN_HOST } from './reviewer.ts';
import type { Goal } from './schema.ts';

/** For an approval: who reviews, and who pays. A draft that names no reviewer is described by the default. */
export function describeReviewer({ reviewer, reviewer_command }: Goal): string {
  const time = formatDuration(REVIEW.ms);
  if (reviewer_command) {
    return `Reviewer: ${showCommand(reviewer_command)}, run with the session's variables, API keys included, for at most ${time}.`;
  }
  if (reviewer === 'off') return 'Reviewer: off';
  const isOwn = !reviewer || reviewer === OWN_HOST;
  const who = isOwn ? "the agent's own host and model" : `a fresh session of ${oneLine(reviewer)}`;
  const payer = isOwn ? "The agent's sign-in pays" : 'Your sign-in for that host pays';
  return `Reviewer: ${who}. ${payer}, for at most ${time} a review. --reviewer off leaves it out.`;
}

/** One sentence on what the reviewer said, or why there was none. */
export function reviewSummary(goal: Goal): string {
  const { under_way, last, objections } = goal.review;
  if (under_way) return `A review is under way: ${under_way} is reading the change.`;
  if (!last)
    return hasReviewer(goal) ? 'The reviewer has not read the change.' : 'No review: the goal has no reviewer.';
  const earlier = objections - (last.outcome === 'concerns' ? 1 : 0);
  const before = earlier > 0 ? ` It had objected to ${plural(earlier, 'earlier version')}.` : '';
  if (last.outcome === 'skipped') return `No review: ${oneLine(last.reason ?? '').replace(/\.$/, '')}.${before}`;
  const said = last.outcome === 'ok' ? 'had no objection' : `raised ${plural(last.concerns.length, 'concern')}`;
  const cut = last.was_cut ? ' The diff was too large, and it was given only the first part.' : '';
  return `The reviewer (${last.by}) ${said}.${cut}${before}`;
}
