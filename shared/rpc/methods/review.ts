import * as z from 'zod';
import { criterionSchema, findingSchema, goalSchema } from '../../goal/schema.ts';
import { method } from './definition.ts';
import { asSeen, id, ownGoal, reason, waitMs } from './fields.ts';

export const reviewMethods = {
  'goal.review': method({
    summary: 'Changes to tests and checks since the baseline, with their diff, and the claims that await sign-off.',
    access: 'anyone',
    verb: 'review',
    waits: true,
    params: { work_diff: z.boolean().default(false).describe('also give the diff of all the work'), ...ownGoal },
    result: z.object({
      work_diff: z.string().optional().describe('from the starting tree; absent if that was not saved'),
      findings: z.array(findingSchema),
      diff: z.string(),
      reason: z.string().nullable(),
      claims: z.array(criterionSchema),
    }),
  }),
  'goal.diff': method({
    summary: 'The work on a live goal, file by file. Unlike goal.review, it changes nothing.',
    access: 'anyone',
    waits: true,
    params: ownGoal,
    result: z.object({
      tree: z.string().describe('names the files as they stand'),
      files: z
        .array(z.object({ path: z.string(), patch: z.string() }))
        .nullable()
        .describe('null if the starting tree was not saved'),
      left_out: z.array(z.string()).describe('the changed files past the limit of 4 MB'),
    }),
  }),
  'goal.accept': method({
    summary: 'Signs off a manual criterion, or "tests" (which moves the baseline), or all that awaits review.',
    access: 'user',
    waits: true,
    verb: 'accept',
    params: { id: id.optional(), wait_ms: waitMs.default(29_000), ...ownGoal, ...asSeen },
    result: goalSchema,
  }),
  'goal.reject': method({
    summary: 'Rejects a claim, or "tests", and sends the agent back with the reason.',
    access: 'user',
    waits: true,
    verb: 'reject',
    params: { id, reason, ...ownGoal, ...asSeen },
    result: goalSchema,
  }),
};
