import { type HostSession, report } from '../../client/connection/session.ts';
import { withPluginCommand } from '../../client/setup/plugin-command.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, SessionReply } from '../../shared/rpc/events.ts';
import { isNewer } from '../../shared/rpc/protocol.ts';
import { type Adapter, type HookOutput, runTyped } from '../adapter.ts';
import { startTool } from '../rewriting.ts';
import { type ClaudePayload, eventOf } from './events.ts';
import { programOf } from './program.ts';

const QUIET_HOLDS_SINCE = '2.1.358';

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

/**
 * Context at Stop also holds the agent. Unlike a block, it reaches the model once and is not shown as a fault.
 * An earlier version than the one tested might ignore it, and so gets the block.
 */
function asQuietHold(reply: SessionReply, env: Env): SessionReply {
  const version = /^claude-code_([\d-]+)_harness$/.exec(env.AI_AGENT ?? '')?.[1];
  const isKnown = version && !isNewer(QUIET_HOLDS_SINCE, version);
  return reply.hold && isKnown ? { ...reply, hold: undefined, context: reply.hold } : reply;
}

const namingCommand = <Texts extends object>(texts: Texts, env: Env): Texts =>
  Object.fromEntries(
    Object.entries(texts).map(([key, value]) => [
      key,
      typeof value === 'string' ? withPluginCommand(value, env) : value,
    ]),
  ) as Texts;

/** Only a typed command gets here, since the skill forbids the model to invoke it. */
async function answerCommand(session: HostSession, line: string): Promise<HookOutput> {
  const hookEventName = 'UserPromptExpansion';
  const { text, prompt } = namingCommand(await runTyped(session, line), session.env);
  if (prompt) return outputOf(hookEventName, { context: prompt, notice: text });
  const hookSpecificOutput = { hookEventName, suppressOriginalPrompt: true };
  // `continue: false` has a friendlier heading, but leaves the command in the model's conversation.
  return { stdout: { decision: 'block', reason: text, hookSpecificOutput } };
}

const sessionOf = (payload: ClaudePayload, env: Env, cwd: string): HostSession => ({
  host: 'claude',
  id: payload.session_id,
  pid: Number(env.CLAUDE_PID) || undefined,
  cwd,
  startedIn: env.CLAUDE_PROJECT_DIR,
  env,
  offer: { model: () => payload.model },
});

/** `claude -p` does not exit while a hook waits, so only a session that someone attends has a waiter. */
export const claudeWaiter: Adapter<ClaudePayload> = async (payload, env, cwd) =>
  env.CLAUDE_CODE_SESSION_ATTENDED === '1' && !payload.agent_id && programOf(payload, env) === 'claude'
    ? (await import('./waiter.ts')).waitToWake(sessionOf(payload, env, cwd))
    : {};

/** It is held as far as it follows Claude Code, but as no host: nothing is assumed of its process, files or sign-in. */
const unknownProgram: Adapter<ClaudePayload> = async (payload, env, cwd) => {
  const event = eventOf(payload, env);
  if (!event) return {};
  if (event.type === 'tool_start') event.can_rewrite = false;
  const session = { id: payload.session_id, cwd, startedIn: env.CLAUDE_PROJECT_DIR, env };
  return outputOf(payload.hook_event_name, await report(session, { event, subagent: !!payload.agent_id }));
};

export const claude: Adapter<ClaudePayload> = async (payload, env, cwd) => {
  const program = programOf(payload, env);
  if (program === 'copilot') return (await import('../copilot/adapter.ts')).copilotOnClaudeHooks(payload, env, cwd);
  if (program === 'unknown') return unknownProgram(payload, env, cwd);
  const { hook_event_name: name, transcript_path, agent_id, command_name, tool_input } = payload;
  const session = sessionOf(payload, env, cwd);
  if (name === 'UserPromptExpansion') {
    return command_name === 'goal' || command_name === 'goald:goal'
      ? answerCommand(session, payload.command_args ?? '')
      : {};
  }
  const event = eventOf(payload, env);
  if (!event) return {};
  const about = { subagent: !!agent_id, transcript: transcript_path ?? undefined };
  const send = (sent: SessionEventInput) => report(session, { event: sent, ...about });
  const mayRewrite = async (line: string) =>
    (await import('./permissions.ts')).mayRewrite([String(tool_input?.command), line], env, cwd);
  const reply = await (event.type === 'tool_start' ? startTool(event, send, mayRewrite) : send(event));
  if (reply.rewrite) {
    // With no decision given, Claude Code judges the new command as it would any other.
    const updatedInput = { ...tool_input, command: reply.rewrite };
    return { stdout: { hookSpecificOutput: { hookEventName: name, updatedInput } } };
  }
  return outputOf(name, asQuietHold(namingCommand(reply, env), env));
};
