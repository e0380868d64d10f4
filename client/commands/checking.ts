import { requireMove } from '../../shared/goal/moves.ts';
import { isLive, isManual } from '../../shared/goal/queries.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { criteriaLines, failureLines } from '../terminal/criteria-view.ts';
import { headline, nextStep } from '../terminal/status-view.ts';
import { EXIT, type Run } from './command.ts';
import { followChecks, patienceOf } from './progress.ts';

export const check: Run = async (context) => {
  const { connection, session, paint, program } = context;
  const before = requireMove((await readStatus(connection, session)).goal, 'check');
  const ended = new AbortController();
  const wait_ms = patienceOf(context);
  const evaluation = call(connection, 'goal.evaluate', { session, wait_ms }, { repeatable: true }).finally(() =>
    ended.abort(),
  );
  const [results] = await Promise.all([evaluation, context.isLive && followChecks(context, ended.signal, () => false)]);
  const status = await readStatus(connection, session);
  const goal = requireMove(status.goal, 'check');
  const checks = goal.criteria.filter((criterion) => !isManual(criterion));
  const isMet = checks.length > 0 ? checks.every(({ id }) => results[id] === 'met') : goal.status === 'achieved';
  const lines = [
    headline(goal, paint),
    ...criteriaLines(goal, status, paint),
    ...failureLines(goal, paint),
    ...(isLive(before) ? [] : ['', 'The goal has ended, so these are the results that it ended with.']),
    ...(goal.status === 'blocked' ? ['', nextStep(status, program)] : []),
  ];
  return { text: lines.join('\n'), json: { results, goal }, exit: isMet ? EXIT.done : EXIT.not_met };
};
