import { posix } from 'node:path';
import type { TestPlace } from '../../../shared/goal/review.ts';
import type { NewTests } from '../../../shared/goal/schema.ts';
import type { JobResult } from '../../checks/job.ts';

export type Fate = NewTests['tests'][number]['without'];

export const isFailure = (fate: Fate): boolean => fate !== 'passed' && fate !== 'unknown';

const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Runners put files and groups before a test's name, and parameters after it. A title may have placeholders. */
function namePattern(name: string): RegExp {
  const fixedParts = name.split(/%[sdifjo#p]|\$\{[^}]*\}|\$\w[\w.]*/).map(escaped);
  return new RegExp(`(^|[\\s>:./›])${fixedParts.join('.*')}($|[[/(]| [>›(])`);
}

/** What one run on the starting source says of one new test. `wasGreen`: no test of this check failed at the start. */
function fateIn({ result }: JobResult, test: TestPlace, wasGreen: boolean): Fate {
  if (result.kind === 'met') return 'passed';
  if (result.kind === 'unknown') return 'unknown';
  const { failed = [], complete = false } = result.tests ?? {};
  const isOwn = namePattern(test.name);
  const own = failed.find(({ name }) => isOwn.test(name));
  if (own) return own.cause;
  const unloaded = failed.filter(({ cause }) => cause === 'load');
  const { name: stem, dir } = posix.parse(test.path);
  if (unloaded.some(({ name }) => name.includes(stem) || (dir && name.endsWith(dir)))) return 'load';
  // The runner counted its tests, and this one is not among the failures.
  const isAccountedFor = result.figures.failed === 0 ? !!result.figures.tests : complete && unloaded.length === 0;
  if (isAccountedFor && test.name) return 'passed';
  if (!wasGreen) return 'unknown';
  return result.figures.tests && unloaded.length === 0
    ? 'failed'
    : result.missing || unloaded.length > 0
      ? 'load'
      : 'failed';
}

/** What the runs on the starting source say of one new test. */
export function fateOf(test: TestPlace, runs: JobResult[]): Fate {
  const fates = runs.map((run) => fateIn(run, test, !run.criterion.has_failed || run.criterion.start.lacked_tests));
  return fates.find(isFailure) ?? (fates.includes('unknown') ? 'unknown' : 'passed');
}
