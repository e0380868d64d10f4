import * as z from 'zod';
import { METRICS } from '../reports/report.ts';
import { DEFAULT_LIMITS, SCHEMA_VERSION } from './limits.ts';
import { runLinkSchema } from './run-link.ts';

/** ISO 8601. Other tools may leave out the zone, so the text is kept as written. */
const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'Expected an ISO 8601 time');
const orNull = <T extends z.ZodType>(schema: T) => schema.nullable().default(null);
const listOf = <T extends z.ZodType>(schema: T) => z.array(schema).default([]);
const count = z.number().min(0).default(0);

const figuresSchema = z.partialRecord(z.enum(METRICS), z.number());

const testsSchema = z.object({
  failed: z.array(z.object({ name: z.string(), cause: z.enum(['assertion', 'load', 'error']) })).describe('up to 50'),
  more_failed: z.string().describe("the other failed tests, each as eight characters of its name's hash"),
  complete: z.boolean().describe('these account for every failure of the run'),
  finished: z.boolean().describe('the runner ran to its end, and loaded every file'),
  skipped: z.array(z.string()).describe('up to 50, where the runner names them'),
  passed: z.array(z.string()).describe('where the runner names them, and there are at most 50'),
});

export const resultSchema = z.object({
  kind: z.enum(['met', 'unmet', 'unknown']).describe('unknown: could not check'),
  reason: z.string(),
  exit_code: z.number().nullable(),
  figures: figuresSchema,
  excerpt: z.string(),
  environment: z.string().nullable().describe('the line that points at a network, permission or program failure'),
  missing: z
    .object({ kind: z.enum(['program', 'package']), name: z.string() })
    .optional()
    .describe('the program that was not found, or the package or module that could not be loaded'),
  tests: testsSchema.optional(),
  excused: z
    .object({ count: z.number(), names: z.array(z.string()).describe('up to 50') })
    .optional()
    .describe('the failed tests that do not count against the check'),
  report_size: z
    .object({ files: z.number(), tests: z.number(), lines: z.number() })
    .optional()
    .describe('of the last finished run of an observed report'),
  signature: z.string().describe('names the output, less its times and addresses'),
  log: z.string().nullable(),
  run: z.string(),
  tree: z.string(),
  commit: z.string().nullable(),
  at: time,
  duration_ms: z.number(),
});

/** How a check stood on the tree that it was approved on. */
const startSchema = z.object({
  state: z
    .enum(['pending', 'unknown', 'passed', 'failed', 'unexamined'])
    .default('pending')
    .describe(
      'unknown: it gave no answer, or a dependency was missing. unexamined: goald could not judge it, so it counts as passed',
    ),
  tree: orNull(z.string()).describe('the saved tree'),
  missing: orNull(z.string()).describe('the program or package that the check lacked there'),
  reason: orNull(z.string()).describe('why it is unexamined'),
  on_environment: z.boolean().default(false).describe('it failed there on the network, a permission or the like'),
  confirmed: z.boolean().default(false).describe('a second run there failed too'),
  tests: testsSchema.optional(),
  passed_too: listOf(z.string()).describe('the hashes of its failed tests that passed in a later run on that tree'),
  lacked_tests: z.boolean().default(false).describe('it failed there only because its test did not exist'),
});

export const criterionSchema = z.object({
  id: z.string().regex(/^[\w.-]{1,40}$/),
  description: z.string(),
  status: z.enum(['pending', 'met', 'failed']).default('pending'),
  verify_command: orNull(z.string()),
  verify_pattern: orNull(z.string()),
  verify_report: orNull(z.string()),
  verify_expect: orNull(z.string()),
  met_at: orNull(time),
  cwd: z.string().default('').describe('where the command runs, from the project root'),
  inputs: listOf(z.string()),
  timeout_ms: orNull(z.number().positive()),
  parallel: z.boolean().default(false),
  final: z.boolean().default(false).describe('it runs only once all else passes'),
  serve: orNull(z.string()).describe('the server that is up while the command runs'),
  ready: orNull(z.string()).describe('the URL that answers once that server is ready'),
  implicit: z.boolean().default(false).describe('added by goald: the statement as a manual criterion, or the new test'),
  new_test: z.boolean().default(false).describe('met by a new test that fails on the starting source'),
  result: orNull(resultSchema),
  before: orNull(figuresSchema).describe('the figures on the tree that the baseline was taken from'),
  baseline_tests: orNull(z.number()).describe('how many tests ran there, or when the user last accepted'),
  has_failed: z.boolean().default(false).describe('it failed on the starting tree, so its passing shows work'),
  start: startSchema.prefault({}),
  flaky: z.boolean().default(false).describe('its tests both failed and passed with nothing changed'),
  flaky_tests: listOf(z.string()).describe('the first 50 of those tests, where the runner names them'),
  claim: orNull(z.object({ evidence: z.string(), at: time, by: z.string() })),
  sign_off: orNull(z.object({ at: time, by: z.string() })),
});

