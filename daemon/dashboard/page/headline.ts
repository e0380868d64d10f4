import { isReadyForSignOff, isSnoozed, onlyReviewIsLeft } from '../../../shared/goal/queries.ts';
import type { BlockedKind, Goal } from '../../../shared/goal/schema.ts';
import { IDLE_TEXTS, type IdleState } from '../../../shared/goal/waking.ts';
import type { RunState } from '../../../shared/runs/run.ts';
import { failingChecks, outlineOf, type RunRow, type View } from '../api.ts';
import { capitalize, formatClock } from './format.ts';
import { goalLabel, type Label } from './labels.ts';
import { reasonOf, runLabel } from './run-labels.ts';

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

const WHILE_IDLE: Record<IdleState, Omit<Headline, 'details'>> = {
  waking: { tone: 'busy', text: 'The agent is being woken' },
  waits_for_reset: { tone: 'busy', text: 'The agent waits out a usage limit' },
  needs_message: { tone: 'warn', text: 'The agent needs a message', needsUser: true },
  in_dialog: { tone: 'warn', text: 'The agent is asking you something', needsUser: true },
};

const WORKING = 'The agent is working and does not need you';
const VERIFYING = 'goald is verifying the work';

const OF_RUN: Partial<Record<RunState, string>> = {
  queued: 'The run is queued',
  preparing: 'goald is setting up the worktree',
  working: WORKING,
  waiting: 'The run waits, and carries on by itself',
  verifying: VERIFYING,
  stopped: 'The run is stopped',
  failed: 'The run has failed',
};

/** For a run whose goal is active. In any other state, its runner has yet to see that the user continued it. */
function whileRunning(run: RunRow): Headline {
  const text = OF_RUN[run.state];
  if (!text) return { tone: 'busy', text: 'The run is about to carry on', details: [] };
  return { tone: runLabel(run).tone, text, details: run.state === 'working' ? [] : [reasonOf(run)] };
}

function awaitingReview(goal: Goal, { outdated }: View): Headline {
  const asks = (text: string, detail: string, tone: Headline['tone'] = 'warn') => ({
    tone,
    text,
    details: [detail],
    needsUser: true,
  });
  if (outdated.length > 0) return asks('Files have changed since the checks ran', 'Their results are outdated.');
  if (failingChecks(goal).length > 0) {
    return asks(
      'A check fails now',
      'It passed when the work came up for review. Unblock sends the agent back.',
      'bad',
    );
  }
  if (!onlyReviewIsLeft(goal)) return asks('Nothing is left to review', 'Unblock the goal, and goald verifies it.');
  const text = isReadyForSignOff(goal) ? 'The work is ready for your sign-off' : BLOCKED_BECAUSE.review;
  return asks(text, 'Sign off what is below, or reject it to send the agent back.');
}

function whileActive(goal: Goal, { alarm, sessions, stop, idle, verifying, now }: View): Headline {
  if (idle === 'in_dialog') {
    const questions = sessions.flatMap(({ stall }) => (stall?.cause === 'permission' ? stall.reason : []));
    return { ...WHILE_IDLE[idle], details: [...questions, IDLE_TEXTS[idle]] };
  }
  if (idle === 'waking' || idle === 'waits_for_reset') return { ...WHILE_IDLE[idle], details: [IDLE_TEXTS[idle]] };
  if (alarm?.kind === 'stalled' && alarm.goal_id === goal.id) return goneQuiet(alarm.reason);
  if (goal.snooze && isSnoozed(goal, now)) {
    const text = `The agent is waiting until ${formatClock(goal.snooze.until)}`;
    return { tone: 'busy', text, details: [goal.snooze.reason] };
  }
  if (verifying) return { tone: 'busy', text: VERIFYING, details: [`It is ${verifying}.`] };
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
  if (idle) return { ...WHILE_IDLE[idle], details: [IDLE_TEXTS[idle]] };
  const next = {
    hold: `If it stops now it is sent back, because ${stop.why}.`,
    wait: `If it stops now it waits for the verdict, because ${stop.why}.`,
    achieve: 'Every criterion is met. The goal is achieved when it stops.',
    block: `When it stops, you are called: ${stop.why}`,
    allow: `It may stop: ${stop.why}.`,
  };
  return { tone: 'busy', text: WORKING, details: [next[stop.answer]] };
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
  if (blocked_kind === 'review') return awaitingReview(goal, view);
  if (status === 'blocked') {
    return { tone, text: BLOCKED_BECAUSE[blocked_kind ?? 'user'], details: blockers, needsUser: true };
  }
  if (status === 'active') return view.run && goal.run ? whileRunning(view.run) : whileActive(goal, view);
  const pause = goal.progress.findLast(({ action }) => action === 'paused');
  return { tone, text: 'Nothing is checked and no session is held', details: pause ? [pause.note] : [] };
}
