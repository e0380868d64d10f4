import { awaitsAnswer } from '../../../shared/goal/new-tests.ts';
import { isManual, isReadyForSignOff, isSnoozed } from '../../../shared/goal/queries.ts';
import type { BlockedKind, Criterion, Goal } from '../../../shared/goal/schema.ts';
import { type GoalOutline, outlineOf, type View } from '../api.ts';
import { capitalize, formatClock } from './format.ts';
import type { Tone } from './parts.tsx';

export interface Label {
  tone: Tone;
  text: string;
}

const OUTCOMES = {
  active: { tone: 'busy', text: 'Active' },
  paused: { tone: 'quiet', text: 'Paused' },
  blocked: { tone: 'bad', text: 'Blocked' },
  review: { tone: 'warn', text: 'Awaits review' },
  ready: { tone: 'warn', text: 'Ready for sign-off' },
  achieved: { tone: 'good', text: 'Achieved' },
  proven: { tone: 'good', text: 'Achieved, proven' },
  signed_off: { tone: 'good', text: 'Achieved, signed off' },
  overridden: { tone: 'warn', text: 'Overridden, not proven' },
  abandoned: { tone: 'quiet', text: 'Abandoned' },
  replaced: { tone: 'quiet', text: 'Replaced' },
  cleared: { tone: 'quiet', text: 'Cleared' },
} satisfies Record<string, Label>;

export const outcomeLabel = (outcome: keyof typeof OUTCOMES): Label => OUTCOMES[outcome];

export const goalLabel = ({ status, ending, blocked_kind, ready }: GoalOutline): Label =>
  OUTCOMES[ending?.how ?? (ready ? 'ready' : blocked_kind === 'review' ? 'review' : status)];

export function criterionLabel(criterion: Criterion, { goal, checking, queued }: View): Label {
  const { id, result, claim, sign_off, status, verify_command } = criterion;
  if (sign_off) return { tone: 'good', text: 'Signed off' };
  if (isManual(criterion)) return claim ? { tone: 'warn', text: 'Claimed' } : { tone: 'quiet', text: 'Not claimed' };
  if (checking.includes(id)) return { tone: 'busy', text: 'Running' };
  if (goal && awaitsAnswer(goal, criterion)) return { tone: 'quiet', text: 'Not asked yet' };
  if (!result && criterion.final) return { tone: 'quiet', text: 'Runs last' };
  if (!result) return { tone: 'quiet', text: queued.includes(id) ? 'Queued' : 'Not checked' };
  if (result.kind === 'unknown') return { tone: 'warn', text: 'Could not check' };
  if (result.kind === 'unmet') return { tone: 'bad', text: status === 'failed' ? 'Regressed' : 'Not met' };
  return { tone: 'good', text: verify_command || criterion.new_test ? 'Met' : 'Observed' };
}

const BLOCKED_BECAUSE: Record<BlockedKind, string> = {
  user: 'You blocked this goal',
  agent: 'The agent needs your help',
  strikes: 'The agent is stuck and needs you',
  no_progress: 'The agent has stopped making progress',
  budget: 'A budget is spent',
  review: 'The work is ready for your review',
  environment: 'The checks cannot run',
};

export interface Headline extends Label {
  details: string[];
  needsUser?: boolean;
}

const goneQuiet = (why: string): Headline => ({
  tone: 'warn',
  text: 'The agent has gone quiet',
  details: [why],
  needsUser: true,
});

function whileActive(goal: Goal, { alarm, sessions, stop, verifying, now }: View): Headline {
  if (alarm?.kind === 'stalled' && alarm.goal_id === goal.id) return goneQuiet(alarm.reason);
  if (goal.snooze && isSnoozed(goal, now)) {
    const text = `The agent is waiting until ${formatClock(goal.snooze.until)}`;
    return { tone: 'busy', text, details: [goal.snooze.reason] };
  }
  if (verifying) return { tone: 'busy', text: 'goald is verifying the work', details: [`It is ${verifying}.`] };
  const workers = sessions.filter(
    ({ id, role, ended }) => !ended && (goal.session ? id === goal.session : role === 'worker'),
  );
  if (workers.length === 0) {
    const details = ['Start your agent in this project, or type /goal start in a session that is open.'];
    return { tone: 'warn', text: 'No session works on this goal', details, needsUser: true };
  }
  // Silencing its alarm does not end a stall.
  const stall = goal.progress.findLast(({ action }) => action === 'stalled');
  if (stall && workers.every(({ seen_at }) => Date.parse(seen_at) < Date.parse(stall.at))) return goneQuiet(stall.note);
  if (!workers.some(({ mid_turn }) => mid_turn)) {
    return { tone: 'quiet', text: 'The agent is idle', details: ['It carries on with its next turn.'] };
  }
  const next = {
    hold: `If it stops now it is sent back, because ${stop.why}.`,
    wait: `If it stops now it waits for the verdict, because ${stop.why}.`,
    achieve: 'Every criterion is met. The goal is achieved when it stops.',
    block: `When it stops, you are called: ${stop.why}`,
    allow: `It may stop: ${stop.why}.`,
  };
  return { tone: 'busy', text: 'The agent is working and does not need you', details: [next[stop.answer]] };
}

/** Where the goal stands, and whether the user is needed, in one sentence. */
export function headlineOf(goal: Goal, view: View): Headline {
  const { ending, status, blocked_kind, blockers } = goal;
  const { tone } = goalLabel(outlineOf(goal));
  if (ending) {
    const texts = {
      proven: 'Done: every check passed on the same code',
      signed_off: 'Done, with your sign-off',
      overridden: `Marked as achieved by ${ending.by}, without proof`,
      abandoned: `Abandoned by ${ending.by}`,
    };
    return { tone, text: texts[ending.how], details: [capitalize(ending.reason)] };
  }
  if (view.isPast) return { tone: 'quiet', text: 'This goal was removed before it ended', details: [] };
  if (blocked_kind === 'review') {
    const details = ['Sign off what is below, or reject it to send the agent back.'];
    const text = isReadyForSignOff(goal) ? 'The work is ready for your sign-off' : BLOCKED_BECAUSE.review;
    return { tone, text, details, needsUser: true };
  }
  if (status === 'blocked') {
    return { tone, text: BLOCKED_BECAUSE[blocked_kind ?? 'user'], details: blockers, needsUser: true };
  }
  if (status === 'active') return whileActive(goal, view);
  const pause = goal.progress.findLast(({ action }) => action === 'paused');
  return { tone, text: 'Nothing is checked and no session is held', details: pause ? [pause.note] : [] };
}
