import { oneLine } from '../../text.ts';
import { data } from '../data-marks.ts';
import { isReadyForSignOff } from '../queries.ts';
import type { Goal } from '../schema.ts';
import { failureReport } from './failures.ts';
import { feedbackText } from './feedback.ts';
import { bullets, lines } from './layout.ts';
import { AUTOMATIC, askForClaims, askToBuild, CALL_A_HUMAN, checkbox, next, tried } from './parts.ts';

export const NO_GOAL = 'No active goal. Use /goal set <statement> to define one.';
export const OFFER_GOAL = 'If the user starts substantial work, offer once to define a goal for it. Do not insist.';

/** Hosts turn longer context into a file, which the model may never read. */
const CONTEXT_BYTES = 9_500;
const LEAST_SECTION_BYTES = 2_000;

function sections(goal: Goal, maxBytes: number): string {
  const sources = goal.sources.map(({ path, brief }) => oneLine(`${path}: ${brief}`));
  const parts = [
    ['Constraints', goal.constraints.map((item) => `- ${oneLine(item)}`)],
    [
      'Tests that may fail',
      [...(goal.no_new_failures ? ['all that failed at the start'] : []), ...goal.may_fail.map(oneLine)],
    ],
    ['Brief', goal.brief ? [goal.brief] : []],
    ['Sources', sources],
  ] as const;
  let left = maxBytes;
  const present = parts.filter(([, items]) => items.length > 0);
  const texts = present.map(([title, items], index) => {
    const whole = `\n${items.join('\n')}\n`;
    const room = left - 600 * (present.length - index - 1);
    const isWhole = Buffer.byteLength(whole) <= room;
    const text = isWhole
      ? `${title}: ${data(whole, room)}`
      : `${title} (cut short; read the rest with \`goalctl status --json\`): ${bullets([...items], room - 150)}`;
    left -= Buffer.byteLength(text);
    return text;
  });
  return lines(...texts);
}

const RULES = lines(
  'The goal is your job, and the checks are only its proof. goald runs them each time you stop.',
  'To run them sooner, use `goalctl check` or the check_goal tool. That run counts, so stopping need not repeat it.',
  'Solve the real problem: do not special-case a test, suppress a warning, or weaken a test or check.',
  'If it cannot be done honestly, blocking the goal and saying why is a good outcome.',
  'Record progress with goalctl (note, task, claim, snooze) or the goald tools.',
);

/** The goal's terms alone. The bytes stay the same while the terms do, so a prompt cache survives. */
export function termsText(goal: Goal, isWorker: boolean): string {
  const criteria = goal.criteria.map((each) => checkbox({ ...each, claim: null }).slice('[ ] '.length));
  const head = lines('## Active Goal', data(goal.statement, 2_100), `Criteria: ${bullets(criteria, 8_000)}`);
  return isWorker ? lines(head, sections(goal, 40_000), RULES, CALL_A_HUMAN, AUTOMATIC) : lines(head, STANDING_BY);
}

const whatNext = (goal: Goal, session: string | null) =>
  lines(askToBuild(goal), askForClaims(goal), tried(goal, 700), next(goal, session));

/** Where the goal stands, for the end of a conversation whose system prompt holds `termsText`. */
export function progressText(goal: Goal, session: string | null): string {
  const boxes = goal.criteria.map(
    ({ id, status, description }) => `${status === 'met' ? '[x]' : '[ ]'} ${id} ${data(oneLine(description), 60)}`,
  );
  return lines(
    `Goal status (automatic, from goald): ${boxes.join(' ')}`,
    feedbackText(goal, 20_000),
    whatNext(goal, session),
  );
}

const STANDING_BY =
  'Another session works on this goal, or the user has left it. Do not work on it unless the user asks (/goal start).';

/** What a session is told when it starts, and again after a compaction. */
export function briefing(goal: Goal | null | undefined, session: string | null, isWorker: boolean): string {
  if (goal && isReadyForSignOff(goal)) {
    const until = 'Do not work on it unless the user rejects it (/goal reject).';
    return lines(NO_GOAL, `A goal is ready for the user's sign-off: ${data(goal.statement, 2_100)}`, until);
  }
  if (goal?.status === 'paused' || goal?.status === 'blocked') {
    const why = goal.blockers.length > 0 ? ` Reason: ${data(goal.blockers.join('; '), 1_500)}` : '';
    const until = `Do not work on it until the user runs /goal ${goal.status === 'paused' ? 'resume' : 'unblock'}.`;
    return lines(NO_GOAL, `A goal is ${goal.status}: ${data(goal.statement, 2_100)}${why}`, until);
  }
  if (goal?.status !== 'active') return lines(NO_GOAL, OFFER_GOAL);
  const head = lines('## Active Goal', data(goal.statement, 2_100), bullets(goal.criteria.map(checkbox), 3_000));
  if (!isWorker) return lines(head, STANDING_BY);
  const tail = lines(whatNext(goal, session), 'Continue working toward this goal.', RULES, CALL_A_HUMAN, AUTOMATIC);
  const left = (...parts: string[]) => CONTEXT_BYTES - Buffer.byteLength(lines(head, ...parts, tail));
  const feedback = feedbackText(goal, Math.max(700, left() - LEAST_SECTION_BYTES));
  return lines(head, sections(goal, Math.max(LEAST_SECTION_BYTES, left(feedback))), feedback, tail);
}

export const handOver = (goal: Goal, session: string) =>
  lines(briefing(goal, session, true), failureReport(goal), 'Start on the goal now.');
