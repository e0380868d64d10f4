import { ALL_EXCUSED, type Excuses, excusedAmong } from '../../shared/goal/excuses.ts';
import type { CheckResult, Criterion } from '../../shared/goal/schema.ts';
import { judgeExpectation } from '../../shared/reports/expectation.ts';
import { describeFigures, figuresOf } from '../../shared/reports/figures.ts';
import { failedIds } from '../../shared/reports/names/stored.ts';
import type { Figures } from '../../shared/reports/report.ts';
import { environmentFailure, failureSignature, missingIn } from '../../shared/reports/runner-output.ts';
import { clip, plural, shortHash } from '../../shared/text.ts';
import { excerptOfTests, failureExcerpt } from './excerpt.ts';
import { namedTests } from './named-tests.ts';
import type { RunOutput } from './run-output.ts';
import { testsRun } from './tests-run.ts';

/** The part of a result that follows from a run's output alone. */
export type Outcome = Pick<
  CheckResult,
  | 'kind'
  | 'reason'
  | 'exit_code'
  | 'figures'
  | 'excerpt'
  | 'environment'
  | 'missing'
  | 'signature'
  | 'report_size'
  | 'tests'
  | 'excused'
>;

const SUCCESS_BYTES = 300;
const SIGNED_CHARS = 16_000;

/** What a report must show when the criterion has no expectation of its own. */
const USUAL_EXPECTATION = { tests: 'failed == 0', lint: 'errors == 0', coverage: 'lines >= 0' };

export const withoutRun = (kind: Outcome['kind'], reason: string): Outcome => ({
  kind,
  reason,
  exit_code: null,
  figures: {},
  excerpt: '',
  environment: null,
  signature: '',
});

