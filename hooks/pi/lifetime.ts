import { NO_GOAL } from '../../shared/goal/wording.ts';
import { adoptFork } from './branches.ts';
import type { Link } from './link.ts';

const SOURCES = { startup: 'startup', new: 'startup', reload: 'resume', resume: 'resume', fork: 'fork' } as const;

/** Pi gives one reason for Ctrl+D, a hang-up and a kill. A key pressed just before tells the first from the rest. */
const KEY_TO_EXIT_MS = 3_000;

export function reportLifetime(link: Link): void {
  const { pi, around } = link;
  let keyAt = Number.NEGATIVE_INFINITY;

  pi.on('session_start', async ({ reason }, ctx) => {
    ctx.ui.onTerminalInput(() => {
      keyAt = performance.now();
    });
    // First, so that a fork with a goal of its own does not take the project's.
    const trouble = await adoptFork(link, ctx);
    const { notice } = await link.exchange(ctx, { type: 'start', source: SOURCES[reason], env: around.env });
    link.tell(ctx, [trouble, notice?.replace(NO_GOAL, '').trim()].filter(Boolean).join('\n'));
  });

  pi.on('session_shutdown', async ({ reason }, ctx) => {
    if (reason === 'reload') return;
    const isUsersDoing = reason !== 'quit' || performance.now() - keyAt < KEY_TO_EXIT_MS;
    await link.exchange(ctx, { type: 'end', reason: isUsersDoing ? 'user' : 'other' });
  });
}
