import { isLive, isWorker, statusName } from '../../shared/goal/queries.ts';
import type { Goal, Stall } from '../../shared/goal/schema.ts';
import { duration, parseInput } from '../../shared/goal/terms.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { EXIT, type Run, textFlag } from './command.ts';
import { followChecks, patienceOf } from './progress.ts';

const isProven = (goal: Goal | null) => goal?.status === 'achieved' && goal.ending?.how !== 'overridden';

/** `/clear` ends a session only to start its successor. */
function isDeserted({ goal, sessions }: Status): boolean {
  const workers = sessions.filter(({ id }) => goal && isWorker(goal, id));
  const hasLeft = !!goal?.roles.some(({ role }) => role === 'left');
  return (workers.length > 0 || hasLeft) && workers.every(({ ended }) => ended && ended !== 'clear');
}

/** What stopped the goal's latest worker, if the goal is open and that worker is stuck. */
function stallOf({ goal, sessions }: Status): Stall | undefined {
  if (goal?.status !== 'active') return undefined;
  const workers = sessions.filter(({ id }) => isWorker(goal, id));
  return (workers.findLast(({ ended }) => !ended) ?? workers.at(-1))?.stall;
}

/** Why the wait for this goal is over, if it is. */
function verdict(status: Status, id: string | undefined): string | undefined {
  const { goal } = status;
  if (!goal) return id ? 'The goal was cleared.' : 'There is no goal to wait for. Set one with `goalctl set`.';
  if (goal.id !== id) return `The goal was replaced by: ${goal.statement}`;
  if (goal.status === 'blocked') return `The goal is ${statusName(goal)}: ${goal.blockers.join('; ')}`;
  if (isProven(goal)) return `Goal achieved: ${goal.statement} (${goal.ending?.reason})`;
  if (!isLive(goal)) return `The goal was ${goal.ending?.how}, not proven: ${goal.ending?.reason}`;
  return isDeserted(status) && !status.evaluating ? 'The last worker ended, and the goal is not proven.' : undefined;
}

export const wait: Run = async (context) => {
  const { connection, session } = context;
  const timeout = textFlag(context.flags, 'timeout');
  const signal = timeout ? AbortSignal.timeout(parseInput(duration, timeout, '--timeout: ')) : undefined;
  let status = await readStatus(connection, session);
  const id = status.goal?.id;
  if (!verdict(status, id)) status = await followChecks(context, signal, (each) => !!verdict(each, id));
  // The worker may have finished the job and left without a Stop.
  if (status.goal?.status === 'active' && isDeserted(status)) {
    const { stop } = await readStatus(connection, session, { sweep: true });
    if (stop.answer === 'wait' || stop.answer === 'achieve') {
      const evaluation = call(connection, 'goal.evaluate', { session, wait_ms: patienceOf(context) }, { signal });
      await evaluation.catch((error) => signal?.aborted || Promise.reject(error));
    }
    status = await readStatus(connection, session);
  }
  const stall = status.goal?.id === id ? stallOf(status) : undefined;
  const outcome = verdict(status, id) ?? `The goal is still ${status.goal?.status} after ${timeout}.`;
  const reason = oneLine(stall ? `${outcome} ${stall.reason}` : outcome);
  const proven = isProven(status.goal) && status.goal?.id === id;
  const json = { proven, reason, cause: stall?.cause ?? null, resets_at: stall?.resets_at ?? null, goal: status.goal };
  return { text: reason, json, exit: proven ? EXIT.done : EXIT.not_met };
};
