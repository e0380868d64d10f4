import { clip } from '../../text.ts';
import { data } from '../data-marks.ts';
import { checksOf } from '../queries.ts';
import type { Criterion, Goal } from '../schema.ts';
import { failuresByOrigin, type TestGroup } from '../test-history.ts';
import { lines, phrase, shareOut } from './layout.ts';

/** What the other parts of a hold leave of its 8,000 bytes. */
export const DETAIL_BYTES = 3_500;

const NAMES_SHOWN = 3;

/** Which of a check's failures the agent caused, and which it found there. */
function failureOrigins(check: Criterion): string {
  const line = (title: string, { names, count }: TestGroup) => {
    const shown = names.slice(0, NAMES_SHOWN);
    const more = count > shown.length ? ` (${count} in all)` : '';
    return count > 0 && `${title}${more}: ${data(shareOut(shown, 450).join('; '), 470)}`;
  };
  const { added, old, flaky, excused } = failuresByOrigin(check);
  return lines(
    line('New failures, which were not there at the start', added),
    line('Failing since before you began', old),
    line('Flaky, and failed again', flaky),
    line('Excused, so leave them', excused),
  );
}

export function failureReport(goal: Goal, current?: ReadonlySet<string>): string {
  const failed = checksOf(goal).flatMap((check) => {
    const { result } = check;
    return result && result.kind !== 'met' && (current?.has(result.run) ?? true) ? [{ check, ...result }] : [];
  });
  const shown = failed.filter(({ log }, index) => !log || failed.findIndex((other) => other.log === log) === index);
  const reports = shown.slice(0, 3).map(({ check, kind, reason, excerpt, log }, index) => {
    const outcome = kind === 'unknown' ? 'could not check' : 'failed';
    const headline = `${check.id} ${outcome} (${phrase(check.description, 80)}): ${phrase(reason, 240)}`;
    const verdict = lines(headline, failureOrigins(check));
    if (!excerpt) return verdict;
    return lines(verdict, data(`\n${excerpt}\n`, index === 0 ? 900 : 300), log && `Log: ${clip(log, 200)}`);
  });
  while (reports.length > 1 && Buffer.byteLength(lines(...reports)) > DETAIL_BYTES) reports.pop();
  return lines(...reports);
}
