import { MAX } from '../../shared/goal/limits.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { followStatus, readStatus } from '../connection/status.ts';
import { criteriaLines } from '../terminal/criteria-view.ts';
import { headline, nextStep, verifyingLine } from '../terminal/status-view.ts';
import type { Context } from './command.ts';

function progressText(status: Status, { paint, program }: Context): string {
  const { goal, evaluating } = status;
  if (!goal) return '';
  const advice = evaluating ? verifyingLine(status, paint) : nextStep(status, program);
  return [
    headline(goal, paint),
    ...criteriaLines(goal, status, paint),
    ...(advice ? [advice] : []),
    paint('dim', 'Ctrl-C stops watching. The goal and its checks go on.'),
  ].join('\n');
}

/** Follows the status until `isOver` or the signal, drawing the criteria on a terminal. Gives the last status. */
export async function followChecks(
  context: Context,
  signal: AbortSignal | undefined,
  isOver: (status: Status) => boolean,
) {
  const { connection, session } = context;
  const live = context.isLive ? (await import('../terminal/live.ts')).liveText : undefined;
  try {
    for await (const status of followStatus(connection, session, signal)) {
      if (isOver(status)) return status;
      live?.draw(progressText(status, context));
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    live?.clear();
  }
  return readStatus(connection, session);
}

/** How long to wait for checks. A host gives a typed command about half a minute. */
export const patienceOf = ({ io }: Context): number => (io ? MAX.durationMs : 25_000);

const FIRST_ROUND_WAIT_MS = 1_900;

/** Shows the first round live on a terminal. Elsewhere it waits only a moment for it. */
export const awaitFirstRound = (context: Context): Promise<Status> =>
  followChecks(
    context,
    context.isLive ? undefined : AbortSignal.timeout(FIRST_ROUND_WAIT_MS),
    ({ evaluating }) => !evaluating,
  );
