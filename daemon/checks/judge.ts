import type { CheckResult, Criterion } from '../../shared/goal/schema.ts';
import { judgeExpectation } from '../../shared/reports/expectation.ts';
import { describeFigures, figuresOf } from '../../shared/reports/figures.ts';
import type { Figures } from '../../shared/reports/report.ts';
import { environmentFailure, failureSignature, missingIn, readTestCounts } from '../../shared/reports/runner-output.ts';
import { clip, shortHash } from '../../shared/text.ts';
import { failureExcerpt } from './excerpt.ts';
import { namedTests } from './named-tests.ts';
import type { RunOutput } from './run-output.ts';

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
>;

const SUCCESS_BYTES = 300;
const SIGNED_CHARS = 16_000;

/** A Maven or Gradle build passes through a test phase, but need not find tests there. */
const ONLY_BUILDS = /^(?!.*\b(test|verify|check)\b).*\b(mvnw?|gradlew?)\b/;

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

/** A criterion is met when every condition that it has is true: exit 0, the match and the expectation. */
export function judge(criterion: Criterion, output: RunOutput): Outcome {
  const { end, text, redacted, report, match } = output;
  const counts = end && readTestCounts(text);
  const counted = counts?.total === 0 && ONLY_BUILDS.test(criterion.verify_command ?? '') ? undefined : counts;
  const figures: Figures = {
    ...(counted && figuresOf(counted)),
    ...(report && report.kind !== 'error' && figuresOf(report)),
    ...(match?.value !== undefined && { value: match.value }),
  };
  const tests = namedTests(criterion, output, figures.failed ?? 0);
  const { kind, reason } = kindAndReason(criterion, output, figures, tests);
  const exit_code = end?.kind === 'exited' ? end.code : null;
  if (kind === 'met') {
    const excerpt = clip(redacted.slice(-SUCCESS_BYTES).trim().split('\n').slice(-4).join('\n'), SUCCESS_BYTES + 3);
    return { kind, reason, exit_code, figures, excerpt, environment: null, signature: '', ...(tests && { tests }) };
  }
  const excerpt = failureExcerpt(criterion, output, figures);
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
    ...(missing && { missing }),
    ...(tests && { tests }),
  };
}
