import { isSnoozed } from '../../shared/goal/queries.ts';
import { hasReviewer } from '../../shared/goal/reviewer.ts';
import { awaitsReviewer } from '../../shared/goal/run-queries.ts';
import type { Run } from '../../shared/runs/run.ts';
import { call } from '../connection/client.ts';
import { offerReviews } from '../reviewer/offer.ts';
import { afterInterruption, type Consequence } from './after-turn.ts';
import { daemonOfAgent } from './daemons.ts';
import type { Queue } from './queue.ts';

/** Stops on the agent's behalf, and waits for as long as the daemon verifies. Gives the hold, if there is one. */
async function stop(queue: Queue, run: Run, signal: AbortSignal): Promise<string | null> {
  const daemon = daemonOfAgent(queue, run);
  const goal = queue.goalOf(run);
  const answered = new AbortController();
  const model = () => ('host' in run.agent ? run.agent.model : undefined);
  if (goal && hasReviewer(goal)) void offerReviews(daemon, { model }, answered.signal);
  try {
    for (;;) {
      const { hold, is_verifying } = await call(daemon, 'run.verdict', {}, { signal, repeatable: true });
      if (!is_verifying) return hold;
    }
  } finally {
    answered.abort();
  }
}

/** Asks the daemon what the agent's work amounts to. */
export async function askVerdict(
  queue: Queue,
  run: Run,
  signal: AbortSignal,
): Promise<Consequence & { hold?: string }> {
  const hold = await stop(queue, run, signal);
  if (hold) return { hold, changes: { next: 'turn' } };
  const goal = queue.goalOf(run);
  const now = Date.now();
  if (goal?.status !== 'active' || awaitsReviewer(goal, now)) return { changes: {} };
  if (isSnoozed(goal, now)) return { changes: { next: 'turn' } };
  return afterInterruption(run, 'The goal no longer holds the agent', now);
}
