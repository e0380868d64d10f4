import { resolve } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { hasExcuses } from '../../shared/goal/excuses.ts';
import { CHECK_TIMEOUT_MS } from '../../shared/goal/limits.ts';
import { commandKey } from '../../shared/goal/queries.ts';
import type { CheckResult, Criterion } from '../../shared/goal/schema.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type CommandOptions, runCommand } from './command.ts';
import { judge, type Outcome, withoutRun } from './judge.ts';
import { keepLog } from './logs.ts';
import { withMaskedNames } from './named-tests.ts';
import { observeReport } from './observed.ts';
import type { CommandProfiles } from './profile/profiles.ts';
import { findReports, readNewReports } from './report-files.ts';
import type { RunContext } from './run-context.ts';
import type { RunOutput } from './run-output.ts';
import type { CheckServer } from './server.ts';

/** One command, run once for all the criteria that share it; or one report that is only observed. */
export type Job = [Criterion, ...Criterion[]];

export interface JobResult {
  criterion: Criterion;
  /** The round adds which tree it was about, and when. */
  result: Outcome & Pick<CheckResult, 'log' | 'duration_ms'>;
  /** The state of an observed report when it was read. */
  reportVersion?: string;
  /** The results of the runs just before, which this one was made to confirm. */
  earlier?: JobResult['result'][];
}

export interface JobContext extends RunContext, Pick<CommandOptions, 'lowPriority' | 'mayNeedCleanUp' | 'live'> {
  workspace: Workspace;
  profiles: CommandProfiles;
  server: CheckServer;
}

type Untimed = Omit<JobResult, 'result'> & { outcome: Outcome; log?: string };

/** Likeliest failure first. Observed reports come last, since a command may write them. */
export function planJobs(criteria: Criterion[]): Job[] {
  const rank = ({ verify_command, result }: Criterion) =>
    !verify_command ? 3 : !result ? 1 : result.kind === 'met' ? 2 : 0;
  const jobs = new Map<string, Job>();
  for (const criterion of criteria.toSorted((a, b) => rank(a) - rank(b))) {
    const key = criterion.verify_command
      ? [commandKey(criterion), criterion.serve, criterion.ready].join('\0')
      : criterion.id;
    jobs.set(key, [...(jobs.get(key) ?? []), criterion] as Job);
  }
  return [...jobs.values()];
}

async function outcomeOf(criterion: Criterion, output: RunOutput, context: JobContext): Promise<Outcome> {
  const {
    runtime: { secrets },
    goal,
    profiles,
  } = context;
  const { may_fail, no_new_failures } = goal;
  const excuses = hasExcuses(goal)
    ? { may_fail, no_new_failures, whyNot: profiles.whyNotExcusable(criterion) }
    : undefined;
  const pattern = criterion.verify_pattern;
  const match = pattern ? (await import('./pattern.ts')).matchPattern(pattern, output.text) : undefined;
  const outcome = judge(
    criterion,
    { ...output, match, report: await withMaskedNames(output.report, secrets) },
    excuses,
  );
  if (!output.report) return outcome;
  // A report's messages can hold secrets, as a command's output can.
  return { ...outcome, reason: await secrets.mask(outcome.reason), excerpt: await secrets.mask(outcome.excerpt) };
}

async function observe(criterion: Criterion, context: JobContext): Promise<Untimed> {
  const seen = await observeReport(criterion, { ...context, root: context.runtime.paths.root });
  const outcome =
    'objection' in seen ? withoutRun('unmet', seen.objection) : await outcomeOf(criterion, seen.output, context);
  return { criterion, outcome: { ...outcome, report_size: seen.size }, reportVersion: seen.version };
}

async function run(job: Job, command: string, context: JobContext): Promise<Untimed[]> {
  const { runtime, goal, environments, copy, signal, reaper, lowPriority } = context;
  const { paths, clock, tracer } = runtime;
  const root = copy?.root ?? paths.root;
  const { env, whyNot } = await environments.forCommand(goal, command);
  if (whyNot) return job.map((criterion) => ({ criterion, outcome: withoutRun('unknown', whyNot) }));
  const noServer = await context.server.provide(job[0], context);
  if (noServer) return signal.aborted ? [] : job.map((criterion) => ({ criterion, ...noServer }));
  const oldReports = await Promise.all(job.map((criterion) => findReports(root, criterion)));
  const { end, text } = await runCommand(copy?.relocate(command) ?? command, {
    signal,
    reaper,
    lowPriority,
    mayNeedCleanUp: context.mayNeedCleanUp,
    live: context.live,
    clock,
    cwd: resolve(root, job[0].cwd),
    env: { ...(copy?.env ?? env), [UNDER_CHECK]: root, TRACEPARENT: tracer.traceparent() },
    patterns: job.flatMap(({ verify_pattern }) => verify_pattern ?? []),
    timeoutMs: Math.max(...job.map(({ timeout_ms }) => timeout_ms ?? CHECK_TIMEOUT_MS)),
  });
  context.live?.finish(end);
  if (signal.aborted) return [];
  const redacted = await runtime.secrets.mask(text);
  const log = redacted ? keepLog(context, job[0].id, redacted) : undefined;
  return Promise.all(
    job.map(async (criterion, index) => {
      const report = await readNewReports(root, criterion, oldReports[index] ?? []);
      return { criterion, log, outcome: await outcomeOf(criterion, { end, text, redacted, report, root }, context) };
    }),
  );
}

function logResult({ runtime: { log }, goal }: JobContext, { criterion, result }: JobResult): void {
  const { kind, reason, duration_ms, exit_code, excerpt } = result;
  const facts = {
    goal: goal.id,
    criterion: criterion.id,
    command: criterion.verify_command,
    kind,
    reason,
    duration_ms,
  };
  if (kind === 'met') log.debug(facts, 'check passed');
  else log.warn({ ...facts, exit_code, excerpt, output: result.log }, 'check did not pass');
}

/** Gives no results if it is cancelled. Never rejects: a fault in goald is "could not check". */
export function runJob(job: Job, context: JobContext): Promise<JobResult[]> {
  const { runtime, goal } = context;
  const [first] = job;
  return runtime.tracer.span('check', { 'goald.goal': goal.id, 'goald.criterion': first.id }, async () => {
    const started = performance.now();
    let untimed: Untimed[];
    try {
      untimed = first.verify_command ? await run(job, first.verify_command, context) : [await observe(first, context)];
    } catch (err) {
      runtime.log.error({ err, criterion: first.id }, 'a check could not be run');
      untimed = job.map((criterion) => ({ criterion, outcome: withoutRun('unknown', messageOf(err)) }));
    }
    const duration_ms = Math.round(performance.now() - started);
    const results = untimed.map(({ outcome, log = null, ...rest }) => ({
      ...rest,
      result: { log, ...outcome, duration_ms },
    }));
    for (const result of results) logResult(context, result);
    return results;
  });
}
