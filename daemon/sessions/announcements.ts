import type { Action } from '../../shared/goal/change.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { isLive, liveWorkers } from '../../shared/goal/queries.ts';
import { news, termsText, wrapUp } from '../../shared/goal/wording.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Commit, Daemon } from '../daemon.ts';
import type { Letter } from './activity.ts';

const FOR_BOTH: Partial<Record<Action, string>> = {
  'criterion met': 'Criterion met',
  'criterion regressed': 'Criterion regressed',
  'all checks met': 'Every check passes',
  replaced: 'The earlier goal was replaced, and no longer applies',
  cleared: 'The goal was cleared, so stop working on it',
  paused: 'The goal was paused, so stop working on it',
  abandoned: 'The goal was abandoned, so stop working on it',
  resumed: 'The goal is active again',
  unblocked: 'The goal is active again',
  rejected: 'The user rejected',
  edited: 'The goal was edited',
};

function letterFor({ action, note }: HistoryEntry): Letter | undefined {
  const said = clip(oneLine(note), 300);
  if (action === 'warning') return { notice: `goald: ${said}` };
  if (action === 'wrap up') return { context: wrapUp(note), notice: `goald: ${said}` };
  const headline = FOR_BOTH[action];
  const notice = said.toLowerCase().startsWith(action) ? `goald: ${said}` : `goald: ${action}: ${said}`;
  return headline ? { context: news(headline, note), notice, isProgress: action.endsWith(' met') } : undefined;
}

/** Posts what a commit did to the goal's workers, who each get it once, with their next hook. */
export function announce({ activities }: Daemon, { before, state, entries }: Commit): void {
  for (const entry of entries) {
    const { action, goal_id, actor } = entry;
    if (action === 'drafted' && state.draft && actor.session && (actor.via === 'tool' || actor.via === 'terminal')) {
      activities.post(actor.session, { notice: describeDraft(state.draft, 'slash'), draft: state.draft.draft_id });
    }
    const goal = before.goals.find(({ id }) => id === goal_id);
    for (const { id } of goal && action === 'achieved' ? liveWorkers(before, goal) : []) {
      const activity = activities.of(id);
      activity.mail = activity.mail.filter(({ isProgress }) => !isProgress);
    }
    const letter = goal && isLive(goal) && letterFor(entry);
    if (!letter || (action === 'criterion met' && goal.start === 'unknown')) continue;
    const edited = action === 'edited' && actor.role === 'user' && state.goals.find(({ id }) => id === goal_id);
    const context = edited ? `${letter.context}\n${clip(termsText(edited, true), 8_000)}` : letter.context;
    for (const { id } of liveWorkers(before, goal)) {
      // Whoever typed the command has seen its answer.
      activities.post(id, id === actor.session ? { context } : { ...letter, context });
    }
  }
}
