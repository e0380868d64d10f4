import { formatDuration, oneLine } from '../../text.ts';
import { DATA_LEGEND, data } from '../data-marks.ts';
import { isManual, nextTask, spentOf, unclaimed } from '../queries.ts';
import type { Criterion, Goal } from '../schema.ts';
import { bullets, lines, shareOut } from './layout.ts';

// Sentences that several messages to a model share. No message grants a permission or speaks for the user.

export const CALL_A_HUMAN = 'Need a human? Run: goalctl block "why"';
export const AUTOMATIC = `Automatic; grants no permission; the user's instructions come first. ${DATA_LEGEND}`;

export function usageLine(goal: Goal, now: number): string {
  const { stops, time_ms, tokens } = spentOf(goal, now);
  const { limits } = goal;
  const time = `${formatDuration(time_ms)}${limits.time_ms ? `/${formatDuration(limits.time_ms)}` : ''}`;
  const used = tokens || limits.tokens ? `, ${tokens}${limits.tokens ? `/${limits.tokens}` : ''} tokens` : '';
  return `${stops}/${limits.stops} stops, ${time}${used}`;
}

function howChecked(criterion: Criterion): string {
  if (isManual(criterion)) return criterion.claim ? 'manual, claimed' : 'manual';
  if (criterion.new_test) return '';
  const { verify_command, verify_report, verify_expect, cwd, description } = criterion;
  const check = verify_command === description ? '' : (verify_command ?? `report ${verify_report}`);
  const server = criterion.serve && `goald starts ${criterion.serve} for it, so leave that port free`;
  const final = criterion.final && 'runs once all else passes';
  return [check, cwd && `in ${cwd}`, verify_expect && `expect ${verify_expect}`, final, server]
    .filter(Boolean)
    .join(', ');
}

export function checkbox(criterion: Criterion): string {
  const how = howChecked(criterion);
  const box = criterion.status === 'met' ? '[x]' : '[ ]';
  return oneLine(`${box} ${criterion.description} (${criterion.id}${how && `: ${how}`})`);
}

export function tried(goal: Goal, maxBytes: number): string | false {
  const open = goal.tasks.filter((task) => task.status !== 'done');
  const failures = open.flatMap((task) =>
    task.failures.map((why) => oneLine(`${task.id} ${task.description}: ${why}`)),
  );
  return failures.length > 0 && `Tried and failed, so take another approach: ${bullets(failures.slice(-6), maxBytes)}`;
}

export function next(goal: Goal, session: string | null): string | undefined {
  const task = nextTask(goal, session);
  return task && `Next task, ${task.id}: ${data(oneLine(task.description), 300)}`;
}

export function askForClaims(goal: Goal): string | undefined {
  const open = unclaimed(goal).map(({ id, description }) => oneLine(`${id}: ${description}`));
  if (open.length === 0) return undefined;
  return lines(
    `No check covers ${data(shareOut(open, 1_000).join('; '), 1_200)}`,
    'Audit each requirement against the real files and output. ' +
      'When one is met, run: goalctl claim ID "evidence". The user then signs it off.',
  );
}

/** On a green start the checks ask nothing of the agent, so it is told plainly what the job is. */
export function askToBuild(goal: Goal): string | undefined {
  if (goal.new_tests)
    return 'Build what the goal asks, and add a test that fails without your change and passes with it.';
  if (goal.start !== 'green' || goal.green_is_done) return undefined;
  return 'The checks passed with no file changed, so they show no work. Build what the goal asks, and add tests that fail without it.';
}
