import { requireMove } from '../../shared/goal/moves.ts';
import { isLive, isManual, nameOf, openManual, unclaimed } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { whileOfferingReviews } from '../reviewer/offer.ts';
import { criteriaLines, failureLines } from '../terminal/criteria-view.ts';
import { headline, nextStep } from '../terminal/status-view.ts';
import { EXIT, type Run, textFlag } from './command.ts';
import { followChecks, patienceOf } from './progress.ts';

/** What passing checks do not settle. */
function stillOpen(goal: Goal, program: string): string[] {
  if (!isLive(goal)) return [];
  const ids = (criteria: Goal['criteria']) => criteria.map(nameOf).join(', ');
  const toClaim = ids(unclaimed(goal));
  const toSignOff = ids(openManual(goal).filter(({ claim }) => claim));
  const open: string[] = [];
  if (toClaim) open.push(`the agent has not claimed ${toClaim}.`);
  if (toSignOff) open.push(`the claim of ${toSignOff} awaits sign-off. See \`${program} review\`.`);
  if (goal.weakening.findings.length > 0) open.push(`findings await review. See \`${program} review\`.`);
  return open.length > 0 ? ['', ...open.map((what) => `Still open: ${what}`)] : [];
}

export const check: Run = async (context) => {
  const { connection, session, paint, program } = context;
  const only = textFlag(context.flags, 'only');
  if (only !== undefined) return (await import('./check-only.ts')).checkOnly(context, only);
  const before = requireMove((await readStatus(connection, session)).goal, 'check');
  const ended = new AbortController();
  const wait_ms = patienceOf(context);
  const evaluate = () => call(connection, 'goal.evaluate', { session, wait_ms }, { repeatable: true });
  const evaluation = whileOfferingReviews(context, before, evaluate).finally(() => ended.abort());
  const [results] = await Promise.all([evaluation, context.isLive && followChecks(context, ended.signal, () => false)]);
  const status = await readStatus(connection, session);
  const goal = requireMove(status.goal, 'check');
  const checks = goal.criteria.filter((criterion) => !isManual(criterion));
  const isMet = checks.length > 0 ? checks.every(({ id }) => results[id] === 'met') : goal.status === 'achieved';
  const lines = [
    headline(goal, paint),
    ...criteriaLines(goal, status, paint),
    ...failureLines(goal, paint),
    ...stillOpen(goal, program),
    ...(isLive(before) ? [] : ['', 'The goal has ended, so these are the results that it ended with.']),
    ...(goal.status === 'blocked' ? ['', nextStep(status, program)] : []),
  ];
  return { text: lines.join('\n'), json: { results, goal }, exit: isMet ? EXIT.done : EXIT.not_met };
};
