import { type HostSession, report } from '../client/connection/session.ts';
import type { SessionEventInput, SessionReply } from '../shared/rpc/events.ts';
import { runTyped } from './adapter.ts';

const NOT_TYPED = 'goald did nothing: it takes this command only when a person types it.';

/**
 * For a host whose commands arrive as ordinary prompts. `hold` is the whole answer, and no turn should start.
 * The prompt is reported first, since a person's message silences the alarm.
 */
export async function answerCommand(
  session: HostSession,
  event: Extract<SessionEventInput, { type: 'prompt' }>,
  line: string,
): Promise<SessionReply> {
  if (!event.human) return { hold: NOT_TYPED };
  const { notice } = await report(session, { event });
  const { text, prompt } = await runTyped(session, line);
  const answer = notice ? `${notice}\n\n${text}` : text;
  return prompt ? { context: prompt, notice: answer } : { hold: answer };
}
