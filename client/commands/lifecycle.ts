import { cannotMove, type Move, requireMove } from '../../shared/goal/moves.ts';
import { isWorker } from '../../shared/goal/queries.ts';
import { afterBlock } from '../../shared/goal/wording/replies.ts';
import type { ParamsInput } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { headline, nextStep } from '../terminal/status-view.ts';
import type { Context, Outcome, Run } from './command.ts';
import { handOver } from './hand-over.ts';

type Lifecycle = 'pause' | 'resume' | 'block' | 'unblock' | 'answer' | 'achieve' | 'abandon';

/** What the user says along with a move. */
type Words = { reason?: string; text?: string };

/** Looks first, so that a move which cannot be made starts no daemon and asks no question. */
async function move(context: Context, name: Lifecycle & Move, words: Words = {}, question?: string): Promise<Outcome> {
  const { connection, session, paint, program } = context;
  const before = requireMove((await readStatus(connection, session)).goal, name);
  if (question) await context.confirm(`${question} "${oneLine(before.statement)}"?`);
  const pass_env = context.flags['pass-env'];
  const moved = await call(connection, `goal.${name}`, {
    session,
    ...words,
    pass_env,
  } as ParamsInput<`goal.${Lifecycle}`>);
  const status = await readStatus(connection, session);
  const { goal } = status;
  if (!moved || !goal) throw cannotMove(goal, name);
  const reasons = [...goal.blockers, ...(goal.ending ? [goal.ending.reason] : [])].map(oneLine);
  const advice = goal.blocked_kind === 'agent' ? afterBlock : nextStep(status, program);
  return { text: [headline(goal, paint), ...reasons, advice].filter(Boolean).join('\n'), json: goal };
}

export const pause: Run = (context) => move(context, 'pause');

export const block: Run = (context) => move(context, 'block', { reason: context.args[0] });

export const achieve: Run = (context) =>
  move(context, 'achieve', { reason: context.args[0] }, 'Without proof, mark as achieved the goal');

export const abandon: Run = (context) =>
  move(context, 'abandon', { reason: context.args[0] ?? 'Abandoned by the user' }, 'Abandon the goal');

export const resume: Run = async (context) => ({
  ...(await move(context, 'resume')),
  prompt: await handOver(context, context.flags.start),
});

/** Typed in a session that worked on the goal, or in any when none does, it also resumes the work. */
async function continueWith(context: Context, name: 'unblock' | 'answer'): Promise<Outcome> {
  const outcome = await move(context, name, { text: context.args[0] });
  const { goal, sessions } = await readStatus(context.connection, context.session);
  const isUnattended = !sessions.some(({ role, ended }) => role === 'worker' && !ended);
  const works = !!goal && isWorker(goal, context.connection.caller.session ?? '');
  const isFree = goal?.status === 'active' && !goal.run;
  const prompt = await handOver(context, isFree && (context.flags.start || works || isUnattended));
  return { ...outcome, prompt, ...(prompt && goal && { text: headline(goal, context.paint) }) };
}

export const unblock: Run = (context) => continueWith(context, 'unblock');

export const answer: Run = (context) => continueWith(context, 'answer');

export const clear: Run = async ({ connection, session, confirm }) => {
  const goal = requireMove((await readStatus(connection, session)).goal, 'clear');
  await confirm(`Clear the ${goal.status} goal "${oneLine(goal.statement)}"?`);
  await call(connection, 'goal.clear', { session });
  return { text: `Goal cleared: ${oneLine(goal.statement)}\nIt stays in the history.`, json: { cleared: goal.id } };
};

export const start: Run = async ({ connection, session, io }) => {
  const goal = requireMove((await readStatus(connection, session)).goal, 'work on');
  const { text: prompt } = await call(connection, 'goal.start', { session });
  return {
    text: `${io ? 'That' : 'This'} session works on the goal: ${oneLine(goal.statement)}`,
    json: { prompt },
    prompt,
  };
};

export const leave: Run = async ({ connection, session, io }) => {
  requireMove((await readStatus(connection, session)).goal, 'leave');
  await call(connection, 'goal.leave', { session });
  return {
    text: `${io ? 'That' : 'This'} session is free of the goal. \`/goal start\` puts it back to work.`,
    json: { left: true },
  };
};
