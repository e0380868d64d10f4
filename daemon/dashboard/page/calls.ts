import { alarmId, needsUser } from '../../../shared/runs/run.ts';
import { oneLine, plural } from '../../../shared/text.ts';
import { outlineOf, type View } from '../api.ts';
import { headlineOf } from './headline.ts';
import { goalLabel } from './labels.ts';
import { goalLink, runLink } from './route.ts';
import { isOpen, runLabel } from './run-labels.ts';

// What needs the user. The title says so exactly when the page shows why.

/** Which parts of a view are on the page. */
export interface Showing {
  goal: boolean;
  draft: boolean;
  board: boolean;
}

export interface Call {
  why: string;
  subject: string;
  link: string;
  goalId?: string;
  /** The page shows it in full, and so needs no banner. */
  isShown: boolean;
}

function callsOfRuns({ runs, run: own }: View, shown: Showing): Call[] {
  const waiting = runs.filter((run) => isOpen(run) && needsUser(run) && !(shown.goal && run.id === own?.id));
  const [first] = waiting;
  if (!first) return [];
  const call =
    waiting.length > 1
      ? { why: 'Waiting for you', subject: plural(waiting.length, 'run'), link: '#runs' }
      : { why: 'A run needs you', subject: first.statement, link: runLink(first.id), goalId: alarmId(first) };
  return [{ ...call, isShown: shown.board }];
}

export function callsOf(view: View, shown: Showing): Call[] {
  const { goal, draft, others, runs, run } = view;
  const calls: Call[] = [];
  const headline = goal && (shown.goal || !run) ? headlineOf(goal, view) : undefined;
  const subject = goal?.statement ?? run?.statement ?? '';
  if (headline?.needsUser || (shown.goal && run && isOpen(run) && needsUser(run))) {
    calls.push({ why: headline?.text ?? '', subject, link: '#goal', goalId: goal?.id, isShown: shown.goal });
  }
  if (draft) {
    const [statement = ''] = draft.terms.split('\n', 1);
    calls.push({ why: 'A draft awaits your approval', subject: statement, link: '#goal', isShown: shown.draft });
  }
  for (const { id, statement, status, ready } of others) {
    if (status !== 'blocked' || runs.some(({ goal_id }) => goal_id === id)) continue;
    const why = `Another goal ${ready ? 'is ready for sign-off' : 'is blocked'} and needs you`;
    calls.push({ why, subject: statement, link: goalLink(id), goalId: id, isShown: false });
  }
  return [...calls, ...callsOfRuns(view, shown)];
}

/** So that a tab in the background tells enough. */
export function titleOf(view: View, shown: Showing): string {
  const { goal, alarm, project, run } = view;
  const [call] = callsOf(view, shown);
  if (call) return `Needs you · ${oneLine(call.subject)}`;
  if (alarm) return `${alarm.kind === 'achieved' ? 'Achieved' : 'Needs you'} · ${oneLine(alarm.statement)}`;
  if (shown.goal && run) return `${runLabel(run).text} · ${oneLine(run.statement)}`;
  if (!goal || view.isPast || shown.board) return `${project} · goald`;
  return `${goalLabel(outlineOf(goal)).text} · ${oneLine(goal.statement)}`;
}
