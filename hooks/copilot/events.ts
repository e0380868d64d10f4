import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, ToolInput } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS, STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { HOLD, type Payload, startOf, TEXT_CHARS } from '../adapter.ts';
import { questionEvent } from '../question.ts';
import { patchedPaths } from '../tool-text.ts';
import { isPlanning, lastMessageOf, pendingSubagent } from './transcript.ts';

export interface CopilotPayload extends Payload {
  /** Set for a subagent, whose `session_id` is its own. */
  parent_agent_id?: string;
  timestamp?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  /** The patch tool takes plain text. */
  tool_input?: Record<string, unknown> | string | null;
  stop_hook_active?: boolean;
  notification_type?: string;
  message?: string;
  reason?: string;
}

/** Copilot CLI's own prompts: about work in the background, and in autopilot mode. */
const AUTOMATIC = /^(?:<system_notification>|You have not yet marked the task as complete)/;

const inputOf = ({ tool_input: input }: CopilotPayload) => (typeof input === 'object' && input) || {};

/** Its hooks get Claude Code's names for the tools, with its own arguments. */
function toolOf(payload: CopilotPayload): ToolInput {
  const { tool_name: name = '', tool_input: patch } = payload;
  const input = inputOf(payload);
  if (name === 'Bash') return { kind: 'shell', command: startOf(input.command, TEXT_CHARS) };
  // An MCP tool is named SERVER-TOOL.
  if (name.includes('-')) return { kind: 'extension', name };
  if ((name !== 'Edit' && name !== 'Write') || input.command === 'view') return { kind: 'other' };
  const paths = input.path ? [startOf(input.path, TEXT_CHARS)] : patchedPaths(input.input ?? patch);
  const added = input.file_text ?? input.new_str ?? input.input ?? patch;
  return {
    kind: 'edit',
    paths,
    content: paths.some((path) => path.endsWith('.json')) ? startOf(added, TEXT_CHARS) : '',
  };
}

function promptOf({ prompt }: CopilotPayload, env: Env): SessionEventInput {
  const text = startOf(prompt, PROMPT_CHARS);
  // A hold comes back as a prompt. The variable marks a Copilot that an agent's shell started.
  const human = !`\n${prompt}`.includes(`\n${HOLD}`) && !AUTOMATIC.test(text) && !env.COPILOT_AGENT_SESSION_ID;
  return { type: 'prompt', text, human, hook_pid: process.pid };
}

function stopOf(payload: CopilotPayload, env: Env, transcript: string): SessionEventInput {
  const subagent = pendingSubagent(transcript);
  return {
    type: 'stop',
    exempt: isPlanning(transcript) ? 'plan mode' : undefined,
    continued: payload.stop_hook_active === true,
    waits: subagent ? [{ id: subagent }] : [],
    last_message: lastMessageOf(transcript),
    deadline_ms: STOP_HOOK_MS,
    env,
  };
}

/** Undefined for an event that goald has no use for. */
export function eventOf(payload: CopilotPayload, env: Env, transcript: string): SessionEventInput | undefined {
  const { hook_event_name: name, parent_agent_id } = payload;
  // A subagent's prompt, compaction and end are not its session's.
  if (parent_agent_id && !/ToolUse|Notification/.test(name)) return undefined;
  switch (name) {
    case 'SessionStart':
      return { type: 'start', source: payload.source === 'resume' ? 'resume' : 'startup', env };
    case 'UserPromptSubmit':
      return promptOf(payload, env);
    case 'PreToolUse':
      if (payload.tool_name !== 'AskUserQuestion') return { type: 'tool_start', tool: toolOf(payload) };
      return questionEvent([{ question: inputOf(payload).message ?? inputOf(payload).question }]);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { type: 'tool_end', tools: [toolOf(payload)] };
    case 'PreCompact':
      return { type: 'compaction' };
    case 'Stop':
      return stopOf(payload, env, transcript);
    case 'Notification':
      if (payload.notification_type !== 'permission_prompt') return undefined;
      return { type: 'attention', cause: 'permission', detail: startOf(payload.message, 300) };
    case 'SessionEnd':
      // `copilot -p` says this whenever it falls idle, and goes on when the subagent has ended.
      if (payload.reason === 'complete' && pendingSubagent(transcript)) return undefined;
      return { type: 'end', reason: payload.reason === 'user_exit' ? 'user' : 'other' };
    default:
      return undefined;
  }
}
