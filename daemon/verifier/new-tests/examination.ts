import type { TestPlace } from '../../../shared/goal/review.ts';
import type { Criterion, NewTests } from '../../../shared/goal/schema.ts';
import { plural } from '../../../shared/text.ts';
import type { JobResult } from '../../checks/job.ts';
import type { Copy } from '../../workspace/copies/scratch-copies.ts';
import { type Fate, fateOf, isFailure } from './failures.ts';

export type Answer = Omit<NewTests, 'tree'>;

/** One changed source file. A version is undefined where the file does not exist. */
export interface SourceFile {
  path: string;
  without: Buffer | undefined;
  with: Buffer | undefined;
}

export interface Experiment {
  copy: Copy;
  tests: TestPlace[];
  sources: SourceFile[];
  /** Undefined if it was cancelled. */
  run(checks: Criterion[]): Promise<JobResult[] | undefined>;
}

export const UNPARSABLE = Buffer.from(')]} goald: this file must not load {[( "\n');

export const answerOf = (outcome: Answer['outcome'], reason: string, tests: TestPlace[], without: Fate): Answer => ({
  outcome,
  reason,
  tests: tests.map((test) => ({ ...test, without })),
});

const allPass = (runs: JobResult[]) => runs.every(({ result }) => result.kind === 'met');

/**
 * Runs the new tests on the starting source. An editable install or a workspace link can lead from the copy back into
 * the project, so neither answer counts without a control. Undefined if it was cancelled.
 */
export async function examine(experiment: Experiment, checks: Criterion[]): Promise<Answer | undefined> {
  const { copy, tests, sources, run } = experiment;
  const unexamined = (why: string) =>
    answerOf('unexamined', `could not examine the new tests: ${why}`, tests, 'unknown');
  for (const { path, without } of sources) await copy.write(path, without);
  const runs = await run(checks);
  if (!runs) return undefined;
  const examined = tests.map((test) => ({ ...test, without: fateOf(test, runs) }));
  const failing = examined.filter(({ without }) => isFailure(without));

  if (failing.length > 0) {
    for (const source of sources) await copy.write(source.path, source.with);
    const control = await run(runs.filter(({ result }) => result.kind !== 'met').map(({ criterion }) => criterion));
    if (!control) return undefined;
    if (!allPass(control)) return unexamined('they fail in a scratch copy even with the change');
    const verb = failing.length === 1 ? 'fails' : 'fail';
    return {
      outcome: 'shown',
      reason: `${plural(failing.length, 'new test')} ${verb} without the change`,
      tests: examined,
    };
  }
  if (examined.some(({ without }) => without === 'unknown')) {
    const unanswered = runs.find(({ result }) => result.kind === 'unknown')?.result.reason;
    return unexamined(unanswered ?? 'the runner does not say which tests failed, and others failed at the start');
  }

  for (const { path } of sources) await copy.write(path, UNPARSABLE);
  const control = await run(checks);
  if (!control) return undefined;
  const noticesBreakage = tests.some((test) => isFailure(fateOf(test, control)));
  if (!noticesBreakage) return unexamined('in a scratch copy they do not load the files that were changed');
  return { outcome: 'not_shown', reason: 'the new tests pass without the change too', tests: examined };
}
