import { isLive, statusName } from '../../shared/goal/queries.ts';
import { lastMilestone, seenMark } from '../../shared/goal/seen.ts';
import type { PhoneNotice } from '../../shared/phone/requests.ts';
import type { Env } from '../../shared/project/paths.ts';
import { readStatus } from '../connection/status.ts';
import { nextStep } from '../terminal/status-view.ts';
import { MESSAGE_LENGTH } from './chat.ts';
import type { Button, Message, Shown } from './messages.ts';
import { type Found, findGoal, placeOf } from './projects.ts';
import { runAdvice } from './runs.ts';
import { readSignOff } from './sign-off.ts';

// The messages about one goal, and what each lets the user do.

const AT_THE_DESK = 'Sign it off with goalctl review, or on the dashboard.';
const SOUNDING_KINDS = ['achieved', 'blocked', 'stalled'];

const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');

const shownOf = ({ connection, goal }: Omit<Found, 'status'>): Shown => ({
  root: connection.paths.root,
  goal_id: goal.id,
  seen: seenMark(goal),
});

async function forReview(found: Found, head: string): Promise<Message> {
  const signOff = await readSignOff(found).catch(() => undefined);
  // The review has brought the findings up to date.
  const { goal } = await readStatus(found.connection, found.goal.session ?? undefined);
  const isSame = goal?.id === found.goal.id && lastMilestone(goal)?.at === lastMilestone(found.goal)?.at;
  if (!signOff?.items.length || !goal || !isSame) return { text: paragraphs(head, AT_THE_DESK), buttons: [] };
  const { items, work } = signOff;
  const shown = { ...shownOf({ ...found, goal }), work };
  const whole = paragraphs(head, signOff.text);
  const rejecting = items.map(
    (id): Button => ({
      label: items.length > 1 ? `Reject ${id}` : 'Reject',
      action: { name: 'ask_reason', shown, id },
    }),
  );
  // Nothing can be signed off that the message does not show.
  return whole.length > MESSAGE_LENGTH
    ? { text: paragraphs(head, `It is too long for one message. ${AT_THE_DESK}`, signOff.text), buttons: rejecting }
    : { text: whole, buttons: [{ label: 'Sign off', action: { name: 'accept', shown } }, ...rejecting] };
}

/** `head` with what the goal, as it stands, lets the user do. */
async function withOffer(found: Found, head: string): Promise<Message> {
  const { goal, status } = found;
  if (!isLive(goal)) return { text: head, buttons: [] };
  if (goal.blocked_kind === 'review') return forReview(found, head);
  const shown = shownOf(found);
  const name = goal.status === 'active' ? 'pause' : goal.status === 'paused' ? 'resume' : 'unblock';
  const advice =
    goal.status === 'active' &&
    (goal.run ? await runAdvice(goal, goal.run, found.connection.env) : nextStep(status, 'goalctl'));
  const hint =
    goal.status === 'blocked' ? 'Reply to this message to answer.' : 'A reply to this message goes to the agent.';
  return {
    text: paragraphs(head, advice, hint),
    buttons: [{ label: name === 'pause' ? 'Pause' : 'Resume', action: { name, shown } }],
    reply: { shown },
  };
}

/** Where a goal stands. `lead` says what has just happened. */
export function goalMessage(found: Found, lead?: string): Promise<Message> {
  const { goal, connection } = found;
  const met = goal.criteria.filter(({ status }) => status === 'met').length;
  const title = `${placeOf(connection.paths.root, goal.run)}: ${statusName(goal)}, ${met} of ${goal.criteria.length} met`;
  // Unlike the blockers, the entry holds no check's output.
  const why = goal.status === 'blocked' && goal.progress.findLast(({ action }) => action === 'blocked')?.note;
  return withOffer(found, paragraphs(lead, `${title}\n${goal.statement}`, why));
}

/** A notice that was held up may be about a question which has been answered since, and then offers nothing. */
export async function noticeMessage(notice: PhoneNotice, env: Env): Promise<Message> {
  const { title, kind, statement, reason, root, at } = notice;
  const head = paragraphs([title, statement].filter(Boolean).join('\n'), reason);
  const found = notice.goal && (await findGoal(notice.goal.root, notice.goal.id, env).catch(() => undefined));
  const hasMovedOn = found && Date.parse(lastMilestone(found.goal)?.at ?? '') > at;
  if (hasMovedOn) return { text: paragraphs(head, 'The goal has moved on since. /status shows it.'), buttons: [] };
  const message = found ? await withOffer(found, head) : { text: head, buttons: [] };
  const silence: Button = { label: 'Silence', action: { name: 'silence', root, kind, statement, before: Date.now() } };
  return SOUNDING_KINDS.includes(kind) ? { ...message, buttons: [...message.buttons, silence] } : message;
}
