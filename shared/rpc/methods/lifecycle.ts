import * as z from 'zod';
import { MAX } from '../../goal/limits.ts';
import { goalSchema } from '../../goal/schema.ts';
import { text } from '../../goal/terms.ts';
import { method } from './definition.ts';
import { approval, asSeen, id, ownGoal, passing, reason, sessionId, told } from './fields.ts';

const answer = text('The answer', MAX.note);

export const lifecycleMethods = {
  'goal.block': method({
    summary: 'Calls the user when only they can help, and lets you stop.',
    access: 'anyone',
    verb: 'block',
    tool: 'block_goal',
    params: { reason, ...ownGoal },
    result: z.boolean().describe('false if no goal is active'),
  }),
  'goal.unblock': method({
    summary: 'Continues a blocked goal, with a fresh allowance.',
    access: 'user',
    verb: 'unblock',
    params: { text: answer.optional().describe('as for goal.answer'), ...ownGoal, ...asSeen, ...passing },
    result: z.boolean().describe('false if no goal is blocked'),
  }),
  'goal.answer': method({
    summary:
      'Keeps an answer with the goal, beside its question, and unblocks it. A goal that awaits review refuses it.',
    access: 'user',
    verb: 'answer',
    params: { text: answer, ...ownGoal, ...asSeen, ...passing },
    result: z.boolean().describe('false if no goal is live'),
  }),
  'goal.pause': method({
    summary: 'Stops holding and checking, until goal.resume.',
    access: 'user',
    verb: 'pause',
    params: { ...ownGoal, ...asSeen },
    result: z.boolean().describe('false if no goal is active'),
  }),
  'goal.resume': method({
    summary: 'Continues a paused goal.',
    access: 'user',
    verb: 'resume',
    params: { ...ownGoal, ...asSeen, ...passing },
    result: z.boolean().describe('false if no goal is paused'),
  }),
  'goal.achieve': method({
    summary: "Marks the goal achieved on the user's word. It is recorded as overridden.",
    access: 'user',
    verb: 'achieved',
    params: { reason: reason.default('Manually achieved'), ...ownGoal },
    result: z.boolean().describe('false if no goal is live'),
  }),
  'goal.abandon': method({
    summary: 'Gives the goal up for good.',
    access: 'user',
    verb: 'abandon',
    params: { reason, ...ownGoal },
    result: z.boolean().describe('false if no goal is live'),
  }),
  'goal.clear': method({
    summary: 'Removes the goal. It stays in the history.',
    access: 'user_when_live',
    verb: 'clear',
    params: ownGoal,
    result: z.boolean().describe('false if there is no goal'),
  }),
  'goal.start': method({
    summary: 'Makes a session a worker, and gives the prompt that hands it the goal.',
    access: 'user',
    verb: 'start',
    params: ownGoal,
    result: told,
  }),
  'goal.leave': method({
    summary: 'Frees a session from the goal.',
    access: 'user',
    verb: 'leave',
    params: ownGoal,
    result: z.boolean(),
  }),
  'goal.follow': method({
    summary: 'Gives the calling session its own goal as another branch of its conversation had it. Approves nothing.',
    access: 'user',
    verb: 'set',
    params: {
      bookmark: z.object({ session: sessionId, goal: id, terms: id }).nullable().describe('null if it had none'),
      env: approval.env,
    },
    result: goalSchema.nullable(),
  }),
};
