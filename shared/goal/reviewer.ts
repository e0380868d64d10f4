import { shortHash } from '../text.ts';
import type { Change } from './change.ts';
import { REVIEW } from './limits.ts';
import type { Finding, Goal, Review } from './schema.ts';

// The reviewer's part of a goal. `review.ts` is the user's review, to which its concerns may lead.

/** The `reviewer` that means the worker's own host and model. */
export const OWN_HOST = 'auto';

export const hasReviewer = ({ reviewer, reviewer_command }: Goal): boolean =>
  !!reviewer_command || (!!reviewer && reviewer !== 'off');

export const isConcern = ({ kind }: Pick<Finding, 'kind'>): boolean => kind === 'concern';

/** Whether the reviewer's concerns are what awaits an answer. */
export const hasConcerns = ({ weakening }: Goal): boolean => weakening.findings.some(isConcern);

/** Names all that a review is about: the tree, what the goal asks, and who reads. */
export function subjectOfReview(goal: Goal, content: string): string {
  const { statement, brief, constraints, reviewer, reviewer_command } = goal;
  const criteria = goal.criteria.map(({ description }) => description);
  return shortHash(JSON.stringify([content, statement, brief, constraints, criteria, reviewer, reviewer_command]));
}

/** Concerns are about one tree, and are asked afresh of the next. */
export function dropConcerns({ weakening, review }: Goal): void {
  const ids = weakening.findings.filter(isConcern).map(({ id }) => id);
  if (ids.length === 0) return;
  // Otherwise a return to that tree would find it reviewed, and no concern left.
  if (review.last) review.last.subject = '';
  weakening.findings = weakening.findings.filter(({ id }) => !ids.includes(id));
  weakening.pointed_out = weakening.pointed_out.filter((id) => !ids.includes(id));
  if (weakening.pointed_out.length === 0) weakening.reason = null;
}

export function startReview(change: Change, goal: Goal, by: string): void {
  goal.review.under_way = by;
  change.log(goal, 'reviewing', `${by} is reading the change`);
}

export function countReviewCost({ review, usage }: Goal, tokens: number, costUsd: number | undefined): void {
  usage.tokens += tokens;
  review.tokens += tokens;
  if (costUsd !== undefined) review.cost_usd = (review.cost_usd ?? 0) + costUsd;
}

/** Records a reviewer's answer, or why there is none. Its concerns become findings. */
export function recordReview(change: Change, goal: Goal, last: Omit<Review, 'at'>): void {
  const { review, weakening } = goal;
  review.last = { ...last, at: change.at };
  if (last.outcome === 'skipped') {
    // The reason may quote a program's output, which a notice must not.
    change.log(goal, 'reviewed', 'No review was made. `goalctl receipt` says why');
    return;
  }
  if (last.outcome === 'ok') {
    change.log(goal, 'reviewed', `${last.by} has no objection`);
    return;
  }
  review.objections += 1;
  const findings = last.concerns.map(({ path, line, reason }, index) => ({
    id: `concern:${last.subject}:${index}`,
    path,
    kind: 'concern',
    detail: `the reviewer objects: ${reason}`,
    ...(line && { line }),
  }));
  weakening.findings.push(...findings);
  // A finding that counts as pointed out to the agent goes to the user.
  if (review.objections > REVIEW.rounds) weakening.pointed_out.push(...findings.map(({ id }) => id));
  change.log(goal, 'reviewed', `${last.by} objects`);
}
