import { seenMark } from '../../shared/goal/seen.ts';
import type { Env } from '../../shared/project/paths.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { goalMessage } from './goal-message.ts';
import type { Action, Message, Offer, Shown } from './messages.ts';
import { connectionTo, type Found, findGoal } from './projects.ts';
import { readSignOff } from './sign-off.ts';

// All that the phone can do. None of it sets a goal, changes its terms or approves a command.

const GONE: Message = { text: 'That goal has been replaced or removed, so nothing was done.', buttons: [] };
const MOVED_ON = 'Nothing was done, since the goal has changed after that message. This is how it stands now.';

/** Most sign-offs are settled by then. A notice tells of the rest. */
const VERDICT_WAIT_MS = 5_000;

const DONE = { pause: 'Paused.', resume: 'Resumed.', unblock: 'Resumed.', accept: 'Signed off.' };

/** The params that make the daemon refuse a call, should the goal change at the last moment. */
type Selector = { session?: string; seen: string };

async function isAsShown(found: Found, { seen, work }: Shown): Promise<boolean> {
  return seenMark(found.goal) === seen && (!work || (await readSignOff(found)).work === work);
}

async function standing(root: string, goalId: string, env: Env, lead?: string): Promise<Message> {
  const found = await findGoal(root, goalId, env);
  return found ? goalMessage(found, lead) : GONE;
}

/** Acts only on a goal that is as its message showed it, and gives the message that says how it stands then. */
async function change(
  shown: Shown,
  env: Env,
  done: string,
  act: (found: Found, selector: Selector) => Promise<unknown>,
) {
  const { root, goal_id, seen } = shown;
  const found = await findGoal(root, goal_id, env);
  const isDone =
    found && (await isAsShown(found, shown)) && (await act(found, { session: found.goal.session ?? undefined, seen }));
  return standing(root, goal_id, env, isDone ? done : MOVED_ON);
}

async function silence({ root, kind, statement, before }: Extract<Action, { name: 'silence' }>, env: Env) {
  const connection = connectionTo(root, env);
  const alarm = (await readStatus(connection)).alarms.find(
    (each) => each.kind === kind && each.statement === statement && Date.parse(each.at) <= before,
  );
  const isDone = alarm && (await call(connection, 'alarm.cancel', { only: { goal_id: alarm.goal_id, at: alarm.at } }));
  return { text: isDone ? 'Silenced.' : 'That alarm has ended already.', buttons: [] };
}

async function askReason(shown: Shown, id: string, env: Env): Promise<Message> {
  const found = await findGoal(shown.root, shown.goal_id, env);
  if (!found || !(await isAsShown(found, shown))) return standing(shown.root, shown.goal_id, env, MOVED_ON);
  const text = `Why do you reject ${id} of "${found.goal.statement}"? Reply to this message, and the agent is sent back with that.`;
  return { text, buttons: [], reply: { shown, rejects: id } };
}

export function press(action: Action, env: Env): Promise<Message> {
  switch (action.name) {
    case 'show':
      return standing(action.root, action.goal_id, env);
    case 'silence':
      return silence(action, env);
    case 'ask_reason':
      return askReason(action.shown, action.id, env);
    case 'accept':
      return change(action.shown, env, DONE.accept, ({ connection }, selector) =>
        call(connection, 'goal.accept', { ...selector, wait_ms: VERDICT_WAIT_MS }),
      );
    default:
      return change(action.shown, env, DONE[action.name], ({ connection }, selector) =>
        call(connection, `goal.${action.name}`, selector),
      );
  }
}

export function reply({ shown, rejects }: NonNullable<Offer['reply']>, text: string, env: Env): Promise<Message> {
  return change(shown, env, rejects ? 'Rejected.' : 'Your answer is kept with the goal.', ({ connection }, selector) =>
    rejects
      ? call(connection, 'goal.reject', { ...selector, id: rejects, reason: text })
      : call(connection, 'goal.answer', { ...selector, text }),
  );
}
