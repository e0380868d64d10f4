import * as z from 'zod';
import { MAX } from '../../goal/limits.ts';
import { text } from '../../goal/terms.ts';

// Params and results that methods of several subjects share.

export const sessionId = z.string().regex(/^\w[\w.:@-]{0,199}$/, 'A session id has only letters, digits and . _ : @ -');

export const environment = z.record(z.string(), z.string().optional()).optional();

export const ownGoal = { session: sessionId.optional().describe("act on this session's own goal") };
export const reason = text('The reason', MAX.item);
export const id = z.string().min(1).max(500);

export const passing = {
  pass_env: z
    .array(z.string().regex(/^[A-Za-z_]\w{0,199}$/, 'Give the name of a variable, without its value.'))
    .max(MAX.listItems)
    .default([])
    .describe('variables that the checks get with their present values, even if they are withheld by default'),
};
export const approval = {
  ...passing,
  allow: z.boolean().default(false).describe('approve commands that are not on the allow list'),
  env: environment.describe('the environment that checks get'),
};
export const waitMs = z.number().min(0).max(MAX.durationMs);

/** What a model reads, in place of the whole goal. */
export const told = z.object({ text: z.string() });

export const asSeen = {
  seen: z
    .string()
    .max(100)
    .optional()
    .describe('from the phone: refuse if the goal is no longer as its message showed'),
};
