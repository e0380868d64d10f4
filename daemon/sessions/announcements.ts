import type { Action } from '../../shared/goal/change.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { isLive, liveWorkers } from '../../shared/goal/queries.ts';
import { termsText } from '../../shared/goal/wording/briefing.ts';
import { feedbackText } from '../../shared/goal/wording/feedback.ts';
import { news, wrapUp } from '../../shared/goal/wording/news.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { tell } from '../../shared/rpc/notices.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Commit } from '../runtime/runtime.ts';
import type { Outbox, PendingMessage } from './outbox.ts';

const HEADLINES: Partial<Record<Action, string>> = {
  'criterion met': 'Criterion met',
  'criterion regressed': 'Criterion regressed',
  'all checks met': 'Every check passes',
  replaced: 'The earlier goal was replaced, and no longer applies',
  cleared: 'The goal was cleared, so stop working on it',
  paused: 'The goal was paused, so stop working on it',
  abandoned: 'The goal was abandoned, so stop working on it',
  resumed: 'The goal is active again',
  unblocked: 'The goal is active again',
  edited: 'The goal was edited',
};

/** A session that began while the goal was held up has not been told what the user said before. */
const BRINGS_FEEDBACK: ReadonlySet<Action> = new Set<Action>(['answered', 'rejected', 'unblocked', 'resumed']);
const FEEDBACK_BYTES = 6_000;

function messageFor({ action, note }: HistoryEntry): PendingMessage | undefined {
  const said = clip(oneLine(note), 300);
  if (action === 'reviewed') return { notice: `goald: ${/review/.test(said) ? '' : 'review: '}${said}.` };
  if (action === 'warning') return { notice: `goald: ${said}` };
  if (action === 'wrap up') return { context: wrapUp(note), notice: `goald: ${said}` };
  const headline = HEADLINES[action];
  const notice = said.toLowerCase().startsWith(action) ? `goald: ${said}` : `goald: ${action}: ${said}`;
  if (action === 'answered' || action === 'rejected') return { notice };
  return headline ? { context: news(headline, note), notice, isProgress: action.endsWith(' met') } : undefined;
}

/** Tells the goal's workers what a commit did. Each is told once, in the reply to its next hook. */
export function announce(outbox: Outbox, { before, state, entries }: Commit): void {
  for (const entry of entries) {
    const { action, goal_id, actor } = entry;
    if (action === 'drafted' && state.draft && actor.session && (actor.via === 'tool' || actor.via === 'terminal')) {
      outbox.add(actor.session, { ...tell('draft', describeDraft(state.draft, 'slash')), draft: state.draft.draft_id });
    }
    const goal = before.goals.find(({ id }) => id === goal_id);
    for (const { id } of goal && action === 'achieved' ? liveWorkers(before, goal) : []) {
      outbox.rewrite(id, (messages) => messages.filter(({ isProgress }) => !isProgress));
    }
    const message = goal && isLive(goal) && messageFor(entry);
    if (!message || (action === 'criterion met' && goal.start === 'unknown')) continue;
    const edited = action === 'edited' && actor.role === 'user' && state.goals.find(({ id }) => id === goal_id);
    const context = edited ? `${message.context}\n${clip(termsText(edited, true), 8_000)}` : message.context;
    const continued = BRINGS_FEEDBACK.has(action) && state.goals.find(({ id }) => id === goal_id);
    for (const { id } of liveWorkers(before, goal)) {
      // Whoever typed the command has seen its answer.
      outbox.add(id, id === actor.session ? { context } : { ...message, context });
      if (continued) outbox.add(id, { context: feedbackText(continued, FEEDBACK_BYTES) });
    }
  }
}
