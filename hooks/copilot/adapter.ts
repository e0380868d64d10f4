import { existsSync } from 'node:fs';
import { connectionOf, type HostSession, report } from '../../client/connection/session.ts';
import { copilotFolder, copilotTranscriptPath, hasCopilotHooks } from '../../shared/hosts/copilot-files.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import type { Adapter, HookOutput } from '../adapter.ts';
import { ring } from '../bell.ts';
import { DOLLAR_COMMAND, withDollarCommand } from '../dollar-command.ts';
import { answerCommand } from '../typed-command.ts';
import { type CopilotPayload, eventOf } from './events.ts';
import { isFirstPrompt, modelOf, untilWritten, usesOwnProvider } from './transcript.ts';

function outputOf({ hold, deny, context, notice, bell }: SessionReply): HookOutput {
  if (bell) ring();
  const stdout = {
    ...(hold && { decision: 'block', reason: withDollarCommand(hold) }),
    ...(deny && { permissionDecision: 'deny', permissionDecisionReason: withDollarCommand(deny) }),
    ...(context && { additionalContext: withDollarCommand(context) }),
  };
  return {
    ...((hold || deny || context) && { stdout }),
    ...(notice && { progress: { type: 'progress', message: withDollarCommand(notice) } }),
  };
}

/** Copilot CLI adds a git setting for its hooks, under which a check could not use a bare repository. */
function withoutGitSetting(env: Env): Env {
  const last = Number(env.GIT_CONFIG_COUNT) - 1;
  return env[`GIT_CONFIG_KEY_${last}`] === 'safe.bareRepository' ? { ...env, GIT_CONFIG_COUNT: String(last) } : env;
}

function sessionOf({ session_id, parent_agent_id }: CopilotPayload, env: Env, cwd: string) {
  const id = parent_agent_id ?? session_id;
  const transcript = copilotTranscriptPath(copilotFolder(env), id);
  const session: HostSession = {
    host: 'copilot',
    id,
    // The shell that `init` wraps round this hook passes on its own parent.
    pid: Number(env.GOALD_HOST_PID) || process.ppid,
    cwd,
    startedIn: env.COPILOT_PROJECT_DIR,
    env: withoutGitSetting(env),
    offer: { model: () => modelOf(transcript) },
  };
  return { session, transcript };
}

const joined = (...texts: (string | undefined)[]) => texts.filter(Boolean).join('\n') || undefined;

async function replyTo(session: HostSession, payload: CopilotPayload, transcript: string): Promise<SessionReply> {
  const { parent_agent_id, prompt = '' } = payload;
  const event = eventOf(payload, session.env, transcript);
  if (event?.type === 'prompt' && DOLLAR_COMMAND.test(prompt)) {
    return answerCommand(session, { ...event, text: '$goal' }, prompt.replace(DOLLAR_COMMAND, ''));
  }
  return event ? report(session, { event, subagent: !!parent_agent_id, transcript }) : {};
}

/**
 * Copilot CLI runs SessionStart and the first prompt's hook at the same time. A session that is first heard at work
 * would not take a goal over, so the prompt's hook reports both, in order.
 */
async function replyToFirstPrompt(session: HostSession, payload: CopilotPayload, transcript: string) {
  const start = await report(session, { event: { type: 'start', source: 'startup', env: session.env }, transcript });
  const reply = await replyTo(session, payload, transcript);
  return { ...reply, context: joined(start.context, reply.context), notice: joined(start.notice, reply.notice) };
}

export const copilot: Adapter<CopilotPayload> = async (payload, env, cwd) => {
  const { hook_event_name: name, parent_agent_id } = payload;
  const { session, transcript } = sessionOf(payload, env, cwd);
  const boundsTurn = !parent_agent_id && /^(?:SessionStart|UserPromptSubmit|Stop|SessionEnd)$/.test(name);
  if (!boundsTurn || !existsSync(connectionOf(session, 'hook').paths.live)) {
    return outputOf(await replyTo(session, payload, transcript));
  }
  if (name === 'SessionStart') return {};
  await untilWritten(transcript, payload.timestamp);
  // Hooks are not told of the user's own provider, so a reviewer that they start would turn to GitHub instead.
  if (usesOwnProvider(transcript)) session.env = { ...session.env, COPILOT_OFFLINE: 'true' };
  const isFirst = name === 'UserPromptSubmit' && isFirstPrompt(transcript);
  return outputOf(await (isFirst ? replyToFirstPrompt : replyTo)(session, payload, transcript));
};

/** Copilot CLI also runs the hooks that were written for Claude Code. They serve it only where it has none of its own. */
export const copilotOnClaudeHooks: Adapter<CopilotPayload> = async (payload, env, cwd) => {
  if (hasCopilotHooks(env.COPILOT_PROJECT_DIR ?? cwd)) return {};
  // None of those hooks tells it of a tool's end, so the next call stands for that.
  if (payload.hook_event_name === 'PreToolUse' && !payload.parent_agent_id) {
    await report(sessionOf(payload, env, cwd).session, { event: { type: 'tools_over' } });
  }
  return copilot(payload, env, cwd);
};
