import * as z from 'zod';
import { MAX } from '../../goal/limits.ts';
import { criterionSchema, resultSchema } from '../../goal/schema.ts';
import { text } from '../../goal/terms.ts';
import { method } from './definition.ts';
import { id, ownGoal, told, waitMs } from './fields.ts';

export const checkingMethods = {
  'goal.evaluate': method({
    summary:
      "Runs the checks and gives each criterion's status. A check that outlasts wait_ms is pending, and runs on.",
    access: 'anyone',
    waits: true,
    params: { wait_ms: waitMs.default(29_000), ...ownGoal },
    result: z.record(z.string(), criterionSchema.shape.status),
  }),
  'goal.check': method({
    summary: 'Runs the checks now and shows what fails.',
    access: 'anyone',
    verb: 'check',
    waits: true,
    tool: 'check_goal',
    params: ownGoal,
    result: told,
  }),
  'check.follow': method({
    summary:
      'Runs one check, or joins its run under way, and gives its new output. Call again with the ticket until exit is given.',
    access: 'anyone',
    waits: true,
    quiet: true,
    params: {
      command: z.string().describe("the check's command, as it would be typed in the caller's folder"),
      ticket: id.optional(),
      ...ownGoal,
    },
    result: z
      .object({
        ticket: id,
        output: z.array(z.object({ stream: z.enum(['stdout', 'stderr']), text: z.string() })),
        exit: z
          .object({ code: z.number(), problem: z.string().optional().describe('why it gave no answer') })
          .optional(),
      })
      .nullable()
      .describe('null if the command is no check of an active goal, or the ticket is unknown'),
  }),
  'goal.verify': method({
    summary: "Runs the goal's commands in a clean checkout of a commit. It changes none of the goal's results.",
    access: 'anyone',
    waits: true,
    params: { rev: text('The revision', 500).default('HEAD'), ...ownGoal },
    result: z.object({
      commit: z.string(),
      passed: z.boolean(),
      has_uncommitted_changes: z.boolean().describe('the commit is HEAD, and the project differs from it'),
      criteria: z.array(
        criterionSchema.pick({ id: true, description: true, final: true }).extend({
          result: resultSchema
            .pick({
              kind: true,
              reason: true,
              exit_code: true,
              figures: true,
              excerpt: true,
              log: true,
              duration_ms: true,
            })
            .nullable()
            .describe('null for a criterion with no command, and for a final check when another fails'),
        }),
      ),
    }),
  }),
  'goal.complete': method({
    summary: 'Claims manual criteria with evidence, then runs the checks. Only passing checks end the goal.',
    access: 'anyone',
    waits: true,
    tool: 'complete_goal',
    params: { claims: z.array(z.object({ id, evidence: text('The evidence', MAX.note) })).default([]), ...ownGoal },
    result: told,
  }),
};
