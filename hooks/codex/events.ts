import { lastLineFrom } from '../../shared/hosts/last-line.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, ToolInput } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS, STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { type Payload, startOf, TEXT_CHARS } from '../adapter.ts';
import { patchedPaths } from '../tool-text.ts';

export interface CodexPayload extends Payload {
  agent_id?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown> | null;
  stop_hook_active?: boolean;
  last_assistant_message?: string | null;
  request_id?: string;
  attempt_number?: number;
  token_usage?: { input_tokens: number; cached_input_tokens: number; output_tokens: number } | null;
}

const SOURCES = ['startup', 'resume', 'clear', 'compact', 'fork'] as const;
/** Codex takes this shell command for a call of its patch tool. */
const PATCH_IN_SHELL = /^apply_patch\s*<<\s*['"]?(\w+)['"]?\n(?:(?!\1\n).*\n)*\1\s*$/;
const TURN_START = '"type":"task_started"';

function toolOf({ tool_name: name, tool_use_id: id, tool_input: input }: CodexPayload): ToolInput {
  if (name === 'update_goal' && input?.status === 'complete') return { kind: 'host_goal_done' };
  if (name?.startsWith('mcp__')) return { kind: 'extension', id, name };
  if (name !== 'Bash' && name !== 'apply_patch') return { kind: 'other' };
  const command = startOf(input?.command, TEXT_CHARS);
  if (name === 'Bash' && !PATCH_IN_SHELL.test(command)) return { kind: 'shell', id, command };
  const paths = patchedPaths(input?.command);
  return { kind: 'edit', id, paths, content: paths.some((path) => /\.(json|toml)$/.test(path)) ? command : '' };
}

function promptOf({ agent_id, transcript_path, prompt }: CodexPayload, env: Env): SessionEventInput {
  // Once the model has answered, a further prompt in the same turn is someone steering it.
  const turn = lastLineFrom(transcript_path, TURN_START, '"type":"token_usage_record"');
  return {
    type: 'prompt',
    text: startOf(prompt, PROMPT_CHARS),
    // Prompts also come from a parent agent, from `codex queue`, and from a Codex that an agent's shell started.
    human: !agent_id && !env.CODEX_THREAD_ID && !turn.includes('"turn_trigger":"queue"'),
    // `codex exec --ephemeral` keeps no transcript.
    headless: !transcript_path || turn.includes('"turn_trigger":"exec"'),
  };
}

function stopOf(payload: CodexPayload, env: Env): SessionEventInput {
  // The payload's permission_mode stays "default" in plan mode.
  const isPlanning = lastLineFrom(payload.transcript_path, TURN_START).includes('"collaboration_mode_kind":"plan"');
  return {
    type: 'stop',
    exempt: payload.agent_id ? 'a subagent' : isPlanning ? 'plan mode' : undefined,
    continued: payload.stop_hook_active === true,
    last_message: startOf(payload.last_assistant_message, 4_000),
    deadline_ms: STOP_HOOK_MS,
    env,
  };
}

/**
 * A failed request is no event, since only the transcript will say whether Codex tried again.
 * The daemon reads that.
 */
function usageOf({ token_usage: used, request_id, attempt_number }: CodexPayload): SessionEventInput | undefined {
  if (!used) return undefined;
  const tokens = Math.max(0, used.input_tokens - used.cached_input_tokens) + used.output_tokens;
  return { type: 'usage', id: `${request_id}/${attempt_number}`, tokens };
}

/** Undefined for an event that goald has no use for. */
export function eventOf(payload: CodexPayload, env: Env): SessionEventInput | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', source: SOURCES.find((source) => source === payload.source) ?? 'startup', env };
    case 'UserPromptSubmit':
      return promptOf(payload, env);
    case 'PreToolUse':
      return { type: 'tool_start', tool: toolOf(payload) };
    case 'PostToolUse':
      return { type: 'tool_end', tools: [toolOf(payload)] };
    case 'PostModelRequest':
      return usageOf(payload);
    case 'PermissionRequest':
      return { type: 'attention', cause: 'permission', detail: `Codex asks to use ${startOf(payload.tool_name, 100)}` };
    case 'Stop':
      return stopOf(payload, env);
    case 'Interrupt':
      return payload.agent_id ? undefined : { type: 'interrupt' };
    case 'SessionEnd':
      return { type: 'end', reason: 'other' };
    default:
      return undefined;
  }
}