/** Whether the user has said how many tests may fail, or wants the command to fail. */
function allowsFailures({ verify_command, verify_expect, verify_pattern }: Criterion): boolean {
  if (/(^|[;&|(])\s*!\s/.test(verify_command ?? '')) return true;
  return !!verify_expect && /fail|pass/i.test(`${verify_expect} ${verify_pattern}`);
}

function kindAndReason(
  criterion: Criterion,
  { end, report, match }: RunOutput,
  figures: Figures,
  tests: Outcome['tests'],
) {
  const unmet = (reason: string) => ({ kind: 'unmet', reason }) as const;
  const described = describeFigures(figures);
  if (end?.kind === 'no_answer') return { kind: 'unknown', reason: end.why } as const;
  if (end && end.code !== 0) return unmet([`exit ${end.code}`, described].filter(Boolean).join(', '));
  if (report?.kind === 'error') return { kind: 'unknown', reason: report.reason } as const;
  if (figures.tests !== undefined && figures.tests === (figures.skipped ?? 0)) return unmet(described);
  if (criterion.verify_pattern && !match) return unmet(`nothing matches ${criterion.verify_pattern}`);
  const expectation = criterion.verify_expect ?? (report && USUAL_EXPECTATION[report.kind]);
  const judged = expectation ? judgeExpectation(expectation, figures) : undefined;
  if (judged && judged.kind !== 'met') return judged;
  // Go, and a file that could not load, fail without a count.
  const [failure] = tests?.failed ?? [];
  if ((figures.failed || failure) && !allowsFailures(criterion)) {
    return unmet(figures.failed ? described : `${failure?.name} failed`);
  }
  return { kind: 'met', reason: described || (end ? 'exit 0' : 'observed') } as const;
}

/** The goal's excuses, and why the check's command rules them out, if it does. */
export interface Excusing extends Excuses {
  whyNot?: string;
}

/** Why a run's failed tests may not be all that was wrong with it. */
function whyRunIsNotExcusable({ end }: RunOutput, tests: NonNullable<Outcome['tests']>): string | undefined {
  // Some runners exit with their number of failures. Any other code this high is a signal's.
  const hasCrashed = end?.kind === 'exited' && end.code > 128 && end.code !== Math.min(255, failedIds(tests).size);
  if (!tests.finished || hasCrashed) return 'the runner stopped early, or could not load a file';
  return tests.complete ? undefined : 'the failed tests that it names do not explain the failure';
}

/** Judges a run as if its excused tests had not failed. */
function judgeWithExcuses(
  criterion: Criterion,
  output: RunOutput,
  { figures, tests }: Pick<Outcome, 'figures' | 'tests'>,
  excuses: Excusing | undefined,
): Pick<Outcome, 'kind' | 'reason' | 'excused'> {
  const strict = kindAndReason(criterion, output, figures, tests);
  if (!excuses || strict.kind !== 'unmet' || !(figures.failed || tests?.failed.length)) return strict;
  const unexcused = (why: string) => ({ ...strict, reason: `${strict.reason}. No failure is excused, since ${why}` });
  if (!tests) return unexcused("goald cannot read the tests' names. Give the check a test report with --report");
  const excused = excusedAmong(excuses, criterion, tests);
  if (!excused) return strict;
  const whyNot = excuses.whyNot ?? whyRunIsNotExcusable(output, tests);
  if (whyNot) return unexcused(whyNot);
  if (excused.count < failedIds(tests).size) return { ...strict, excused };

  const end = output.end && ({ kind: 'exited', code: 0 } as const);
  const rest = kindAndReason(criterion, { ...output, end }, { ...figures, failed: 0 }, undefined);
  if (rest.kind !== 'met') return { ...rest, excused };
  const failures = figures.failed ? describeFigures(figures) : `${plural(excused.count, 'test')} failed`;
  return { kind: 'met', reason: failures + ALL_EXCUSED, excused };
}

/** A criterion is met when every condition that it has is true: exit 0, the match and the expectation. */
export function judge(criterion: Criterion, output: RunOutput, excuses?: Excusing): Outcome {
  const { end, text, redacted, report, match } = output;
  const counted = end && testsRun(criterion, text);
  const figures: Figures = {
    ...(counted && figuresOf(counted)),
    ...(report && report.kind !== 'error' && figuresOf(report)),
    ...(match?.value !== undefined && { value: match.value }),
  };
  const tests = namedTests(criterion, output, figures.failed ?? 0);
  const { kind, reason, excused } = judgeWithExcuses(criterion, output, { figures, tests }, excuses);
  const exit_code = end?.kind === 'exited' ? end.code : null;
  // An excused run keeps its failures' lines, since the excuse may yet be withdrawn.
  if (kind === 'met' && !excused) {
    const excerpt = clip(redacted.slice(-SUCCESS_BYTES).trim().split('\n').slice(-4).join('\n'), SUCCESS_BYTES + 3);
    return { kind, reason, exit_code, figures, excerpt, environment: null, signature: '', ...(tests && { tests }) };
  }
  const counting = excused
    ? (tests?.failed ?? []).map(({ name }) => name).filter((name) => !excused.names.includes(name))
    : [];
  // With every failure excused, only a missed figure can be wrong.
  const shownFigures = excused && kind !== 'met' ? { ...figures, failed: 0 } : figures;
  const excerpt =
    counting.length > 0 ? excerptOfTests(counting, output) : failureExcerpt(criterion, output, shownFigures);
  const environment = exit_code === 0 ? undefined : environmentFailure(redacted);
  const program = end?.kind === 'no_answer' ? end.missingProgram : undefined;
  const missing = program ? ({ kind: 'program', name: program } as const) : end && missingIn(redacted);
  const signature = shortHash(failureSignature(redacted.slice(-SIGNED_CHARS)));
  return {
    kind,
    reason,
    exit_code,
    figures,
    excerpt,
    signature,
    environment: environment ? clip(environment, 300) : null,
    ...(missing && kind !== 'met' && { missing }),
    ...(tests && { tests }),
    ...(excused && { excused }),
  };
}
