import { applyTransition } from '../../shared/goal/change.ts';
import { composeGreeting } from '../../shared/goal/greeting-text.ts';
import { checksOf, goalFor, spentBudget, unclaimed } from '../../shared/goal/queries.ts';
import { whyNotHeld } from '../../shared/goal/stop-decision.ts';
import { holdText } from '../../shared/goal/wording/hold.ts';
import { assignRole, seeSession } from '../../shared/goal/workers.ts';
import { RUN } from '../../shared/project/environment.ts';
import { asLastAwake } from '../../shared/project/last-awake.ts';
import { ownPaths } from '../../shared/project/paths.ts';
import { readStoredState } from '../../shared/project/stored-state.ts';
import { type SessionEventInput, type SessionReply, sessionEvent } from '../../shared/rpc/events.ts';
import { noticesOf, tell, tellAll } from '../../shared/rpc/notices.ts';
import type { Connection } from './client.ts';

// What a client can answer with no daemon. It writes nothing and runs nothing.
// What needs the shell parser is imported on use.

/** Injects the goal, holds once, and never achieves. `trouble` is why no daemon answers, if one should. */
export async function replyFromFiles(
  { paths, caller, env }: Connection,
  input: SessionEventInput,
  trouble?: string,
): Promise<SessionReply> {
  // Nothing is run here, and zod does not take process.env for a record.
  const event = sessionEvent.parse({ ...input, env: undefined });
  const { session = '', host, cwd = paths.root } = caller;
  const now = Date.now();
  const stored = readStoredState(paths);
  const actor = { role: 'agent', via: 'hook', identified: 'file', user: '', run: env[RUN] } as const;
  const { state } = applyTransition(asLastAwake(paths, stored.state), actor, now, (change) =>
    assignRole(change, seeSession(change, { id: session, host }, true), event.type === 'start'),
  );
  const troubles = [...(trouble ? [trouble] : []), ...stored.problems].map((problem) => `goald: ${problem}`);
  if (event.type === 'start') {
    const draft = state.draft && (await import('../../shared/goal/describe.ts')).describeDraft(state.draft, 'slash');
    const { context, ...greeting } = composeGreeting(state, session, now, draft ?? undefined);
    return { context, ...tellAll([greeting, tell('fault', ...troubles)].flatMap(noticesOf)) };
  }
  if (event.type === 'tool_start') {
    const { toolRefusal } = await import('../../shared/goal/guard.ts');
    return { deny: toolRefusal(state, session, event.tool, { cwd, ownPaths: ownPaths(paths) }) };
  }
  if (event.type !== 'stop') return {};

  const goal = goalFor(state, session);
  if (!goal || whyNotHeld(goal, { session, exempt: event.exempt, waits: event.waits, now })) {
    return stored.problems.length > 0 ? { notice: troubles.join('\n') } : {};
  }
  const notice = [...troubles, 'The goal was not checked, and is not achieved.'].join('\n');
  const hasWorkLeft = checksOf(goal).length > 0 || unclaimed(goal).length > 0;
  if (!hasWorkLeft || spentBudget(goal, now) || event.continued) return { notice };
  return { notice, hold: holdText(goal, { reason: 'offline', session, now, current: new Set() }) };
}
