import { shortHash } from '../text.ts';
import type { Goal, Progress } from './schema.ts';

/** The entries after which an earlier message about the goal no longer says what it asks of the user. */
const MILESTONE = /^(set|edited|paused|resumed|blocked|unblocked|answered|accepted|rejected|achieved|abandoned)$/;

export const lastMilestone = ({ progress }: Goal): Progress | undefined =>
  progress.findLast(({ action }) => MILESTONE.test(action));

/** Names how a goal stands towards the user. A call that gives it as `seen` is refused once that has changed. */
export function seenMark(goal: Goal): string {
  const { id, status, blocked_kind, criteria, weakening } = goal;
  const review = blocked_kind === 'review' && [
    criteria.map(({ claim }) => claim),
    weakening.findings.map(({ id }) => id),
  ];
  return shortHash(JSON.stringify([id, status, lastMilestone(goal), review]));
}
