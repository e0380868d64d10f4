import { plural, shortCommit } from '../text.ts';
import type { Change } from './change.ts';
import { achieve, block } from './lifecycle.ts';
import { isNewTestOpen, needsNewTests } from './new-tests.ts';
import { anyMidTurn, checksOf, isManual, unclaimed } from './queries.ts';
import { IN_ADVANCE, markShown } from './review.ts';
import { isConcern } from './reviewer.ts';
import { needsStop } from './run-queries.ts';
import type { Goal } from './schema.ts';
import { isShortcut } from './shortcuts.ts';
import {
  currentStrikes,
  decideStop,
  type Freshness,
  type HoldReason,
  judgeGoal,
  reviewReason,
  type StopDecision,
  type StopFacts,
} from './stop-decision.ts';

const STATES_KEPT = 20;

function achieveByProof(change: Change, goal: Goal): void {
  const checks = checksOf(goal);
  const observed = checks.filter((check) => !check.verify_command).length;
  const manual = goal.criteria.filter(isManual).length;
  const overruled = goal.weakening.approved.filter(isConcern).length;
  const excused = checks.reduce((sum, { result }) => sum + (result?.excused?.count ?? 0), 0);
  const shortcuts = goal.weakening.approved.filter(isShortcut).length;
  const reviewed = goal.weakening.approved.length - shortcuts - overruled;
  const where = goal.run?.commit?.id ? ` in a clean checkout of ${shortCommit(goal.run.commit.id)}` : '';
  const parts = [
    checks.length > observed && `${plural(checks.length - observed, 'check')} passed${where}`,
    observed > 0 && `${plural(observed, 'report')} observed`,
    goal.new_tests_answer?.outcome === 'shown' && needsNewTests(goal) && goal.new_tests_answer.reason,
    excused > 0 && `${plural(excused, 'failed test')} excused`,
    manual > 0 && `${manual} signed off`,
    reviewed > 0 && `${plural(reviewed, 'change')} to tests approved`,
    overruled > 0 && `${plural(overruled, 'concern')} of the reviewer accepted`,
    shortcuts > 0 && `${plural(shortcuts, 'possible shortcut')} accepted`,
    checks.length > 0 && goal.changed_files?.length === 0 && 'no file changed',
  ];
  const neededSignOff = manual > 0 || goal.weakening.approved.some(({ by }) => by !== IN_ADVANCE);
  achieve(change, goal, neededSignOff ? 'signed_off' : 'proven', parts.filter(Boolean).join(', '));
}

/** Sessions that stop on the same state one after another share a strike. */
function strike(goal: Goal, session: string, freshness: Freshness): void {
  const { allowance } = goal;
  const { cannotCheck, ...strikes } = currentStrikes(goal, freshness);
  if (strikes.idle > 0 && strikes.content === allowance.content && !allowance.held.includes(session)) {
    allowance.held.push(session);
    return;
  }
  Object.assign(allowance, {
    ...strikes,
    idle: strikes.idle + 1,
    same_failure: strikes.same_failure + 1,
    unknown: cannotCheck ? strikes.unknown + 1 : 0,
    held: [session],
    seen: [...new Set([`${strikes.content}:${strikes.score}`, ...allowance.seen])].slice(0, STATES_KEPT),
  });
}

const HOLD_NOTES: Record<HoldReason, string> = {
  unmet: 'Criteria are not met',
  running: 'Checks are still running',
  new_test: 'No new test fails without the change',
  commit: 'The commit was refused, or fails in a clean checkout',
  claim: 'Manual criteria have no claim',
  weakened: 'Asked about findings',
};

/** Ends the work on a goal, as achieved or blocked. A goal is proven nowhere else. */
function finish(change: Change, goal: Goal, decision: Extract<StopDecision, { kind: 'achieve' | 'block' }>): void {
  if (decision.kind === 'achieve') {
    achieveByProof(change, goal);
    return;
  }
  if (decision.blockedKind === 'review') markShown(goal);
  block(change, goal, decision.blockedKind, decision.why);
  // Only here, since the alarm and the history's line go out as notices, which hold no check's output.
  if (decision.output) goal.blockers = [`${decision.why}: ${decision.output}`];
}

/** Records a Stop that was allowed so that the agent could wait for something. */
export function recordExcuse(change: Change, goal: Goal, why: string): void {
  goal.usage.stops += 1;
  change.log(goal, 'waiting', `Stop allowed: ${why}`);
}

/** Decides a session's Stop and records what follows from it. `lastMessage` is what the agent said as it stopped. */
export function applyStop(
  change: Change,
  goal: Goal | undefined,
  facts: StopFacts & { session: string },
  lastMessage?: string,
): StopDecision {
  const decision = decideStop(goal, facts);
  if (!goal) return decision;
  switch (decision.kind) {
    case 'excuse':
      recordExcuse(change, goal, decision.why);
      break;
    case 'achieve':
      finish(change, goal, decision);
      break;
    case 'block':
      if (goal.weakening.pointed_out.length > 0) goal.weakening.reason ??= lastMessage ?? null;
      finish(change, goal, decision);
      break;
    case 'hold':
      goal.usage.stops += 1;
      if (decision.reason === 'weakened') goal.weakening.pointed_out = goal.weakening.findings.map(({ id }) => id);
      else if (decision.reason !== 'running') strike(goal, facts.session, facts.freshness);
      change.log(goal, 'held', HOLD_NOTES[decision.reason]);
      break;
    case 'allow':
    case 'wait':
      break;
  }
  return decision;
}

/** For a goal whose checks all pass. If no worker is in the middle of a turn, no Stop is coming to end it. */
export function applyPassWithoutStop(change: Change, goal: Goal, freshness: Freshness): void {
  if (goal.status !== 'active' || needsStop(goal, freshness.content)) return;
  const decision = judgeGoal(goal, { freshness, canWait: true, now: change.now });
  if (decision.kind === 'wait') return;
  if (anyMidTurn(change.state, goal)) {
    const news = goal.progress.findLast(({ action }) => action === 'all checks met' || action === 'criterion met');
    if (news?.action === 'criterion met' && decision.kind === 'achieve') {
      change.log(goal, 'all checks met', 'goald gives its verdict when the agent stops');
    }
  } else if (decision.kind === 'achieve') {
    finish(change, goal, decision);
  } else if (
    unclaimed(goal).length === 0 &&
    !goal.rejection &&
    (goal.weakening.findings.length > 0 || !isNewTestOpen(goal))
  ) {
    finish(change, goal, { kind: 'block', blockedKind: 'review', why: reviewReason(goal) });
  }
}
