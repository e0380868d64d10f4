import { wakes } from '../../client/connection/waking.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Context } from './api.ts';
import { startTurn } from './context.ts';
import { isHeadless, type Link } from './link.ts';

async function follow(link: Link, ctx: Context): Promise<void> {
  for await (const prompt of wakes(link.session(ctx), link.closed)) await startTurn(link, ctx, prompt);
}

/** Starts a turn in an idle session once the user has continued the goal, or a usage limit has reset. */
export function wakeWhenDue(link: Link): void {
  link.pi.on('session_start', (_event, ctx) => {
    const giveUp = (error: unknown) =>
      link.closed.aborted ||
      link.tell(ctx, `goald can no longer wake this session (${messageOf(error)}). Try /reload.`, 'error');
    if (!isHeadless(ctx)) follow(link, ctx).catch(giveUp);
  });
}
