import type { Criterion } from '../../shared/goal/schema.ts';
import { readTestNames } from '../../shared/reports/names/from-output.ts';
import { type StoredTests, storedTests } from '../../shared/reports/names/stored.ts';
import { missedThreshold } from '../../shared/reports/runner-output.ts';
import type { Masker } from '../runtime/runtime.ts';
import type { RunOutput } from './run-output.ts';

/** Mocha, unittest and Go leave no trace of these in their results. */
const STOPS_EARLY = /\s--?(?:bail|fail-?fast)\b(?![= ](?:0|false)\b)|\bmocha\b.* -b\b|\bunittest\b.* -[a-z]*f[a-z]*\b/;
/** npm, pnpm, Yarn and make print the command that they run. */
const ECHOED_COMMAND = /^(?:[>$] |go test |python\S* ).*/gm;
/** Past this, results from the middle of the output have been dropped. */
const MAX_EXACT_CHARS = 4 * 1024 * 1024;

export const stopsEarly = (command: string): boolean => STOPS_EARLY.test(command.slice(0, 1_000));

/** The run's tests by name: from its report if it has one, and otherwise from its output. */
export function namedTests(criterion: Criterion, output: RunOutput, countedFailures: number): StoredTests | undefined {
  const { end, redacted, report, root } = output;
  if (end?.kind === 'no_answer') return undefined;
  const printed = readTestNames(redacted);
  const reported = report?.kind === 'tests' ? report.details?.tests : undefined;
  const names = reported ?? printed;
  if (!names) return undefined;

  const commands = [criterion.verify_command ?? '', ...(redacted.match(ECHOED_COMMAND) ?? [])];
  const hasFailures = names.failed.length > 0;
  const stoppedEarly = hasFailures && commands.some(stopsEarly);
  const finished = names.finished && printed?.finished !== false && !stoppedEarly;
  const namesAll = !!reported || (printed?.accounted === countedFailures && redacted.length < MAX_EXACT_CHARS);
  const explainsExit = !end?.code || (hasFailures && !missedThreshold(redacted));
  return storedTests(
    { ...names, finished },
    { complete: namesAll && explainsExit, root, last: criterion.result?.tests },
  );
}

/** A test's name can hold its parameters, and so a secret. */
export async function withMaskedNames(report: RunOutput['report'], secrets: Masker): Promise<RunOutput['report']> {
  if (report?.kind !== 'tests' || !report.details?.tests) return report;
  const { failed, skipped, passed, finished } = report.details.tests;
  const masked = (names: string[]) => Promise.all(names.map((name) => secrets.mask(name)));
  const tests = {
    failed: await Promise.all(failed.map(async ({ name, cause }) => ({ name: await secrets.mask(name), cause }))),
    skipped: await masked(skipped),
    passed: await masked(passed),
    finished,
  };
  return { ...report, details: { ...report.details, tests } };
}
