import type { Criterion } from '../../shared/goal/schema.ts';
import type { Figures } from '../../shared/reports/report.ts';
import {
  coverageRows,
  describeLeastCovered,
  lintFindings,
  missedThreshold,
  tellingLines,
} from '../../shared/reports/runner-output.ts';
import { clip } from '../../shared/text.ts';
import type { RunOutput } from './run-output.ts';

const MAX_BYTES = 900;

/** The lines about the failures that count, where excused ones would otherwise fill the excerpt. */
export function excerptOfTests(names: string[], { redacted, report }: RunOutput): string {
  const titles = names.map((name) => name.split(/ > |::/).at(-1) ?? name);
  const isAboutOne = (line: string) => titles.some((title) => line.includes(title));
  const reported = report?.kind === 'tests' ? report.failures.filter(isAboutOne) : [];
  if (reported.length > 0) return clip(reported.join('\n'), MAX_BYTES);
  const lines = redacted.split('\n');
  const first = lines.findIndex(isAboutOne);
  return first < 0 ? clip(names.join('\n'), MAX_BYTES) : tellingLines(lines.slice(first).join('\n'), MAX_BYTES);
}

/** What the agent needs in order to mend a failure. */
export function failureExcerpt(criterion: Criterion, output: RunOutput, figures: Figures): string {
  const { end, redacted, report, root } = output;
  const relative = (text: string) => (root ? text.replaceAll(`${root}/`, '') : text);
  const listed = report?.kind === 'tests' ? report.failures : report?.kind === 'lint' ? report.problems : [];
  if (listed.length > 0) return clip(relative(listed.join('\n')), MAX_BYTES);
  if (figures.failed) return tellingLines(redacted, MAX_BYTES);

  const threshold = missedThreshold(redacted);
  const missedExpectation = criterion.verify_expect && (!end || (end.kind === 'exited' && end.code === 0));
  if (threshold || missedExpectation) {
    const files = report?.kind === 'coverage' ? (report.details?.leastCovered ?? []) : coverageRows(redacted);
    const least = relative(describeLeastCovered(files));
    if (least) return clip([threshold, least].filter(Boolean).join('\n'), MAX_BYTES);
  }
  return lintFindings(relative(redacted), MAX_BYTES) ?? tellingLines(redacted, MAX_BYTES);
}
