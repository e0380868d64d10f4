import { RUN } from '../shared/project/environment.ts';
import type { Env } from '../shared/project/paths.ts';
import type { SessionEventInput, SessionReply } from '../shared/rpc/events.ts';
import { TEXT_CHARS } from './adapter.ts';

type ToolStart = Extract<SessionEventInput, { type: 'tool_start' }>;

/** goald sees only the start of a longer line, and a run has rules of its own. */
export const isRewritable = (line: unknown, env: Env): boolean => String(line).length < TEXT_CHARS && !env[RUN];

/**
 * Reports a tool's start. The reply has a `rewrite` only if `mayRewrite` agrees to that line, and a fault there is a no.
 * After a no, goald is told again, since the agent's own command will run after all.
 */
export async function startTool(
  event: ToolStart,
  send: (event: ToolStart) => Promise<SessionReply>,
  mayRewrite: (line: string) => Promise<boolean>,
): Promise<SessionReply> {
  const reply = await send(event);
  if (!reply.rewrite || (await mayRewrite(reply.rewrite).catch(() => false))) return reply;
  return send({ ...event, can_rewrite: false });
}
