import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { CHECK_TIMEOUT_MS } from '../../shared/goal/limits.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import type { Report, UnreadableReport } from '../../shared/reports/report.ts';
import type { Daemon } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { type Judgement, judge, type Observation, withoutRun } from './judge.ts';
import { type Launch, runCommand } from './process.ts';
import { findReports, type ReportFile, readFiles, readObserved, stampOf } from './report-files.ts';

/** One command, run once for all the criteria that share it; or one report that is only observed. */
export type Job = [Criterion, ...Criterion[]];

export interface Finished extends Judgement {
  criterion: Criterion;
  log: string | null;
  duration_ms: number;
  /** The state of an observed report when it was read. */
  stamp?: string;
}

export type JobOptions = Pick<Launch, 'lowPriority' | 'signal' | 'reaper'>;

export const commandKey = ({ cwd, verify_command }: Criterion): string => `${cwd}\0${verify_command}`;

/** Likeliest failure first. Observed reports come last, since a command may write them. */
export function planJobs(criteria: Criterion[]): Job[] {
  const rank = ({ verify_command, result }: Criterion) =>
    !verify_command ? 3 : !result ? 1 : result.kind === 'met' ? 2 : 0;
  const jobs = new Map<string, Job>();
  for (const criterion of criteria.toSorted((a, b) => rank(a) - rank(b))) {
    const key = criterion.verify_command ? commandKey(criterion) : criterion.id;
    jobs.set(key, [...(jobs.get(key) ?? []), criterion] as Job);
  }
  return [...jobs.values()];
}

async function conclude(daemon: Daemon, goal: Goal, criterion: Criterion, seen: Observation): Promise<Judgement> {
  const pattern = criterion.verify_pattern;
  const match = pattern ? (await import('./pattern.ts')).matchPattern(pattern, seen.output) : undefined;
  const judgement = judge(criterion, { ...seen, match });
  // A report's messages are a check's output too.
  if (!seen.report) return judgement;
  const env = daemon.checker.environments.of(goal);
  return { ...judgement, reason: await redact(judgement.reason, env), excerpt: await redact(judgement.excerpt, env) };
}

async function observe(daemon: Daemon, goal: Goal, criterion: Criterion, signal: AbortSignal) {
  const { root } = daemon.paths;
  const { files, report } = await readObserved(root, criterion, signal);
  const stamp = stampOf(files);
  const [first] = files;
  if (!first) return { ...withoutRun('unmet', `there is no report at ${criterion.verify_report}`), stamp };
  const { ledger } = daemon.checker;
  const forged = files.find(({ path, modifiedAt }) => ledger.isHandwritten(relative(root, path), modifiedAt));
  if (forged && report?.kind !== 'error') {
    const reason = `${relative(root, forged.path)} was written by hand; run the tool that makes it`;
    return { ...withoutRun('unmet', reason), stamp };
  }
  const change = ledger.lastSourceChange(goal, criterion);
  const stale = files.find(({ modifiedAt }) => modifiedAt < change.at);
  const ranAt = report && report.kind !== 'error' ? report.ranAt : undefined;
  if (stale || (ranAt !== undefined && ranAt < change.at)) {
    const what = `${stale ? '' : 'the run in '}${relative(root, (stale ?? first).path)}`;
    return { ...withoutRun('unmet', `${what} is older than the last change to ${change.path}; make it again`), stamp };
  }
  const output = criterion.verify_pattern ? files.map(({ path }) => readTextFile(path)).join('\n') : '';
  // A pattern may look at a file that is no report at all.
  const isPlainText = criterion.verify_pattern && report?.kind === 'error' && !report.incomplete;
  const seen = { output, redacted: '', report: isPlainText ? undefined : report };
  return { ...(await conclude(daemon, goal, criterion, seen)), stamp };
}

/** Only what this run wrote counts: a report left by an earlier run proves nothing. */
async function reportOfRun(
  root: string,
  criterion: Criterion,
  before: ReportFile[],
): Promise<Report | UnreadableReport> {
  const old = new Map(before.map(({ path, signature }) => [path, signature]));
  const written = (await findReports(root, criterion)).filter(({ path, signature }) => old.get(path) !== signature);
  if (written.length > 0) return readFiles(written);
  return { kind: 'error', reason: `the command did not write ${criterion.verify_report}`, incomplete: false };
}

function keepLog({ paths, log }: Daemon, goal: Goal, { id }: Criterion, text: string): string | null {
  const file = `${paths.goals}/${goal.id}/${id}.log`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  } catch (err) {
    log.error({ err, file }, "could not keep a check's output");
    return null;
  }
}

async function run(daemon: Daemon, goal: Goal, job: Job, command: string, options: JobOptions) {
  const { paths, clock, tracer } = daemon;
  const env = daemon.checker.environments.of(goal);
  const before = await Promise.all(job.map((criterion) => findReports(paths.root, criterion)));
  const { ending, output } = await runCommand(command, {
    ...options,
    clock,
    cwd: resolve(paths.root, job[0].cwd),
    env: { ...env, [UNDER_CHECK]: paths.root, TRACEPARENT: tracer.traceparent() },
    timeoutMs: Math.max(...job.map(({ timeout_ms }) => timeout_ms ?? CHECK_TIMEOUT_MS)),
  });
  if (options.signal.aborted) return [];
  const redacted = await redact(output, env);
  const log = redacted ? keepLog(daemon, goal, job[0], redacted) : null;
  return Promise.all(
    job.map(async (criterion, index) => {
      const report = criterion.verify_report
        ? await reportOfRun(paths.root, criterion, before[index] ?? [])
        : undefined;
      return { criterion, log, ...(await conclude(daemon, goal, criterion, { ending, output, redacted, report })) };
    }),
  );
}

/** Never rejects: a fault in goald is "could not check". */
export function runJob(daemon: Daemon, goal: Goal, job: Job, options: JobOptions): Promise<Finished[]> {
  const [first] = job;
  return daemon.tracer.span('check', { 'goald.goal': goal.id, 'goald.criterion': first.id }, async () => {
    const started = performance.now();
    let finished: Omit<Finished, 'duration_ms'>[];
    try {
      finished = first.verify_command
        ? await run(daemon, goal, job, first.verify_command, options)
        : [{ criterion: first, log: null, ...(await observe(daemon, goal, first, options.signal)) }];
    } catch (err) {
      daemon.log.error({ err, criterion: first.id }, 'a check could not be run');
      finished = job.map((criterion) => ({ criterion, log: null, ...withoutRun('unknown', messageOf(err)) }));
    }
    const duration_ms = Math.round(performance.now() - started);
    for (const { criterion, kind, reason, exit_code, excerpt, log } of finished) {
      const facts = {
        goal: goal.id,
        criterion: criterion.id,
        command: criterion.verify_command,
        kind,
        reason,
        duration_ms,
      };
      if (kind === 'met') daemon.log.debug(facts, 'check passed');
      else daemon.log.warn({ ...facts, exit_code, excerpt, output: log }, 'check did not pass');
    }
    return finished.map((each) => ({ ...each, duration_ms }));
  });
}
