import { data } from '../data-marks.ts';
import type { Feedback, Goal } from '../schema.ts';

const THE_REST = '(Cut short. `goalctl status --json` has all that the user said, as goal.feedback.)';

/** What a line takes beside its two texts. */
const WORDING_BYTES = 60;

function feedbackLine(goal: Goal, { kind, about, text }: Feedback, maxBytes: number): string {
  if (kind === 'rejection') {
    const rejection = `${about}: ${text}`;
    return `${rejection === goal.rejection ? 'The' : 'Earlier, the'} user rejected ${data(rejection, maxBytes)}`;
  }
  if (!about) return `The user said ${data(text, maxBytes)}`;
  const question = data(about, Math.max(Math.floor(maxBytes / 3), maxBytes - Buffer.byteLength(text)));
  return `To ${question} the user answered ${data(text, maxBytes - Buffer.byteLength(question))}`;
}

/** The user's answers and rejections for a model, the oldest first. If they outgrow `maxBytes`, the newest are kept. */
export function feedbackText(goal: Goal, maxBytes = Number.POSITIVE_INFINITY): string {
  const kept = goal.feedback.map((entry) => feedbackLine(goal, entry, Number.POSITIVE_INFINITY));
  const newest = goal.feedback.at(-1);
  const isOver = (bytes: number) => Buffer.byteLength(kept.join('\n')) > bytes;
  if (!newest || !isOver(maxBytes)) return kept.join('\n');
  const room = maxBytes - THE_REST.length - 1;
  while (kept.length > 0 && isOver(room)) kept.shift();
  return [...(kept.length > 0 ? kept : [feedbackLine(goal, newest, room - WORDING_BYTES)]), THE_REST].join('\n');
}