export const taskSchema = z.object({
  id: z.string(),
  description: z.string(),
  criteria: listOf(z.string()),
  status: z.enum(['pending', 'in_progress', 'done', 'failed']).default('pending'),
  created_at: orNull(time),
  done_at: orNull(time),
  owner: orNull(z.string()),
  failures: listOf(z.string()),
});

export const progressSchema = z.object({
  at: time,
  action: z.string(),
  note: z.string(),
  criteria_changed: z.record(z.string(), z.string()).default({}),
  count: z.number().optional().describe('how many identical evaluations this entry stands for'),
});

export const findingSchema = z.object({
  id: z.string(),
  path: z.string(),
  kind: z.string(),
  detail: z.string(),
  line: z.number().optional(),
  set_up: z.boolean().optional().describe("only set-up was edited, so a run of the baseline's tests can clear it"),
});

const testPlaceSchema = z.object({ path: z.string(), name: z.string(), line: z.number() });

/** Whether the new tests of one tree fail on the starting source. */
const newTestsSchema = z.object({
  tree: z.string(),
  outcome: z.enum(['shown', 'not_shown', 'unexamined']),
  reason: z.string(),
  tests: z.array(
    testPlaceSchema.extend({ without: z.enum(['assertion', 'error', 'load', 'failed', 'passed', 'unknown']) }),
  ),
});

const reviewSchema = z.object({
  outcome: z.enum(['ok', 'concerns', 'skipped']),
  subject: z.string().describe('names the tree and the terms that it is about'),
  by: orNull(z.string()),
  at: time,
  concerns: listOf(z.object({ path: z.string(), line: z.number().optional(), reason: z.string() })),
  was_cut: z.boolean().default(false).describe('the diff was too large to give whole'),
  reason: orNull(z.string()).describe('why it was skipped'),
  resets_at: orNull(time).describe('when the usage limit that stopped it resets'),
});

const limitsSchema = z.object({
  stops: z.number().default(DEFAULT_LIMITS.stops),
  time_ms: orNull(z.number()),
  tokens: orNull(z.number()),
  idle_stops: z.number().default(DEFAULT_LIMITS.idle_stops),
  same_failure_stops: z.number().default(DEFAULT_LIMITS.same_failure_stops),
  stop_wait_ms: z.number().default(DEFAULT_LIMITS.stop_wait_ms),
  // No default, which would change the terms of goals that were approved without it.
  settle_ms: z.number().optional(),
  stall_ms: z.number().default(DEFAULT_LIMITS.stall_ms),
  permission_wait_ms: z.number().default(DEFAULT_LIMITS.permission_wait_ms),
});

const usageSchema = z.object({ stops: count, time_ms: count, tokens: count });

/** What has been used up since the goal was set or last unblocked. */
const allowanceSchema = z.object({
  from: usageSchema.prefault({}),
  idle: count,
  same_failure: count,
  unknown: count,
  content: z.string().default(''),
  score: z.string().default(''),
  failure: z.string().default(''),
  seen: listOf(z.string()).describe('the latest states that were held, to notice a return to one'),
  held: listOf(z.string()).describe('the sessions that shared the latest strike'),
  excused: listOf(z.string()).describe('not used; a stored goal keeps what it has'),
  snoozes: count,
  snoozed_ms: count,
  task_failures: count.describe('task failures since a task was last added or finished'),
  wrap_up_sent: z.boolean().default(false),
  wrap_up_time_ms: count.describe('the time that was spent when the agent was asked to wrap up'),
  overrun_reported: z.boolean().default(false),
  unblock_hinted: z.boolean().default(false),
});

/** What the user said to the agent's question or work. */
const feedbackSchema = z.object({
  kind: z.enum(['answer', 'rejection']),
  about: orNull(z.string()).describe('the question, if there was one, or what was rejected'),
  text: z.string(),
  at: orNull(time),
  by: orNull(z.string()),
});

