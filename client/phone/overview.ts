import { isLive, statusName } from '../../shared/goal/queries.ts';
import type { Env } from '../../shared/project/paths.ts';
import { isDone, isParked, type Run } from '../../shared/runs/run.ts';
import { stateName } from '../../shared/runs/summary.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { readStatus } from '../connection/status.ts';
import type { Message } from './messages.ts';
import { connectionTo, goalsIn, liveRoots, placeOf } from './projects.ts';
import { allRuns } from './runs.ts';

/** Telegram takes 100 buttons on a message, and a phone shows far fewer. */
const BUTTONS = 30;

/** One goal or run in the list. */
interface Row {
  place: string;
  state: string;
  statement: string;
  needsUser: boolean;
  /** Where to open it, while it can be steered. */
  goal?: { root: string; goal_id: string };
}

async function rowsOfProject(root: string, env: Env): Promise<Row[]> {
  const status = await readStatus(connectionTo(root, env));
  const isRinging = (id: string) => status.alarms.some(({ goal_id }) => goal_id === id);
  return goalsIn(status)
    .filter((goal) => !goal.run && (isLive(goal) || isRinging(goal.id)))
    .map((goal) => {
      const isStalled = goal.status === 'active' && isRinging(goal.id);
      return {
        place: placeOf(root, null),
        state: isStalled ? 'stalled' : statusName(goal),
        statement: goal.statement,
        needsUser: isStalled || goal.status === 'blocked',
        goal: isLive(goal) ? { root, goal_id: goal.id } : undefined,
      };
    });
}

const rowOfRun = (run: Run): Row => ({
  place: placeOf(run.root, run),
  state: stateName(run),
  statement: run.statement,
  needsUser: isParked(run) && run.needs !== 'nothing',
  goal: run.goal_id && !isDone(run) ? { root: run.root, goal_id: run.goal_id } : undefined,
});

const unreadable = (place: string): Row[] => [{ place, state: 'cannot be read', statement: '', needsUser: true }];

/** The answer to /status: every live goal and every run, those that need the user first. */
export async function overview(env: Env): Promise<Message> {
  const lists = await Promise.all(liveRoots(env).map((root) => rowsOfProject(root, env).catch(() => unreadable(root))));
  const rows = [...lists.flat(), ...(await allRuns(env)).map(rowOfRun)].sort(
    (a, b) => Number(b.needsUser) - Number(a.needsUser),
  );
  const entries = rows.map(({ place, state, statement }, index) =>
    `${index + 1}. ${oneLine(place)}: ${state}\n${clip(oneLine(statement), 100)}`.trim(),
  );
  const buttons = rows.flatMap(({ place, goal }, index) =>
    goal ? { label: `${index + 1}. ${oneLine(place)}`, action: { name: 'show', ...goal } as const } : [],
  );
  return { text: entries.join('\n\n') || 'No goal is live, and there is no run.', buttons: buttons.slice(0, BUTTONS) };
}
