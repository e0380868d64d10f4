import { readFile } from 'node:fs/promises';
import { badInput } from '../../shared/errors.ts';
import { goalById } from '../../shared/goal/queries.ts';
import type { CheckResult } from '../../shared/goal/schema.ts';
import type { WholeOutput } from './api.ts';
import { noSuchGoal, type Sources, type Subject } from './places.ts';

const OUTPUT_CHARS = 200_000;
/** A shorter line of an excerpt, such as a brace, may stand anywhere. */
const TELLING_CHARS = 8;

/** Where the line starts that the result's excerpt, or else its first failed test, was taken from. */
function failureIn(text: string, { kind, excerpt, tests }: CheckResult): number | undefined {
  if (kind === 'met') return undefined;
  const clues = [...excerpt.split('\n'), ...(tests?.failed.map(({ name }) => name) ?? [])].map((line) => line.trim());
  const clue = clues.find((line) => line.length >= TELLING_CHARS && text.includes(line));
  return clue === undefined ? undefined : text.lastIndexOf('\n', text.indexOf(clue)) + 1;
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