export const goalSchema = z.object({
  schema_version: z.literal(SCHEMA_VERSION).default(SCHEMA_VERSION),
  id: z.string().regex(/^\w[\w.-]{0,79}$/),
  statement: z.string().min(1),
  status: z.enum(['active', 'paused', 'blocked', 'achieved', 'abandoned']).default('active'),
  set_at: orNull(time),
  achieved_at: orNull(time),
  abandoned_at: orNull(time),
  criteria: listOf(criterionSchema),
  tasks: listOf(taskSchema),
  progress: listOf(progressSchema),
  blockers: listOf(z.string()),
  retry_counts: z.record(z.string(), z.number()).default({}),

  session: orNull(z.string()).describe("set for a session's own goal"),
  run: orNull(runLinkSchema).describe('set while a run works on the goal'),
  brief: orNull(z.string()),
  constraints: listOf(z.string()),
  risks: listOf(z.string()),
  open_questions: listOf(z.string()),
  sources: listOf(z.object({ path: z.string(), brief: z.string() })),
  limits: limitsSchema.prefault({}),
  guard: z.enum(['workers', 'all']).default('workers'),
  outputs: listOf(z.string()),
  watch: listOf(z.string()),
  protect: listOf(z.string()),
  tests_may_change: listOf(z.string()),
  green_is_done: z.boolean().default(false),
  may_fail: listOf(z.string()).describe('tests whose failure does not count'),
  no_new_failures: z.boolean().default(false).describe('the failures that were there at the start do not count'),
  setup: orNull(z.string()).describe("installs the checks' dependencies in a scratch copy"),
  found_setup: listOf(z.string()).describe('with no setup, the install commands that the lockfiles called for'),
  new_tests: z.boolean().default(false).describe('a new test must fail on the starting source'),
  new_tests_answer: orNull(newTestsSchema),
  run_ahead: orNull(z.boolean()).describe(
    'whether checks run while an agent works; null: those that are safe to interrupt',
  ),
  reviewer: orNull(z.string()).describe("off, HOST[:MODEL], or auto for the worker's own; null counts as off"),
  reviewer_command: orNull(z.string()).describe('reviews in place of a host'),
  review: z
    .object({
      under_way: orNull(z.string()).describe('who is reading the change now'),
      last: orNull(reviewSchema),
      objections: count.describe('how many reviews raised concerns'),
      tokens: count.describe("of all reviews; they are part of the goal's usage"),
      cost_usd: orNull(z.number()),
    })
    .prefault({}),

  blocked_kind: orNull(z.enum(['user', 'agent', 'strikes', 'no_progress', 'budget', 'review', 'environment'])),
  ending: orNull(
    z.object({
      how: z.enum(['proven', 'signed_off', 'overridden', 'abandoned']),
      reason: z.string(),
      by: z.string(),
    }),
  ),
  start: z.enum(['unknown', 'red', 'green']).default('unknown').describe('how the checks stood when the goal was set'),
  starting_tree: orNull(z.string()).describe('the saved tree that the goal was set on'),
  written_by_checks: listOf(z.string()).describe('untracked files that the checks wrote there'),
  changed_files: orNull(z.array(z.string())).describe('the first of the files that differed from it at the last pass'),
  changed_file_count: orNull(z.number()).describe('how many they were in all'),
  passed_tree: orNull(z.string()).describe('names the tree of that pass'),
  branch: orNull(z.string()),
  detached_at: orNull(z.string()).describe('the commit, while the goal is on a detached HEAD'),
  head_away: orNull(z.string()).describe('why goald paused the goal, which it resumes when HEAD comes back'),
  roles: listOf(z.object({ session: z.string(), role: z.enum(['worker', 'standby', 'left']) })),
  usage: usageSchema.prefault({}),
  active_since: orNull(time),
  timer: orNull(z.object({ stopped_at: orNull(time), skipped_ms: z.number().default(0) })).describe(
    'the time since active_since that does not count: all from stopped_at on, and skipped_ms before it',
  ),
  allowance: allowanceSchema.prefault({}),
  snooze: orNull(z.object({ at: time, until: time, reason: z.string() })),
  weakening: z
    .object({
      findings: listOf(findingSchema),
      pointed_out: listOf(z.string()),
      shown: listOf(z.string()).describe('the findings that were last put before the user'),
      reason: orNull(z.string()).describe("the agent's"),
      approved: listOf(findingSchema.extend({ by: z.string() })),
      old_tests: orNull(z.object({ tree: z.string(), cleared: z.array(z.string()) })).describe(
        "the last run of the baseline's tests on the new source, and the ids of the findings that it cleared",
      ),
      cleared: listOf(findingSchema).describe('the edits to set-up that need no review after that run'),
      added_tests: listOf(z.string()),
      new_tests: listOf(testPlaceSchema).describe('the first of the tests that are new or have new assertions'),
      protected_files: orNull(z.number()).describe('how many test files the baseline held when the goal was set'),
    })
    .prefault({}),
  environment: z
    .object({
      passed: listOf(z.string()).describe('the variables named by --pass-env'),
      withheld: listOf(z.string()).describe("the approver's API keys that checks do not get"),
      missing: listOf(z.string()).describe('secrets that the checks ran without, since a restart lost them'),
      commit: orNull(z.string()).describe('HEAD when the goal was set; a value that its files hold is no secret'),
    })
    .prefault({}),
  feedback: listOf(feedbackSchema).describe("the user's answers and rejections, the oldest first"),
  rejection: orNull(z.string()).describe('why the user last sent the agent back, until that is settled'),
  rejected_criterion: orNull(z.string()).describe('the criterion that the rejection is about, if any'),
});

