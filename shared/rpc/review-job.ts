import * as z from 'zod';
import type { Feedback, Host } from '../goal/schema.ts';

/** What a reviewer is told. All of it is masked. */
export interface ReviewInput {
  statement: string;
  brief: string | null;
  criteria: { id: string; description: string; command: string | null; result: string | null; claim: string | null }[];
  constraints: string[];
  /** The user's answers and rejections, which may have changed what the job is. */
  user_feedback: Pick<Feedback, 'kind' | 'about' | 'text'>[];
  diff: string;
}

/** One review, as the daemon leaves it in `job.json` for the reviewer's process. */
export interface ReviewJob {
  ticket: string;
  root: string;
  reviewer: { command: string } | { host: Host; model?: string };
  input: ReviewInput;
}

export const jobFile = (folder: string): string => `${folder}/job.json`;

/** The copy of the project's files that a host may read. */
export const readingFolder = (folder: string): string => `${folder}/project`;

const concern = z.object({ path: z.string(), line: z.number().nullish(), reason: z.string().trim().min(1) });

/** What a reviewer must print. */
export const verdictSchema = z
  .object({ verdict: z.enum(['ok', 'concerns']), concerns: z.array(concern).nullish() })
  .refine(({ verdict, concerns }) => verdict === 'ok' || concerns?.length);

/** How a review ended: with the reviewer's last words, or with an error. */
export const reviewEnd = z.object({
  answer: z.string().default(''),
  error: z.object({ detail: z.string(), response: z.string().optional() }).optional(),
  tokens: z.number().min(0).default(0),
  cost_usd: z.number().min(0).optional(),
});

export type ReviewEnd = z.output<typeof reviewEnd>;
export type Concern = z.output<typeof concern>;
