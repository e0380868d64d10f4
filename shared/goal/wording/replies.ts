import { formatDuration, oneLine } from '../../text.ts';
import { data } from '../data-marks.ts';
import { MAX } from '../limits.ts';
import { isReadyForSignOff, unclaimed } from '../queries.ts';
import type { Goal, Task } from '../schema.ts';
import type { StopDecision } from '../stop-decision.ts';
import { failureReport } from './failures.ts';
import { type Hold, holdDetail } from './hold.ts';
import { bullets, lines } from './layout.ts';
import { askForClaims, checkbox, tried } from './parts.ts';

export function afterFailure(goal: Goal, task: Task): string {
  if (goal.status === 'blocked') return afterBlock;
  return lines(
    `${task.id} failed (${goal.retry_counts[task.id]} of ${MAX.taskFailures} in a row): ${data(oneLine(task.description), 200)}`,
    tried(goal, 1_500),
    'Plan the new approach with: goalctl task add "what"',
  );
}

/** What a Stop would bring, now that the agent has run the checks itself. */
function outlook(goal: Goal, decision: StopDecision, hold: Omit<Hold, 'reason'>): string {
  if (decision.kind === 'achieve') return 'Every check passes. Stop now, and goald gives its verdict.';
  if (decision.kind === 'block' && decision.blockedKind === 'review') {
    return 'The rest is for the user to review. Stop now, and goald calls them.';
  }
  if (decision.kind === 'wait' && hold.pendingStage && unclaimed(goal).length === 0) {
    return `The goal is not achieved yet. goald verifies the rest when you stop: ${hold.pendingStage}.`;
  }
  const reason = decision.kind === 'hold' && decision.reason;
  const detail = reason === 'weakened' || reason === 'new_test' ? holdDetail(goal, { ...hold, reason }) : undefined;
  return lines('The goal is not achieved yet.', detail);
}

/** After the agent's own run of the checks. `decision` is undefined while they run. */
export function afterChecks(goal: Goal, decision: StopDecision | undefined, facts: Omit<Hold, 'reason'>): string {
  if (isReadyForSignOff(goal)) return "The goal is ready for the user's sign-off. Stop now.";
  if (goal.status !== 'active') {
    return lines(`The goal is ${goal.status}.`, data(goal.blockers.join('; ') || goal.statement, 1_500));
  }
  const boxes = bullets(goal.criteria.map(checkbox), 3_000);
  if (!decision) {
    const activity = facts.pendingStage ?? 'the checks are still running';
    return lines(`goald is still verifying: ${activity}. Call this again to wait.`, boxes);
  }
  return lines(outlook(goal, decision, facts), boxes, failureReport(goal), askForClaims(goal));
}

export const afterSnooze = (ms: number) =>
  `Snoozed for ${formatDuration(ms)}. You may stop. ` +
  'goald keeps running the checks, and calls the user if nothing resumes.';

export const afterBlock = 'The goal is blocked, and the user has been called. Stop now and say what you need.';
