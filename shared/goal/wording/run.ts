import { clip } from '../../text.ts';
import { data } from '../data-marks.ts';
import { MAX } from '../limits.ts';
import type { Goal } from '../schema.ts';
import { progressText, termsText } from './briefing.ts';
import { failureReport } from './failures.ts';
import { feedbackText } from './feedback.ts';
import { lines } from './layout.ts';

export interface Turn {
  /** The session knows the goal from its earlier turns. */
  isResumed: boolean;
  /** The agent has goald's tools, and may be in a sandbox. */
  isOnHost: boolean;
  hold?: string;
  /** Why the last session was given up. */
  lastSession?: string;
}

const UNATTENDED = 'Nobody is watching this session, so do not wait for a reply.';

const TEST_THROUGH_GOALD =
  "Run the checks with goald's check_goal tool: it works outside your sandbox, and can reach local services. " +
  'To ask the user, call block_goal and stop.';

const commitRule = ({ run }: Goal) =>
  `Do not commit${run?.branch ? ' or switch branches' : ''}. goald commits your work and checks it in a clean checkout, where ignored files are missing.`;

/** What the runner gives an agent at the start of a turn. */
export function turnPrompt(goal: Goal, { isResumed, isOnHost, hold, lastSession }: Turn): string {
  if (isResumed) return hold ?? lines(feedbackText(goal, 20_000), 'Continue working on the goal from where you were.');
  return lines(
    termsText(goal, true),
    UNATTENDED,
    isOnHost && TEST_THROUGH_GOALD,
    commitRule(goal),
    goal.sources.length > 0 &&
      `A source that is not here was not committed. Read it, and change nothing, in ${data(goal.run?.checkout ?? '', 500)}`,
    progressText(goal, null),
    lastSession &&
      `An earlier session got no further, and its edits are still here. Take another approach. ${data(lastSession, 1_500)}`,
    hold ?? lines(failureReport(goal), 'Start on the goal now.'),
  );
}

/** The brief of a finished run that could not be merged with the user's branch. */
export const mergeBrief = ({ brief }: Goal, branch: string, conflicts: string[]): string =>
  clip(
    lines(
      `The work for this goal is done, but it could not be merged with ${branch}. goald has begun that merge here.`,
      conflicts.length > 0 && `Resolve the conflicts in ${clip(conflicts.join(', '), 1_000)}.`,
      'Keep what both sides meant, and make the checks pass. Do not abort the merge.',
      brief && `The work was for this:\n${brief}`,
    ),
    MAX.brief,
  );
