import { type Excuses, mayFail } from '../../shared/goal/excuses.ts';
import type { Criterion } from '../../shared/goal/schema.ts';
import { failsOnlyByFlakyTests, variedTests } from '../../shared/goal/test-history.ts';
import type { JobResult } from './job.ts';

/** What is known of a check before it runs. */
export interface Circumstances {
  excuses: Excuses;
  /** Nobody waits for the result. */
  isAhead(): boolean;
  /** Nothing has changed since the check's last result. */
  isUndisturbed(check: Criterion): boolean;
  runsTests(check: Criterion): boolean;
}

type Results = JobResult['result'][];

/** Whether the latest of these results, which are of one round, may be luck. */
function isDoubtful(check: Criterion, results: Results, known: Circumstances): boolean {
  const [first, second, third] = results;
  const last = known.isUndisturbed(check) && check.result && !check.result.missing ? [check.result] : [];
  const flaky = [...check.flaky_tests, ...variedTests([...last, ...results])];
  // A flaky test passes only by passing twice in a row.
  if (second) return !third && first?.kind !== 'met' && second.kind === 'met' && flaky.length > 0;
  if (first?.kind === 'unmet') {
    // A new failure found while the agent is at work may be a flake or half an edit.
    return (known.isAhead() && check.status === 'met') || failsOnlyByFlakyTests(first, flaky);
  }
  if (first?.kind !== 'met') return false;
  const mayVary = flaky.length > 0 ? flaky.some((name) => !mayFail(known.excuses, name)) : check.flaky;
  return mayVary || (last[0]?.kind === 'unmet' && known.runsTests(check));
}

/** Runs a job, and runs it again while its result may be luck. The last result stands. */
export async function runConfirmed(run: () => Promise<JobResult[]>, known: Circumstances): Promise<JobResult[]> {
  const runs: JobResult[][] = [];
  const resultsAt = (index: number) => runs.flatMap((each) => each[index]?.result ?? []);
  let latest: JobResult[];
  do {
    latest = await run();
    runs.push(latest);
  } while (latest.some(({ criterion }, index) => isDoubtful(criterion, resultsAt(index), known)));
  return latest.map((each, index) => ({ ...each, earlier: resultsAt(index).slice(0, -1) }));
}
