import * as z from 'zod';
import { MAX } from '../goal/limits.ts';
import {
  alarmSchema,
  criterionSchema,
  draftSchema,
  findingSchema,
  goalSchema,
  HOSTS,
  resultSchema,
  sessionSchema,
  taskSchema,
} from '../goal/schema.ts';
import { criterionTerms, duration, goalTerms, taskTerms, text } from '../goal/terms.ts';
import { sessionEvent, sessionReply } from './events.ts';
import { reviewEnd } from './review-job.ts';

const sessionId = z.string().regex(/^\w[\w.:@-]{0,199}$/, 'A session id has only letters, digits and . _ : @ -');

const environment = z.record(z.string(), z.string().optional()).optional();

/** Every method takes this beside its own params. Without it, the caller is the user. */
export const callerSchema = z.object({
  via: z.enum(['terminal', 'slash', 'dialog', 'dashboard', 'hook', 'tool', 'rpc']).default('rpc'),
  host: z.enum(HOSTS).optional(),
  session: sessionId.optional(),
  pid: z.int().positive().optional().describe("the host's process"),
  cwd: z.string().optional(),
  has_terminal: z.boolean().optional().describe('a person reads the answer, so a new goal has a reviewer by default'),
  env: environment.describe('its secrets are masked in what the caller says, and restore those that a restart lost'),
});

export type Caller = z.output<typeof callerSchema>;

/** `user_when_live`: the agent's too, while no goal is live. */
export type Access = 'anyone' | 'user' | 'user_when_live';

interface Definition<Shape, Result> {
  summary: string;
  access: Access;
  params: Shape;
  result: Result;
  /** The `goalctl` command that calls it. The guard and `init` read who may run that command from `access`. */
  verb?: string;
  /** Offers the method to models as a tool, less its `session` param. */
  tool?: string;
  /** The reply waits for checks, a sound or a change, so its time says nothing about the daemon's speed. */
  waits?: true;
  /** Called so often that a call is logged at debug level only. */
  quiet?: true;
}

const method = <Shape extends z.ZodRawShape, Result extends z.ZodType>(definition: Definition<Shape, Result>) => ({
  ...definition,
  params: z.strictObject(definition.params),
});

const ownGoal = { session: sessionId.optional().describe("act on this session's own goal") };
const reason = text('The reason', MAX.item);
const id = z.string().min(1).max(500);

const passing = {
  pass_env: z
    .array(z.string().regex(/^[A-Za-z_]\w{0,199}$/, 'Give the name of a variable, without its value.'))
    .max(MAX.listItems)
    .default([])
    .describe('variables that the checks get with their present values, even if they are withheld by default'),
};
const approval = {
  ...passing,
  allow: z.boolean().default(false).describe('approve commands that are not on the allow list'),
  env: environment.describe('the environment that checks get'),
};
const replace = z.boolean().default(false);
const sweep = z.boolean().default(true).describe('look at the files first, so that `stop` is about them as they stand');
const waitMs = z.number().min(0).max(MAX.durationMs);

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
  evaluating: z.boolean().describe('a round is under way, or its outcome is being settled'),
  verifying: z.string().nullable().describe('what goald is doing now that the checks pass'),
  checking: z.array(z.string()).describe('the criteria whose checks run now'),
  queued: z.array(z.string()).describe('those that the current round has yet to run'),
  problems: z.array(z.string()),
  version: z.number().describe('rises with every change; see goal.changed'),
});

export type Status = z.output<typeof statusSchema>;

/** What a model reads, in place of the whole goal. */
const told = z.object({ text: z.string() });

