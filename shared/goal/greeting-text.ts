import type { Notice } from '../rpc/events.ts';
import { type ForUser, tellAll } from '../rpc/notices.ts';
import { clip, formatDuration, oneLine } from '../text.ts';
import { goalFor, isReadyForSignOff, isWorker, statusName } from './queries.ts';
import { heldByRun } from './run-queries.ts';
import type { Goal, State } from './schema.ts';
import { howToContinue } from './why-it-rang.ts';
import { briefing, NO_GOAL } from './wording/briefing.ts';
import { checkbox } from './wording/parts.ts';

function forTheUser(goal: Goal | undefined, works: boolean, now: number): string | undefined {
  if (goal?.status === 'paused' || goal?.status === 'blocked') {
    const reasons = (isReadyForSignOff(goal) ? [] : goal.blockers).map((reason) => clip(oneLine(reason), 500));
    return [`Goal ${statusName(goal)}: ${oneLine(goal.statement)}`, ...reasons, howToContinue(goal)].join('\n');
  }
  if (goal?.status !== 'active') return undefined;
  const age = goal.set_at ? ` (set ${formatDuration(now - Date.parse(goal.set_at))} ago)` : '';
  const part = works
    ? `This session works on it. /goal ${goal.session ? 'pause' : 'leave'} frees it.`
    : `This session stands by. ${goal.run ? heldByRun(goal.run) : '/goal start puts it to work.'}`;
  const boxes = goal.criteria.map((criterion) => clip(checkbox(criterion), 160));
  return [`Goal${age}: ${oneLine(goal.statement)}`, ...boxes, part].join('\n');
}

/** The caller describes any draft, since that takes the shell parser, which a hook must not load without need. */
export function composeGreeting(
  state: State,
  session: string,
  now: number,
  draftText?: string,
): { context: string } & ForUser {
  const goal = goalFor(state, session);
  const works = !!goal && isWorker(goal, session);
  const text = forTheUser(goal, works, now);
  const notices: Notice[] = [];
  if (text ? goal?.status !== 'active' : !draftText) notices.push({ kind: 'no_goal', text: NO_GOAL });
  if (text) notices.push({ kind: 'other', text });
  if (draftText) notices.push({ kind: 'draft', text: text ? `\n${draftText}` : draftText });
  return { context: briefing(goal, session, works), ...tellAll(notices) };
}
