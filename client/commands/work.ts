import { existsSync } from 'node:fs';
import { requireMove } from '../../shared/goal/moves.ts';
import type { Task } from '../../shared/goal/schema.ts';
import type { MethodName, ParamsInput } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { type Context, listFlag, type Run } from './command.ts';

/** With no live goal there is nothing to record, and no daemon should start to say so. */
async function record<Name extends MethodName>(
  { connection, session }: Context,
  method: Name,
  params: ParamsInput<Name>,
) {
  if (!existsSync(connection.paths.live)) {
    requireMove((await readStatus(connection, session)).goal, 'record progress on');
  }
  return call(connection, method, { ...params, session });
}

const told = (verb: string, task: Task) => ({ text: `${verb} ${task.id}: ${oneLine(task.description)}`, json: task });

export const note: Run = async (context) => {
  const [text = ''] = context.args;
  return { text: 'Noted.', json: { noted: await record(context, 'goal.note', { text }) } };
};

export const addTask: Run = async (context) => {
  const [description = ''] = context.args;
  const criteria = listFlag(context.flags, 'for').flatMap((ids) => ids.split(','));
  return told('Added', await record(context, 'task.add', { description, criteria }));
};

export const startTask: Run = async (context) =>
  told('Started', await record(context, 'task.start', { id: context.args[0] ?? '' }));

export const finishTask: Run = async (context) =>
  told('Done', await record(context, 'task.done', { id: context.args[0] ?? '' }));

export const failTask: Run = async (context) => {
  const [id = '', reason = ''] = context.args;
  const { text, task } = await record(context, 'task.fail', { id, reason });
  return { text, json: task };
};

export const claim: Run = async (context) => {
  const [id = '', evidence = ''] = context.args;
  await record(context, 'goal.claim', { id, evidence });
  return { text: `Claimed ${id}. The user signs it off once everything else is met.`, json: { claimed: id } };
};

export const snooze: Run = async (context) => {
  const [duration = '', reason = ''] = context.args;
  const { text } = await record(context, 'goal.snooze', { duration, reason });
  return { text, json: { snoozed: duration } };
};
