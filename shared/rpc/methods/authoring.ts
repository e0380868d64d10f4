import * as z from 'zod';
import { criterionSchema, draftSchema, goalSchema } from '../../goal/schema.ts';
import { criterionTerms, goalTerms } from '../../goal/terms.ts';
import { method } from './definition.ts';
import { approval, id, ownGoal, passing, told } from './fields.ts';

const replace = z.boolean().default(false);

export const authoringMethods = {
  'goal.set': method({
    summary: 'Approves and starts a goal. The baseline is taken before the reply.',
    access: 'user_when_live',
    waits: true,
    verb: 'set',
    params: { ...goalTerms.shape, ...ownGoal, ...approval, replace },
    result: goalSchema,
  }),
  'goal.propose': method({
    summary: 'Drafts a goal for the user to approve. Nothing runs before that.',
    access: 'anyone',
    verb: 'propose',
    tool: 'propose_goal',
    params: { ...goalTerms.shape, ...ownGoal },
    result: told.extend({ draft: draftSchema }),
  }),
  'goal.request': method({
    summary: "Keeps the user's own words and flags for the draft that their session is about to propose.",
    access: 'user',
    verb: 'set',
    params: {
      ...goalTerms.omit({ statement: true, criteria: true, tasks: true }).shape,
      ...ownGoal,
      ...passing,
      replace,
    },
    result: z.boolean(),
  }),
  'goal.approve': method({
    summary: 'Makes the draft the goal. With draft_id, only that very draft.',
    access: 'user',
    waits: true,
    verb: 'approve',
    params: { draft_id: z.string().optional(), ...approval, replace },
    result: goalSchema,
  }),
  'goal.discard': method({
    summary: 'Drops the draft.',
    access: 'user_when_live',
    verb: 'cancel',
    params: {},
    result: z.boolean(),
  }),
  'goal.edit': method({
    summary:
      'Gives the goal new terms. With based_on, the hash of the terms as they were read, a stale edit is refused.',
    access: 'user',
    waits: true,
    verb: 'edit',
    params: { ...goalTerms.omit({ tasks: true }).shape, ...ownGoal, ...approval, based_on: z.string().optional() },
    result: goalSchema,
  }),
  'goal.merge': method({
    summary: 'Adds imported criteria, constraints and sources to the active goal, without duplicates.',
    access: 'user',
    waits: true,
    verb: 'import',
    params: { ...goalTerms.shape, ...ownGoal, ...approval },
    result: goalSchema,
  }),
  'criterion.add': method({
    summary: 'Adds a criterion.',
    access: 'user',
    waits: true,
    verb: 'criterion add',
    params: { ...criterionTerms.omit({ id: true, status: true, met_at: true }).shape, ...ownGoal, ...approval },
    result: criterionSchema,
  }),
  'criterion.remove': method({
    summary: 'Removes a criterion.',
    access: 'user',
    waits: true,
    verb: 'criterion remove',
    params: { id, ...ownGoal },
    result: z.boolean(),
  }),
};
