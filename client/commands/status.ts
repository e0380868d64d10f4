import { setTimeout as delay } from 'node:timers/promises';
import { isGoalError } from '../../shared/errors.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { statusLine, statusText } from '../terminal/status-view.ts';
import type { Context, Io, Run } from './command.ts';

const REDRAW_MS = 1_000;

async function watch(context: Context, io: Io): Promise<void> {
  const { connection, session, flags, paint } = context;
  const live = context.isLive ? (await import('../terminal/live.ts')).liveText : undefined;
  let printed: number | undefined;
  while (!io.signal?.aborted) {
    const status = await readStatus(connection, session, { sweep: !flags.line });
    const text = flags.json
      ? JSON.stringify(status)
      : flags.line
        ? statusLine(status, paint)
        : await statusText(status, context);
    if (live) live.draw(text);
    else if (status.version !== printed) io.out(`${text}\n`);
    printed = status.version;
    const next = { after: status.version, wait_ms: REDRAW_MS, session, sweep: false };
    await call(connection, 'goal.changed', next, { start: false, signal: io.signal }).catch((error) => {
      if (isGoalError(error) && error.kind === 'no_daemon') return delay(REDRAW_MS);
      if (!io.signal?.aborted) throw error;
    });
  }
}

export const status: Run = async (context) => {
  if (context.flags.watch && context.io) {
    await watch(context, context.io);
    return { text: '', json: undefined };
  }
  const current = await readStatus(context.connection, context.session, { sweep: !context.flags.line });
  if (context.flags.line) return { json: current, text: statusLine(current, context.paint) };
  const runs = !isLive(current.goal) && (await import('./runs/awaiting.ts')).awaitingRunsAdvice(context.connection);
  return { json: current, text: [await statusText(current, context), runs].filter(Boolean).join('\n\n') };
};
