import * as z from 'zod';

/** Ties a goal to the run that works on it. */
export const runLinkSchema = z.object({
  id: z.string(),
  branch: z.string().nullable().describe("null for a run in place, which commits to no branch of the user's"),
  checkout: z.string().describe("the root of the user's own project"),
  variables: z.record(z.string(), z.string().nullable()).default({}).describe('what the set-up changed or removed'),
  is_parked: z.boolean().default(false).describe('no agent will start soon, so the daemon need not stay'),
  commit: z
    .object({
      tree: z.string(),
      id: z.string().nullable().describe('null if git refused it'),
      failure: z
        .object({ reason: z.string(), excerpt: z.string(), log: z.string().nullable(), signature: z.string() })
        .nullable(),
    })
    .nullable()
    .default(null)
    .describe('the last commit of the work, and how it fared in a clean checkout'),
});

export type RunLink = z.output<typeof runLinkSchema>;
export type CommitFailure = NonNullable<NonNullable<RunLink['commit']>['failure']>;
