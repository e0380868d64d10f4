import { type HostSession, report } from '../../client/connection/session.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import { type Adapter, type HookOutput, runTyped } from '../adapter.ts';
import { type ClaudePayload, eventOf } from './events.ts';

function outputOf(hookEventName: string, { hold, deny, context, notice, bell }: SessionReply): HookOutput {
  if (deny && hookEventName === 'ConfigChange') return { stderr: deny, exit: 2 };
  const refusal = deny && { permissionDecision: 'deny', permissionDecisionReason: deny };
  const specific = refusal || (context && { additionalContext: context });
  if (!hold && !specific && !notice && !bell) return {};
  return {
    stdout: {
      ...(hold && { decision: 'block', reason: hold }),
      ...(specific && { hookSpecificOutput: { hookEventName, ...specific } }),
      systemMessage: notice,
      terminalSequence: bell ? '\u0007' : undefined,
    },
  };
}

/** Only a typed command gets here, since the skill forbids the model to invoke it. */
async function answerCommand(session: HostSession, line: string): Promise<HookOutput> {
  const hookEventName = 'UserPromptExpansion';
  const { text, prompt } = await runTyped(session, line);
  if (prompt) return outputOf(hookEventName, { context: prompt, notice: text });
  return {
    stdout: { decision: 'block', reason: text, hookSpecificOutput: { hookEventName, suppressOriginalPrompt: true } },
  };
}

export const claude: Adapter<ClaudePayload> = async (payload, env, cwd) => {
  const { hook_event_name: name, session_id: id, transcript_path, agent_id, command_name } = payload;
  const pid = Number(env.CLAUDE_PID) || undefined;
  const session: HostSession = { host: 'claude', id, pid, cwd, startedIn: env.CLAUDE_PROJECT_DIR, env };
  if (name === 'UserPromptExpansion') {
    return command_name === 'goal' || command_name === 'goald:goal'
      ? answerCommand(session, payload.command_args ?? '')
      : {};
  }
  const event = eventOf(payload, env);
  return event
    ? outputOf(name, await report(session, { event, subagent: !!agent_id, transcript: transcript_path ?? undefined }))
    : {};
};
