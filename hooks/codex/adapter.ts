import { type HostSession, report } from '../../client/connection/session.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import type { Adapter, HookOutput } from '../adapter.ts';
import { DOLLAR_COMMAND, withDollarCommand } from '../dollar-command.ts';
import { answerCommand } from '../typed-command.ts';
import { type CodexPayload, eventOf } from './events.ts';
import { asContext, asReason } from './wording.ts';

/** Codex drops the whole output for one key that it does not know, and its hooks have no terminal to ring. */
function outputOf(hookEventName: string, { hold, deny, context, notice }: SessionReply): HookOutput {
  const refusal = deny && { permissionDecision: 'deny', permissionDecisionReason: asReason(deny) };
  const specific = refusal || (context && { additionalContext: asContext(context) });
  if (!hold && !specific && !notice) return {};
  return {
    stdout: {
      ...(hold && { decision: 'block', reason: hookEventName === 'Stop' ? asReason(hold) : withDollarCommand(hold) }),
      ...(specific && { hookSpecificOutput: { hookEventName, ...specific } }),
      ...(notice && { systemMessage: withDollarCommand(notice) }),
    },
  };
}

export const codex: Adapter<CodexPayload> = async (payload, env, cwd) => {
  const { hook_event_name: name, session_id: id, transcript_path, agent_id, prompt = '' } = payload;
  // The parent is `codex exec`, or the server behind every Codex window. Either way, the session dies with it.
  const session: HostSession = {
    host: 'codex',
    id,
    pid: process.ppid,
    cwd,
    env,
    offer: { model: () => payload.model },
  };
  const event = eventOf(payload, env);
  if (!event) return {};
  if (event.type === 'prompt' && DOLLAR_COMMAND.test(prompt)) {
    return outputOf(
      name,
      await answerCommand(session, { ...event, text: '$goal' }, prompt.replace(DOLLAR_COMMAND, '')),
    );
  }
  // A subagent has its parent's session id and a transcript of its own.
  const transcript = (!agent_id && transcript_path) || undefined;
  return outputOf(name, await report(session, { event, subagent: !!agent_id, transcript }));
};
