import * as z from 'zod';
import { alarmSchema, draftSchema, goalSchema, sessionSchema } from '../../goal/schema.ts';
import { IDLE_STATES } from '../../goal/waking.ts';
import { method } from './definition.ts';
import { ownGoal, told, waitMs } from './fields.ts';

const sweep = z.boolean().default(true).describe('look at the files first, so that `stop` is about them as they stand');

const statusSchema = z.object({
  goal: goalSchema.nullable(),
  draft: draftSchema.nullable(),
  alarm: alarmSchema.nullable().describe('the most pressing of the alarms'),
  alarms: z.array(alarmSchema).describe('every alarm that is sounding, the most pressing first'),
  daemon: z.object({ running: z.boolean(), pid: z.number().nullable(), socket: z.string() }),
  root: z.string(),
  session_goals: z.array(goalSchema),
  sessions: z.array(sessionSchema.omit({ transcript: true }).extend({ role: z.string(), task: z.string().nullable() })),
  stop: z.object({ answer: z.enum(['allow', 'hold', 'wait', 'achieve', 'block']), why: z.string() }),
  idle: z
    .enum(IDLE_STATES)
    .nullable()
    .describe('what the workers wait for, if the goal is active and none of them is at work'),
  evaluating: z.boolean().describe('a round is under way, or its outcome is being settled'),
  verifying: z.string().nullable().describe('what goald is doing now that the checks pass'),
  checking: z.array(z.string()).describe('the criteria whose checks run now'),
  queued: z.array(z.string()).describe('those that the current round has yet to run'),
  problems: z.array(z.string()),
  version: z.number().describe('rises with every change; see goal.changed'),
});

export type Status = z.output<typeof statusSchema>;

export const readingMethods = {
  'goal.status': method({
    summary: 'The goal, the draft, the alarm, the sessions and what a Stop would get. Runs nothing.',
    access: 'anyone',
    verb: 'status',
    quiet: true,
    params: { sweep, ...ownGoal },
    result: statusSchema,
  }),
  'goal.changed': method({
    summary: 'As goal.status, once version is no longer `after`, or wait_ms has passed.',
    access: 'anyone',
    waits: true,
    quiet: true,
    params: { after: z.number(), wait_ms: waitMs.default(30_000), sweep, ...ownGoal },
    result: statusSchema,
  }),
  'goal.describe': method({
    summary: 'Shows the goal, its criteria and what is left.',
    access: 'anyone',
    quiet: true,
    tool: 'get_goal',
    params: ownGoal,
    result: told.extend({
      terms: z.string().nullable().describe('for a system prompt: unchanged while the terms are'),
      standing: z.string().nullable().describe('for the end of the conversation'),
    }),
  }),
};
