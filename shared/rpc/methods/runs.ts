import * as z from 'zod';
import { runLinkSchema } from '../../goal/run-link.ts';
import { alarmSchema, goalSchema } from '../../goal/schema.ts';
import { goalTerms } from '../../goal/terms.ts';
import { checkingMethods } from './checking.ts';
import { method } from './definition.ts';
import { approval, environment, id, waitMs } from './fields.ts';

const link = runLinkSchema.pick({ id: true, branch: true, checkout: true });

/** What `goalctl run` and the runner ask of a daemon. */
export const runMethods = {
  'run.preview': method({
    summary: 'The goal that these terms describe, held to the rules of goal.set. Nothing is saved or run.',
    access: 'user',
    verb: 'run',
    params: { ...goalTerms.shape, ...approval, is_on_host: z.boolean().describe('a host can review its own work') },
    result: goalSchema,
  }),
  'run.check_base': method({
    summary: 'As goal.verify, for a goal from run.preview that has not begun.',
    access: 'user',
    verb: 'run',
    waits: true,
    params: { goal: goalSchema, rev: id, env: environment },
    result: checkingMethods['goal.verify'].result,
  }),
  'run.begin': method({
    summary:
      "Makes a goal from run.preview this project's goal. With set_up, first installs what a new worktree needs.",
    access: 'user',
    verb: 'run',
    waits: true,
    params: { goal: goalSchema, run: link, set_up: z.boolean(), replace: z.boolean(), env: environment },
    result: goalSchema,
  }),
  'run.attach': method({
    summary: 'Says that this run works on the goal now. With null, makes it an ordinary goal again.',
    access: 'user',
    verb: 'run',
    params: { run: link.nullable(), time_ms: waitMs.optional().describe('for a goal that has no time budget') },
    result: z.boolean(),
  }),
  'run.verdict': method({
    summary: "A Stop for the caller's session, whose process has ended. A hold that it never read is given again.",
    access: 'anyone',
    waits: true,
    params: {},
    result: z.object({ hold: z.string().nullable(), is_verifying: z.boolean() }),
  }),
  'run.release': method({
    summary: "Ends the workers' sessions, whose processes the runner has ended. That stops the goal's clock.",
    access: 'user',
    verb: 'run',
    params: {},
    result: z.boolean(),
  }),
  'run.retry': method({
    summary: 'Continues a goal that is blocked for no progress, on what is left of its budgets.',
    access: 'user',
    verb: 'run',
    params: {},
    result: z.boolean(),
  }),
  'run.park': method({
    summary: 'Commits work that is not proven, with no hooks or signing, and lets the daemon exit.',
    access: 'user',
    verb: 'run',
    waits: true,
    params: {},
    result: z.string().nullable().describe('the commit that holds the work'),
  }),
  'run.call': method({
    summary: "Calls the user about a run or the queue, from their own project's daemon.",
    access: 'user',
    verb: 'run',
    params: {
      ...alarmSchema.omit({ at: true, session: true }).shape,
      root: z.string().optional().describe("the project that holds the run's goal"),
    },
    result: z.boolean(),
  }),
  'run.silence': method({
    summary: 'Ends the alarm of a run.call.',
    access: 'user',
    verb: 'run',
    params: { goal_id: id },
    result: z.boolean(),
  }),
};
