import { kindName } from '../../shared/goal/alarms.ts';
import { unknownTestWarnings } from '../../shared/goal/excuses.ts';
import { newTestsAnswer, newTestsOf } from '../../shared/goal/new-tests.ts';
import { isLive, isReadyForSignOff, isSnoozed, isWorker, statusName } from '../../shared/goal/queries.ts';
import { hasConcerns } from '../../shared/goal/reviewer.ts';
import { reviewSummary } from '../../shared/goal/reviewer-text.ts';
import type { Draft, Feedback, Goal, GoalStatus, Task } from '../../shared/goal/schema.ts';
import { headingOfFindings } from '../../shared/goal/shortcuts.ts';
import { IDLE_TEXTS } from '../../shared/goal/waking.ts';
import { usageLine } from '../../shared/goal/wording/parts.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { clip, formatDuration, oneLine, plain } from '../../shared/text.ts';
import { criteriaLines, newTestLines } from './criteria-view.ts';
import type { Paint, Style } from './paint.ts';

export interface View {
  paint: Paint;
  /** `goalctl` or `/goal`. */
  program: string;
}

const RECENT_ENTRIES = 5;
const NEW_TESTS_SHOWN = 10;
const FEEDBACK_SHOWN = 5;
const TASKS_SHOWN = 15;

const STATUS_STYLE: Record<GoalStatus, Style> = {
  active: 'cyan',
  paused: 'yellow',
  blocked: 'red',
  achieved: 'green',
  abandoned: 'dim',
};
const TASK_BOX: Record<Task['status'], string> = { pending: '[ ]', in_progress: '[>]', done: '[x]', failed: '[!]' };
const STOP_ANSWER: Record<Status['stop']['answer'], string> = {
  allow: 'it is let go',
  hold: 'it is held',
  wait: 'it waits for the checks',
  achieve: 'the goal is achieved',
  block: 'the goal is blocked',
};

const ago = (time: string) => `${formatDuration(Date.now() - Date.parse(time))} ago`;

const styleOf = (goal: Goal): Style => (isReadyForSignOff(goal) ? 'yellow' : STATUS_STYLE[goal.status]);

export function headline(goal: Goal, paint: Paint): string {
  const { status, ending, statement, blocked_kind, session } = goal;
  const detail = status === 'achieved' ? ending?.how : !isReadyForSignOff(goal) && blocked_kind;
  const state = `${statusName(goal)}${detail ? ` (${detail.replace('_', ' ')})` : ''}`;
  return `${paint(styleOf(goal), `${session ? "Session's goal" : 'Goal'} ${state}:`)} ${paint('bold', oneLine(statement))}`;
}

export function nextStep({ goal, sessions, verifying, idle }: Status, program: string): string | undefined {
  if (!goal || !isLive(goal)) return undefined;
  if (goal.head_away) return `${goal.head_away}. \`${program} resume\` continues it where HEAD is now.`;
  if (goal.status === 'paused') return `Continue it with \`${program} resume\`.`;
  if (goal.blocked_kind === 'review') {
    return `See \`${program} review\`, then \`${program} accept\` or \`${program} reject ID REASON\`.`;
  }
  if (goal.status === 'blocked') {
    return `Answer with \`${program} answer TEXT\`. Continue it with \`${program} unblock\`, or give up with \`${program} abandon\`.`;
  }
  if (goal.run) return undefined;
  const workers = sessions.filter(({ id, ended }) => !ended && isWorker(goal, id));
  if (workers.length === 0 && !goal.session) {
    return 'No session works on it. Start your agent here, or type `/goal start` in one that is open.';
  }
  return idle && !verifying ? IDLE_TEXTS[idle] : undefined;
}

export const verifyingLine = ({ verifying }: Status, paint: Paint): string | undefined =>
  verifying ? paint('cyan', `Verifying: ${verifying}…`) : undefined;

function taskLines({ tasks }: Goal, paint: Paint): string[] {
  const open = tasks.filter(({ status }) => status !== 'done');
  const shown = (tasks.length > TASKS_SHOWN ? open : tasks).slice(0, TASKS_SHOWN);
  const lines = shown.map(({ id, status, description, failures }) => {
    const failure = status === 'failed' ? `  ${paint('red', clip(oneLine(failures.at(-1) ?? 'failed'), 120))}` : '';
    return `  ${TASK_BOX[status]} ${clip(oneLine(description), 160)} ${paint('dim', `(${id})`)}${failure}`;
  });
  const hidden = tasks.length - shown.length;
  return hidden > 0
    ? [...lines, paint('dim', `  and ${hidden} more; ${tasks.length - open.length} of ${tasks.length} are done`)]
    : lines;
}

function feedbackLine({ kind, about, text }: Feedback): string {
  if (kind === 'rejection') return `Rejected ${about}: ${text}`;
  return about ? `${clip(about, 200)} → ${text}` : text;
}

