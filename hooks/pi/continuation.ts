import { liveStatus } from '../../client/connection/watch.ts';
import { isWorker } from '../../shared/goal/queries.ts';
import { STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { RESPONSE_CHARS, startOf } from '../adapter.ts';
import type { Boundary, Context, Message } from './api.ts';
import { hiddenEntries } from './context.ts';
import type { Link } from './link.ts';

interface Verdict {
  /** The goal that the session was held to when it asked. */
  goal?: string;
  hold?: string;
}

const PENDING_POLL_MS = 100;

const textOf = ({ content = [] }: Message) =>
  typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');

const goesOnAnyway = (boundary: Boundary, ctx: Context) =>
  boundary.continue || boundary.context.pendingMessages.length > 0 || ctx.hasPendingMessages();

/**
 * Asks goald as the last turn ends, and continues only once Pi is about to settle. The wait for the checks
 * cannot be in the second step, since Pi gives no abort signal there and Escape would have to sit it out.
 */
export function continueUntilProven(link: Link): void {
  let last: Message | undefined;
  let verdict: Verdict | undefined;
  let continued = false;

  async function bindingGoal(ctx: Context): Promise<string | undefined> {
    const goal = (await liveStatus(link.connection(ctx)))?.goal;
    return goal?.status === 'active' && isWorker(goal, link.session(ctx).id) ? goal.id : undefined;
  }

  /** Undefined if the user interrupted, or had more to say. */
  async function ask(ctx: Context): Promise<Verdict | undefined> {
    const goal = await bindingGoal(ctx);
    const spoken = new AbortController();
    const poll = setInterval(
      () => (link.closed.aborted || ctx.hasPendingMessages()) && spoken.abort(),
      PENDING_POLL_MS,
    );
    const signal = AbortSignal.any([spoken.signal, ...(ctx.signal ? [ctx.signal] : [])]);
    const stop = {
      last_message: startOf(last && textOf(last), 4_000),
      deadline_ms: STOP_HOOK_MS,
      env: link.around.env,
    };
    if (goal) ctx.ui.setWorkingMessage('Checking the goal…');
    try {
      const { hold, notice } = await link.exchange(ctx, { type: 'stop', continued, ...stop }, signal);
      // The hold itself is hidden, and the user should see why the agent goes on.
      link.tell(ctx, [notice, hold?.split('\n')[0]].filter(Boolean).join('\n'));
      return signal.aborted ? undefined : { goal, hold };
    } finally {
      clearInterval(poll);
      if (goal) ctx.ui.setWorkingMessage();
    }
  }

  link.pi.on('before_agent_start', () => {
    continued = false;
  });

  link.pi.on('turn_start', () => {
    verdict = undefined;
  });

  link.pi.on('turn_end', async (turn, ctx) => {
    last = turn.message;
    const isLast = turn.outcome === 'completed' && turn.toolResults.length === 0 && !goesOnAnyway(turn, ctx);
    if (isLast) verdict = await ask(ctx);
  });

  link.pi.on('agent_before_settle', async (boundary, ctx) => {
    if (goesOnAnyway(boundary, ctx)) return undefined;
    if (boundary.outcome !== 'completed') {
      const response = startOf(last?.errorMessage, RESPONSE_CHARS);
      const failure = { type: 'attention', cause: 'api_error', detail: startOf(response, 300), response } as const;
      await link.report(ctx, boundary.outcome === 'error' ? failure : { type: 'interrupt' });
      return undefined;
    }
    // A hold for a goal that has since been replaced or paused is void, so goald is asked again.
    for (verdict ??= await ask(ctx); verdict?.hold && verdict.goal !== (await bindingGoal(ctx)); ) {
      verdict = await ask(ctx);
    }
    if (!verdict?.hold) return undefined;
    const entries = await hiddenEntries(link, ctx, verdict.hold);
    if (ctx.hasPendingMessages()) return undefined;
    continued = true;
    return { entries: [...boundary.entries, ...entries], continue: true };
  });
}