export const methods = {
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
  'goal.progress': method({
    summary: 'Records a note; adds, starts, finishes or fails tasks.',
    access: 'anyone',
    tool: 'update_progress',
    params: {
      note: text('The note', MAX.note).optional(),
      add: z.array(taskTerms.shape.description).max(MAX.listItems).default([]),
      start: id.optional(),
      done: id.optional(),
      fail: z.object({ id, reason }).optional(),
      ...ownGoal,
    },
    result: told,
  }),
  'goal.note': method({
    summary: 'Adds a note to the progress log.',
    access: 'anyone',
    verb: 'note',
    params: { text: text('The note', MAX.note), ...ownGoal },
    result: z.boolean(),
  }),
  'goal.claim': method({
    summary: 'Claims a manual criterion, for the user to accept or reject.',
    access: 'anyone',
    verb: 'claim',
    params: { id, evidence: text('The evidence', MAX.note), ...ownGoal },
    result: z.boolean(),
  }),
  'goal.snooze': method({
    summary: 'Lets you stop for a time (such as 15m) while you wait for something.',
    access: 'anyone',
    verb: 'snooze',
    tool: 'snooze_goal',
    params: { duration, reason, ...ownGoal },
    result: told,
  }),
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
    params: { ...ownGoal, ...passing },
    result: z.boolean().describe('false if no goal is blocked'),
  }),
  'goal.pause': method({
    summary: 'Stops holding and checking, until goal.resume.',
    access: 'user',
    verb: 'pause',
    params: ownGoal,
    result: z.boolean().describe('false if no goal is active'),
  }),
  'goal.resume': method({
    summary: 'Continues a paused goal.',
    access: 'user',
    verb: 'resume',
    params: { ...ownGoal, ...passing },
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
  'goal.accept': method({
    summary: 'Signs off a manual criterion, or "tests" (which moves the baseline), or all that awaits review.',
    access: 'user',
    waits: true,
    verb: 'accept',
    params: { id: id.optional(), wait_ms: waitMs.default(29_000), ...ownGoal },
    result: goalSchema,
  }),
  'goal.reject': method({
    summary: 'Rejects a claim, or "tests", and sends the agent back with the reason.',
    access: 'user',
    waits: true,
    verb: 'reject',
    params: { id, reason, ...ownGoal },
    result: goalSchema,
  }),
  'task.add': method({
    summary: 'Adds a task.',
    access: 'anyone',
    verb: 'task add',
    params: { ...taskTerms.shape, ...ownGoal },
    result: taskSchema,
  }),
  'task.start': method({
    summary: 'Gives a task to the calling session.',
    access: 'anyone',
    verb: 'task start',
    params: { id, ...ownGoal },
    result: taskSchema,
  }),
  'task.done': method({
    summary: 'Finishes a task.',
    access: 'anyone',
    verb: 'task done',
    params: { id, ...ownGoal },
    result: taskSchema,
  }),
  'task.fail': method({
    summary: 'Records a failed approach. The third in a row blocks the goal.',
    access: 'anyone',
    verb: 'task fail',
    params: { id, reason, ...ownGoal },
    result: told.extend({ task: taskSchema }),
  }),
  'alarm.play': method({
    summary: 'Plays a sound once.',
    access: 'user',
    waits: true,
    verb: 'alarm test',
    params: { kind: z.enum(['achieved', 'blocked', 'met', 'regressed']).default('achieved') },
    result: z.boolean().describe('false if no player worked'),
  }),
  'alarm.cancel': method({
    summary: 'Silences every alarm.',
    access: 'user',
    verb: 'silence',
    params: {},
    result: z.boolean().describe('false if none was sounding'),
  }),
  'alarm.bell': method({
    summary: 'For a host that can ring its terminal at any time.',
    access: 'anyone',
    params: {},
    result: z.boolean().describe('true once for each alarm that no player sounded'),
  }),
  'alarm.probe': method({
    summary: 'Finds the audio player that works. With notify, also sends a test notice through each channel.',
    access: 'user',
    waits: true,
    verb: 'alarm test',
    params: { notify: z.boolean().default(false) },
    result: z.object({
      player: z.string().nullable(),
      failures: z.array(z.string()),
      muted: z.boolean(),
      notices: z.array(z.object({ channel: z.string(), error: z.string().optional() })),
    }),
  }),
  'session.event': method({
    summary: "Tells goald what happened in the caller's session, and gets what the host should do.",
    access: 'anyone',
    quiet: true,
    params: {
      event: sessionEvent,
      subagent: z.boolean().default(false),
      transcript: z.string().optional().describe("the host's transcript, read for token usage"),
    },
    result: sessionReply,
  }),
  'reviewer.offer': method({
    summary:
      "Offers to start the reviewer with the caller's sign-in. Answers once a review is due, with its job's folder.",
    access: 'anyone',
    waits: true,
    quiet: true,
    params: { model: z.string().max(300).optional().describe("the worker's"), ...ownGoal },
    result: z.string().nullable(),
  }),
  'reviewer.attend': method({
    summary: "Held open by the reviewer's process. Answers when the review is no longer wanted.",
    access: 'anyone',
    waits: true,
    quiet: true,
    params: { ticket: id },
    result: z.boolean(),
  }),
  'reviewer.finish': method({
    summary: "Gives the reviewer's answer, or the error that it ended on.",
    access: 'anyone',
    params: { ticket: id, ...reviewEnd.shape },
    result: z.boolean(),
  }),
  'dashboard.open': method({
    summary: 'Serves the dashboard on loopback, and gives its address with the token.',
    access: 'user',
    verb: 'dashboard',
    params: { env: approval.env },
    result: z.object({ url: z.string() }),
  }),
  'daemon.stop': method({
    summary: 'Ends the daemon and its checks. The goal stays.',
    access: 'user_when_live',
    verb: 'daemon stop',
    params: {},
    result: z.boolean(),
  }),
  'rpc.discover': method({
    summary: 'This table, as an OpenRPC document.',
    access: 'anyone',
    params: {},
    result: z.record(z.string(), z.unknown()),
  }),
};

export type MethodName = keyof typeof methods;
export type ParamsInput<Name extends MethodName> = z.input<(typeof methods)[Name]['params']>;
export type Params<Name extends MethodName> = z.output<(typeof methods)[Name]['params']>;
export type Result<Name extends MethodName> = z.output<(typeof methods)[Name]['result']>;