/** A goal that nobody has approved on this machine. Nothing in it is run, injected or enforced. */
export const draftSchema = goalSchema.extend({
  draft_id: z.string(),
  source: z.enum(['agent', 'file', 'earlier_checkout']),
  replace: z.boolean().default(false).describe('the user asked for it with --replace'),
});

export const HOSTS = ['claude', 'codex', 'gemini', 'pi', 'opencode', 'copilot'] as const;

const stallSchema = z.object({
  cause: z.enum(['rate_limit', 'billing', 'authentication', 'api_error', 'died', 'ended', 'permission', 'silence']),
  reason: z.string(),
  resets_at: time.nullable().describe('when the rate limit resets, if the host says'),
});

export const sessionSchema = z.object({
  id: z.string(),
  host: z.enum(HOSTS).nullable(),
  pid: z.number().nullable(),
  heard: z.boolean().describe('its hooks have reached goald'),
  mid_turn: z.boolean(),
  seen_at: time,
  ended: z.enum(['exit', 'clear', 'died', 'silent']).nullable(),
  stall: stallSchema.optional().describe('why the worker is stuck, until it works again'),
  has_waiter: z.boolean().optional().describe('its host waits for goald to wake it'),
  wake_due: z.boolean().optional().describe('the user has continued the goal, and its model has not heard of that'),
  request: z.unknown().optional().describe('what the user typed after /goal, for the draft that the session proposes'),
  transcript: z.record(z.string(), z.number()).nullable().describe('how far each of its transcripts has been read'),
});

export const alarmSchema = z.object({
  kind: z.enum(['achieved', 'blocked', 'stalled']),
  reason: z.string(),
  statement: z.string(),
  goal_id: z.string(),
  session: z.string().optional().describe('the worker that stalled'),
  ready: z.boolean().optional().describe("the goal is blocked only for the user's sign-off"),
  at: time,
});

/** Everything that goald knows about a project. */
export const stateSchema = z.object({
  goals: listOf(goalSchema),
  draft: orNull(draftSchema),
  sessions: listOf(sessionSchema),
  alarms: listOf(alarmSchema),
  /** All that 0.1.0 kept of each approver's environment, by goal id. An entry goes once its goal has a worker's. */
  toolchains: z.record(z.string(), z.record(z.string(), z.string())).default({}),
  goals_set: count,
});

export type CheckResult = z.output<typeof resultSchema>;
export type Criterion = z.output<typeof criterionSchema>;
export type Task = z.output<typeof taskSchema>;
export type Progress = z.output<typeof progressSchema>;
export type Finding = z.output<typeof findingSchema>;
export type Feedback = z.output<typeof feedbackSchema>;
export type Review = z.output<typeof reviewSchema>;
export type Goal = z.output<typeof goalSchema>;
export type Draft = z.output<typeof draftSchema>;
export type Session = z.output<typeof sessionSchema>;
export type Stall = z.output<typeof stallSchema>;
export type Alarm = z.output<typeof alarmSchema>;
export type State = z.output<typeof stateSchema>;
export type Host = (typeof HOSTS)[number];
export type GoalStatus = Goal['status'];
export type BlockedKind = NonNullable<Goal['blocked_kind']>;
export type Usage = Goal['usage'];
export type NewTests = z.output<typeof newTestsSchema>;
