import { clip, oneLine } from '../../text.ts';
import { data, escapeMarks } from '../data-marks.ts';
import { MAX } from '../limits.ts';
import { spentOf } from '../queries.ts';
import { hasConcerns, isConcern } from '../reviewer.ts';
import type { Criterion, Goal } from '../schema.ts';
import { isShortcut, subjectOfFindings } from '../shortcuts.ts';
import type { HoldReason } from '../stop-decision.ts';
import { DETAIL_BYTES, failureReport } from './failures.ts';
import { feedbackText } from './feedback.ts';
import { bullets, lines, phrase, shareOut } from './layout.ts';
import { AUTOMATIC, askForClaims, askToBuild, CALL_A_HUMAN, next, tried, usageLine } from './parts.ts';

function askForNewTest(goal: Goal): string {
  const reason = goal.new_tests_answer?.reason;
  return lines(reason && `Nothing shows the work yet: ${phrase(reason, 300)}.`, askToBuild(goal));
}

function commitReport({ run }: Goal): string {
  const { reason = '', excerpt, log } = run?.commit?.failure ?? {};
  return lines(
    `The checks pass here, but that is not enough. ${phrase(reason, 600)}.`,
    excerpt && data(`\n${excerpt}\n`, 1_600),
    log && `Log: ${clip(log, 200)}`,
  );
}

const askAboutConcerns = (concerns: string[]) =>
  lines(
    `The checks pass, but a reviewer has concerns: ${bullets(concerns, DETAIL_BYTES - 200)}`,
    'Mend what is right in them. If they are mistaken, change nothing and say why (goalctl note "why"): the user then decides.',
  );

export function holdDetail(goal: Goal, { reason, current, editedByOthers, pendingStage }: Hold) {
  switch (reason) {
    case 'unmet':
      return failureReport(goal, current);
    case 'new_test':
      return askForNewTest(goal);
    case 'commit':
      return commitReport(goal);
    case 'claim':
      return lines(askToBuild(goal), askForClaims(goal));
    case 'offline':
      return 'goald cannot run the checks now, so it asks this once: run them yourself, and fix what fails.';
    case 'running':
      return pendingStage
        ? `goald is still verifying: ${pendingStage}. Change no file, and stop again to wait for the answer.`
        : 'goald is still verifying: the checks are still running. Wait for them with `goalctl check`, and change no file meanwhile.';
    case 'weakened': {
      const own = goal.weakening.findings.filter(({ path }) => !editedByOthers?.has(path));
      const changes = own
        .slice(0, 20)
        .map(({ path, detail, line }) => oneLine(`${path}: ${detail}${line ? ` (line ${line})` : ''}`));
      if (own.every(isConcern)) return askAboutConcerns(changes);
      const what = own.some(({ kind }) => kind === 'work_discarded')
        ? "tests, checks or the user's own work"
        : 'tests or checks';
      if (own.some(isShortcut)) {
        return lines(
          `The checks pass, but goald found ${subjectOfFindings(own)}: ${bullets(changes, 2_000)}`,
          'Undo them and solve the problem itself, or keep them and say why (goalctl note "why"). The user then reviews them.',
        );
      }
      return lines(
        `The checks pass, but ${what} changed since the goal was set: ${bullets(changes, 2_000)}`,
        'Restore them, or keep them and say why (goalctl note "why"). The user then reviews the change.',
      );
    }
  }
}

export interface Hold {
  reason: HoldReason | 'offline';
  session: string;
  now: number;
  current: ReadonlySet<string>;
  editedByOthers?: ReadonlySet<string>;
  pendingStage?: string;
  hasBackgroundCommand?: boolean;
}

const SNOOZE_TO_WAIT =
  'A background command is no reason to stop. If you are waiting for it, run: goalctl snooze 10m "why", and then stop.';

function remaining(goal: Goal, { reason, current, pendingStage }: Hold): string[] {
  const isUnchecked = (reason === 'running' && !pendingStage) || reason === 'offline';
  const isOpen = ({ status, result, sign_off }: Criterion) =>
    isUnchecked ? !sign_off && (result?.kind !== 'met' || !current.has(result.run)) : status !== 'met';
  const names = goal.criteria.filter(isOpen).map(({ description }) => escapeMarks(oneLine(description)));
  const open =
    reason === 'weakened'
      ? [hasConcerns(goal) ? "the reviewer's concerns" : subjectOfFindings(goal.weakening.findings), ...names]
      : names;
  return open.length > 0 ? open : [reason === 'commit' ? 'a commit that passes' : "goald's verification"];
}

/** Says so when this hold is the last of its kind. The agent can then still block the goal, and give its reason. */
function lastHoldWarning(goal: Goal, { reason, now }: Hold): string | undefined {
  const { allowance, limits } = goal;
  if (reason === 'offline') return undefined;
  if (spentOf(goal, now).stops >= limits.stops)
    return `All ${limits.stops} stops are used: the next stop blocks the goal.`;
  if (reason === 'running' || reason === 'weakened') return undefined;
  if (allowance.unknown + 1 >= MAX.couldNotCheck) return 'Another stop that cannot be checked blocks the goal.';
  if (allowance.idle >= limits.idle_stops) return 'A stop with no edit now blocks the goal.';
  const isStuck = reason === 'unmet' && allowance.same_failure >= limits.same_failure_stops;
  return isStuck ? 'Another stop with the same failures blocks the goal.' : undefined;
}

/** It is sent again and again, so it holds no general advice. That comes once, with the goal. */
export function holdText(goal: Goal, hold: Hold): string {
  return lines(
    `Goal not achieved. Remaining: [${shareOut(remaining(goal, hold), 1_200).join('; ')}]. Continue working.`,
    `Your job (checks only prove it): ${data(goal.statement, 1_000)}`,
    holdDetail(goal, hold),
    feedbackText(goal, 730),
    tried(goal, 700),
    next(goal, hold.session),
    hold.hasBackgroundCommand && SNOOZE_TO_WAIT,
    `${lastHoldWarning(goal, hold) ?? `Used ${usageLine(goal, hold.now)}.`} ${CALL_A_HUMAN}`,
    AUTOMATIC,
  );
}
