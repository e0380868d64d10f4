import parseDuration from 'parse-duration';
import * as z from 'zod';
import { badInput } from '../errors.ts';
import { plain } from '../text.ts';
import { MAX } from './limits.ts';
import { reviewerChoice } from './reviewer-choice.ts';

/** Text from a person or a model: trimmed, with no control characters, neither blank nor over-long. */
export const text = (what: string, max: number, advice = 'Shorten it.') =>
  z
    .string({ error: (issue) => (issue.input === undefined ? `${what} is missing.` : `${what} must be text.`) })
    .overwrite((value) => plain(value).trim())
    .min(1, `${what} cannot be blank. Say it in a few words.`)
    .refine((value) => value.length <= max || [...value].length <= max, `${what} is over ${max} characters. ${advice}`);

const DURATION_ADVICE = 'Write a duration with its unit, such as 90s, 20m or 2h, of at most 21 days.';
const WITH_UNITS = /^\s*(\d+(\.\d+)?\s*[a-z]+\s*)+$/i;

/** "20m", or milliseconds as a number. */
export const duration = z
  .union([z.string(), z.number()], DURATION_ADVICE)
  .transform((value) => (typeof value === 'number' ? value : WITH_UNITS.test(value) ? parseDuration(value) : null))
  .pipe(z.number(DURATION_ADVICE).positive(DURATION_ADVICE).max(MAX.durationMs, DURATION_ADVICE));

/** A bare number counts milliseconds. A small one that makes no whole second, such as 600 or 3600, was meant as seconds. */
export function requireMeantAsMs(value: unknown, name: string): void {
  if (typeof value !== 'number' || value >= 10_000 || value % 1_000 === 0) return;
  throw badInput(`${name}: ${value} would mean ${value} milliseconds. Write its unit: "${value}s" or "${value}ms".`);
}

export const wholeNumber = z.int('Give a whole number above zero.').positive('Give a whole number above zero.');

export const globs = z.array(text('A path or glob', 500)).max(MAX.listItems);

const items = (what: string) =>
  z.array(text(what, MAX.item)).max(MAX.listItems, `A goal holds at most ${MAX.listItems} of these. Remove some.`);

export const setupCommand = text('A setup command', MAX.command);

export const criterionTerms = z.strictObject({
  id: z
    .string()
    .regex(/^[\w.-]{1,40}$/, 'Use a short id such as c1.')
    .optional(),
  description: text("A criterion's description", MAX.command),
  verify_command: text('A check command', MAX.command).nullish(),
  verify_pattern: z.string().min(1).max(1_000).nullish(),
  verify_report: text('A report path', 500).nullish(),
  verify_expect: text('An expectation', 200).nullish(),
  inputs: globs.optional(),
  timeout: duration.optional(),
  parallel: z.boolean().optional(),
  final: z.boolean().optional().describe('it runs only once all else passes'),
  serve: text('A server command', MAX.command).nullish().describe('a server that is up while the command runs'),
  ready: text('A ready URL', 500).nullish().describe('answers once that server is ready'),
  cwd: z.string().optional().describe('from the project root; by default, where the goal is set'),
  // Criteria copied from a context.json carry these. Only checks decide them.
  status: z.string().optional().describe('ignored'),
  met_at: z.string().nullish().describe('ignored'),
});

export const taskTerms = z.object({
  description: text('A task', MAX.item),
  criteria: z.array(z.string()).max(MAX.criteria).optional(),
});

/** What the user asks for, as written in `goalctl set --file`. */
export const goalTerms = z.strictObject({
  statement: text('Goal statement', MAX.statement, 'Shorten it, and put the detail in a brief (--brief FILE).'),
  brief: z.string().max(MAX.brief, `The brief is over ${MAX.brief} characters. Shorten it.`).nullish(),
  criteria: z
    .array(criterionTerms)
    .max(MAX.criteria, `A goal holds at most ${MAX.criteria} criteria. Split it into several goals.`)
    .default([]),
  tasks: z
    .array(z.union([taskTerms.shape.description.transform((description) => ({ description })), taskTerms]))
    .max(MAX.tasks)
    .default([]),
  constraints: items('A constraint').default([]),
  risks: items('A risk').default([]),
  open_questions: items('An open question').default([]),
  sources: z
    .array(z.object({ path: text("A source's path", 500), brief: z.string().max(MAX.item) }))
    .max(MAX.sources)
    .default([]),
  tests_may_change: globs.default([]),
  limits: z
    .strictObject({ stops: wholeNumber.optional(), time: duration.optional(), tokens: wholeNumber.optional() })
    .default({}),
  reviewer: reviewerChoice.nullish(),
  reviewer_command: text('A reviewer command', MAX.command).nullish(),
  green_is_done: z.boolean().optional(),
  may_fail: items("A test's name").optional().describe('tests whose failure does not count'),
  no_new_failures: z.boolean().optional().describe('the failures that were there at the start do not count'),
  new_tests: z.boolean().optional().describe('for a feature or a bug fix: a new test must fail without the change'),
  setup: setupCommand.nullish().describe("installs the checks' dependencies in a scratch copy"),
});

export type GoalTerms = z.output<typeof goalTerms>;
export type GoalTermsInput = z.input<typeof goalTerms>;
export type CriterionTerms = z.output<typeof criterionTerms>;
export type TaskTerms = z.output<typeof taskTerms>;

/** Parses outside input, or throws one line for each thing that is wrong with it. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, source = ''): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.slice(0, 5).map((issue) => {
    const advice = issue.code === 'unrecognized_keys' ? '. Check its spelling, or remove it.' : '';
    const isNamed = issue.path.length === 0 || issue.message.startsWith('Goal statement');
    return `${source}${isNamed ? '' : `${issue.path.join('.')}: `}${issue.message}${advice}`;
  });
  throw badInput(lines.join('\n'));
}
