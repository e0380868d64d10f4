import { type HostSession, report } from '../../client/connection/session.ts';
import type { SessionEventInput, SessionReply } from '../../shared/rpc/events.ts';
import type { Adapter, HookOutput } from '../adapter.ts';
import { ring } from '../bell.ts';
import { answerCommand } from '../typed-command.ts';
import { eventOf, type GeminiPayload } from './events.ts';
import { isNewChat, modelOf } from './transcript.ts';

/** Another hook's context may come first, with its angle brackets escaped. */
const COMMAND = /^(?:<hook_context>[^<]*<\/hook_context>)?\s*\/goal(?:\s+|$)/;

function outputOf(hookEventName: string, { hold, deny, context, notice, bell }: SessionReply): HookOutput {
  if (bell) ring();
  const reason = hold || deny;
  if (!reason && !context && !notice) return {};
  return {
    stdout: {
      ...(reason && { decision: 'deny', reason }),
      ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
      ...(notice && { systemMessage: notice }),
    },
  };
}

/**
 * The model is told the goal with a chat's first prompt. Gemini drops what SessionStart says after /clear, and with -p
 * puts it before the prompt, where it would stop the user's slash commands from working.
 */
async function replyTo(session: HostSession, event: SessionEventInput, transcript?: string): Promise<SessionReply> {
  const reply = await report(session, { event, transcript });
  if (event.type === 'start') return { ...reply, context: undefined };
  if (event.type !== 'prompt' || !isNewChat(transcript)) return reply;
  const { context } = await report(session, { event: { type: 'start', source: 'compact' } });
  return { ...reply, context: context ?? reply.context };
}

export const gemini: Adapter<GeminiPayload> = async (payload, env, cwd) => {
  const { hook_event_name: name, session_id: id, transcript_path, prompt = '' } = payload;
  // The shell that `init` wraps round this hook passes on its own parent.
  const session: HostSession = {
    host: 'gemini',
    id,
    pid: Number(env.GOALD_HOST_PID) || undefined,
    cwd,
    env,
    offer: { model: () => modelOf(transcript_path) },
  };
  const event = eventOf(payload, env);
  if (!event) return {};
  if (event.type === 'prompt' && COMMAND.test(prompt)) {
    return outputOf(name, await answerCommand(session, { ...event, text: '/goal' }, prompt.replace(COMMAND, '')));
  }
  return outputOf(name, await replyTo(session, event, transcript_path || undefined));
};
