import { noticeWithout } from '../../shared/rpc/notices.ts';
import { adoptFork } from './branches.ts';
import type { Link } from './link.ts';

const SOURCES = { startup: 'startup', new: 'startup', reload: 'resume', resume: 'resume', fork: 'fork' } as const;

/**
 * Pi meets Ctrl+D, a hang-up and a kill alike: it aborts the turn and quits.
 * Only a key this recent tells them apart.
 */
const MOMENT_MS = 5_000;

const isRecent = (at: number | undefined) => at !== undefined && performance.now() - at < MOMENT_MS;

export function reportLifetime(link: Link): void {
  const { pi, around } = link;
  let keyAt: number | undefined;
  let abortedAt: number | undefined;

  pi.on('session_start', async ({ reason }, ctx) => {
    ctx.ui.onTerminalInput(() => {
      keyAt = performance.now();
    });
    // First, so that a fork with a goal of its own does not take the project's.
    const trouble = await adoptFork(link, ctx);
    const reply = await link.exchange(ctx, { type: 'start', source: SOURCES[reason], env: around.env });
    link.tell(ctx, [trouble, noticeWithout('no_goal', reply)].filter(Boolean).join('\n'));
  });

  pi.on('agent_settled', async ({ aborted }, ctx) => {
    if (!aborted) return;
    abortedAt = performance.now();
    await link.report(ctx, { type: 'interrupt' });
  });

  pi.on('session_shutdown', async ({ reason }, ctx) => {
    if (reason === 'reload') return;
    // In RPC mode a client is there, and knows.
    const isCutOff = reason === 'quit' && ctx.mode !== 'rpc' && isRecent(abortedAt) && !isRecent(keyAt);
    // That abort was no interrupt after all, so the turn is opened again.
    if (isCutOff) await link.exchange(ctx, { type: 'prompt', human: false });
    await link.exchange(ctx, { type: 'end', reason: isCutOff ? 'other' : 'user' });
  });
}