function goalLines(status: Status, goal: Goal, { paint }: View): string[] {
  const section = (title: string, lines: string[]) => (lines.length > 0 ? ['', paint('bold', title), ...lines] : []);
  const items = (texts: string[]) => texts.map((text) => `  ${clip(oneLine(text), 600)}`);
  const now = Date.now();
  const readied = isReadyForSignOff(goal) && goal.progress.findLast(({ action }) => action === 'blocked');
  const recent = goal.progress.slice(-RECENT_ENTRIES).map((entry) => {
    const { at, note, count } = entry;
    const action = entry === readied ? statusName(goal) : entry.action;
    const times = count ? ` ×${count}` : '';
    return `  ${paint('dim', ago(at).padEnd(11))} ${oneLine(action)}${times}: ${clip(oneLine(note), 140)}`;
  });
  const sessions = status.sessions.map(({ id, host, role, task, mid_turn, ended }) => {
    const doing = ended ? 'ended' : mid_turn ? 'working' : 'idle';
    return `${host ?? 'session'} ${id}: ${role}, ${doing}${task ? `, on ${task}` : ''}`;
  });
  return [
    headline(goal, paint),
    paint('dim', `${goal.id}${goal.set_at ? ` · set ${ago(goal.set_at)}` : ''} · used ${usageLine(goal, now)}`),
    ...(goal.ending ? [`Reason: ${oneLine(goal.ending.reason)}`] : []),
    ...(goal.snooze && isSnoozed(goal, now)
      ? [`Snoozed for ${formatDuration(Date.parse(goal.snooze.until) - now)} more: ${oneLine(goal.snooze.reason)}`]
      : []),
    ...section('Blockers', isReadyForSignOff(goal) ? [] : items(goal.blockers)),
    ...section('Criteria', criteriaLines(goal, status, paint)),
    ...section(
      'New tests',
      newTestsAnswer(goal) && (newTestsOf(goal).length > 0 || !goal.new_tests)
        ? items(newTestLines(goal).slice(0, NEW_TESTS_SHOWN))
        : [],
    ),
    ...section(
      hasConcerns(goal) ? "The reviewer's concerns" : headingOfFindings(goal.weakening.findings),
      items(goal.weakening.findings.slice(0, 10).map(({ path, detail }) => `${path}: ${detail}`)),
    ),
    ...section('Reviewer', goal.review.under_way || goal.review.last ? items([reviewSummary(goal)]) : []),
    ...section('Your answers and rejections', items(goal.feedback.slice(-FEEDBACK_SHOWN).map(feedbackLine))),
    ...section('Tasks', taskLines(goal, paint)),
    ...section('Constraints', items(goal.constraints)),
    ...section('Sources', items(goal.sources.map(({ path }) => path))),
    ...section('Sessions', isLive(goal) ? items(sessions) : []),
    ...section(
      "Sessions' own goals",
      status.session_goals.map((own) => `  ${headline(own, paint)} (${own.session})`),
    ),
    ...section('Recent progress', recent),
  ];
}

/** Loaded only when there is a draft, since describing one takes the shell parser. */
async function draftText(draft: Draft, { program }: View): Promise<string> {
  const { describeDraft } = await import('../../shared/goal/describe.ts');
  return describeDraft(draft, program === '/goal' ? 'slash' : 'terminal');
}

export async function statusText(status: Status, view: View): Promise<string> {
  const { goal, draft, alarms, daemon, stop, problems, session_goals } = status;
  const { paint, program } = view;
  const noGoal = `No active goal. Set one with \`${program} set "STATEMENT" --check "COMMAND"\`.`;
  const alarmLines = alarms.map((alarm) => {
    const { reason, goal_id, statement } = alarm;
    const isOwn = goal_id === goal?.id;
    const subject = isOwn ? '' : ` for "${clip(oneLine(statement), 60)}"`;
    const why = isOwn && goal.blockers.includes(reason) ? '' : `: ${clip(oneLine(reason), 200)}`;
    return paint('yellow', `Alarm (${kindName(alarm)})${subject}${why}`);
  });
  const footer = [
    verifyingLine(status, paint),
    goal?.status === 'active' && `If the agent stops now, ${STOP_ANSWER[stop.answer]} (${oneLine(stop.why)}).`,
    ...alarmLines,
    alarms.length > 0 && paint('yellow', `\`${program} silence\` ends the ${alarms.length > 1 ? 'alarms' : 'alarm'}.`),
    isLive(goal) && !daemon.running && paint('dim', 'The daemon is not running; these are its last results.'),
    ...(goal && isLive(goal) ? unknownTestWarnings(goal) : []).map((warning) => paint('yellow', plain(warning))),
    ...problems.map((problem) => paint('yellow', plain(problem))),
    goal?.status === 'active' &&
      goal.run &&
      `The run ${goal.run.id} has this goal. \`goalctl runs\` shows whether its agent is at work.`,
    nextStep(status, program),
  ].filter(Boolean);
  return [
    (goal
      ? goalLines(status, goal, view)
      : [noGoal, ...session_goals.map((own) => `${headline(own, paint)} (${own.session})`)]
    ).join('\n'),
    draft && (await draftText(draft, view)),
    footer.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** For a status line or a widget. Empty when there is nothing to say. */
export function statusLine({ goal, draft, checking, verifying }: Status, paint: Paint): string {
  if (!goal) return draft ? 'goal: a draft awaits approval' : '';
  const met = goal.criteria.filter(({ status }) => status === 'met').length;
  const work = checking.length > 0 ? 'checking' : goal.review.under_way ? 'reviewing' : verifying && 'verifying';
  const state = (goal.status === 'active' && work) || statusName(goal);
  const label = paint(styleOf(goal), `goal ${state}`);
  return `${label} ${met}/${goal.criteria.length} · ${clip(oneLine(goal.statement), 60)}`;
}
