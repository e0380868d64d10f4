import { readFile } from 'node:fs/promises';
import { badInput } from '../../shared/errors.ts';
import { goalById } from '../../shared/goal/queries.ts';
import type { CheckResult } from '../../shared/goal/schema.ts';
import { oneLine } from '../../shared/text.ts';
import type { WholeOutput } from './api.ts';
import { noSuchGoal, type Sources, type Subject } from './places.ts';

const OUTPUT_CHARS = 200_000;
/** A shorter line of an excerpt, such as a brace, may stand anywhere. */
const TELLING_CHARS = 8;

/** Where the line starts that the result's excerpt, or else its first failed test, was taken from. */
function failureIn(text: string, { kind, excerpt, tests }: CheckResult): number | undefined {
  if (kind === 'met') return undefined;
  const lines = text.split('\n');
  // An excerpt has its spaces collapsed, and its long lines cut.
  const collapsed = lines.map(oneLine);
  const clues = [...excerpt.split('\n'), ...(tests?.failed.map(({ name }) => name) ?? [])];
  for (const clue of clues.map((each) => oneLine(each).replace(/…$/, ''))) {
    const index = clue.length < TELLING_CHARS ? -1 : collapsed.findIndex((line) => line.includes(clue));
    if (index >= 0) return lines.slice(0, index).reduce((offset, line) => offset + line.length + 1, 0);
  }
  return undefined;
}

/** What a criterion's last run printed, as it was kept: with its secrets masked. */
export async function outputOf(
  { trails }: Sources,
  { place, goal: goalId, criterion }: Subject & { criterion: string },
): Promise<WholeOutput> {
  const goal = goalById(place.state(), goalId) ?? (await trails(place.paths.history, goalId))?.goal;
  if (!goal) throw noSuchGoal();
  const result = goal.criteria.find(({ id }) => id === criterion)?.result;
  const whole = result?.log ? await readFile(result.log, 'utf8').catch(() => undefined) : undefined;
  if (!result || whole === undefined) throw badInput('That output is not kept. `goalctl check` runs the checks again.');
  const failure = failureIn(whole, result);
  const from = Math.max(0, Math.min(whole.length - OUTPUT_CHARS, (failure ?? whole.length) - OUTPUT_CHARS / 10));
  const remark = whole.length > OUTPUT_CHARS ? `[Only a part is shown. All of it is in ${result.log}]\n` : '';
  const text = remark + whole.slice(from, from + OUTPUT_CHARS) || '(It printed nothing.)';
  return { text, failure: failure === undefined ? null : remark.length + failure - from };
}
