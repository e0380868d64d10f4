import { existsSync, readFileSync } from 'node:fs';
import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, ToolInput } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS, STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { type Payload, startOf, TEXT_CHARS } from '../adapter.ts';
import { questionEvent } from '../question.ts';
import { isRewritable } from '../rewriting.ts';

interface ToolCall {
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown> | null;
}

export interface ClaudePayload extends Payload, ToolCall {
  agent_id?: string;
  permission_mode?: string;
  source?: string;
  prompt?: string;
  command_name?: string;
  command_args?: string;
  tool_calls?: ToolCall[];
  is_interrupt?: boolean;
  stop_hook_active?: boolean;
  last_assistant_message?: string;
  background_tasks?: { id: string; type?: string; status?: string }[];
  session_crons?: { id: string; prompt?: string; next_fire_at?: number }[];
  error?: string;
  notification_type?: string;
  message?: string;
  file_path?: string;
  reason?: string;
}

const SOURCES = ['startup', 'resume', 'clear', 'compact', 'fork'] as const;
const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const PATH_CHARS = 4_096;
const OVER = ['completed', 'failed', 'killed', 'stopped'];
/** The background tasks that are other agents' work, which ends and then wakes the session. */
const AGENT_TASKS = ['subagent', 'workflow', 'teammate', 'cloud session'];

function toolOf({ tool_name: name = '', tool_use_id: id, tool_input: input }: ToolCall, chars = TEXT_CHARS): ToolInput {
  if (name === 'Bash' || name === 'Monitor') return { kind: 'shell', id, command: startOf(input?.command, chars) };
  if (name.startsWith('mcp__')) return { kind: 'extension', id, name };
  if (!EDIT_TOOLS.includes(name)) return { kind: 'other' };
  const path = startOf(input?.file_path ?? input?.notebook_path, PATH_CHARS);
  const added = (key: string, value: unknown) => (key === 'old_string' ? undefined : value);
  const content = path.endsWith('.json') ? startOf(JSON.stringify(input, added), chars) : '';
  return { kind: 'edit', id, paths: [path], content };
}

/** A subagent and plan mode have rules of their own, and a background command's call ends before it does. */
function canRewrite({ tool_name, tool_input, agent_id, permission_mode }: ClaudePayload, env: Env): boolean {
  const isForeground = tool_name === 'Bash' && !tool_input?.run_in_background;
  return isForeground && !agent_id && permission_mode !== 'plan' && isRewritable(tool_input?.command, env);
}

function turnsHooksOff(file: string, env: Env): boolean {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const hasLostOurs =
    file.endsWith('settings.local.json') && !env.CLAUDE_PLUGIN_ROOT && !/"Stop"[\s\S]*goald-hook/.test(text);
  return hasLostOurs || /"disableAllHooks"\s*:\s*true/.test(text);
}

/** A version that does not say whether anyone attends still names `-p` and the SDK as its entry point. */
const isHeadless = ({ CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry = '' }: Env) =>
  attended ? attended === '0' : entry.startsWith('sdk');

function stopOf(payload: ClaudePayload, env: Env): SessionEventInput {
  const tasks = (payload.background_tasks ?? [])
    .filter(({ status = '' }) => !OVER.includes(status))
    .map(({ id, type = '' }) => ({ id, kind: AGENT_TASKS.includes(type) ? 'subagent' : 'command' }) as const);
  const wakeUps = (payload.session_crons ?? []).map(({ id, prompt, next_fire_at }) => ({
    id,
    kind: 'wake_up' as const,
    prompt: startOf(prompt, PROMPT_CHARS),
    until: next_fire_at ?? undefined,
  }));
  return {
    type: 'stop',
    exempt: payload.permission_mode === 'plan' ? 'plan mode' : payload.agent_id ? 'a subagent' : undefined,
    continued: payload.stop_hook_active === true,
    waits: [...tasks, ...wakeUps],
    last_message: startOf(payload.last_assistant_message, 4_000),
    deadline_ms: STOP_HOOK_MS,
    env,
  };
}

/** Undefined for an event that goald has no use for. */
export function eventOf(payload: ClaudePayload, env: Env): SessionEventInput | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', source: SOURCES.find((source) => source === payload.source) ?? 'startup', env };
    case 'UserPromptSubmit': {
      const text = startOf(payload.prompt, PROMPT_CHARS);
      const human = !text.trimStart().startsWith('<task-notification>');
      return { type: 'prompt', text, human, headless: isHeadless(env) };
    }
    case 'PreToolUse':
      if (payload.tool_name === 'AskUserQuestion') return questionEvent(payload.tool_input?.questions);
      return { type: 'tool_start', tool: toolOf(payload), can_rewrite: canRewrite(payload, env) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return payload.is_interrupt ? { type: 'interrupt' } : { type: 'tool_end', tools: [toolOf(payload)] };
    case 'PostToolBatch': {
      // The calls share one request, whose size is limited.
      const calls = payload.tool_calls ?? [];
      return { type: 'tool_end', tools: calls.map((call) => toolOf(call, TEXT_CHARS / calls.length)) };
    }
    case 'Stop':
      return stopOf(payload, env);
    case 'StopFailure':
      return {
        type: 'attention',
        cause: 'api_error',
        detail: `${payload.error}. ${startOf(payload.last_assistant_message, 300)}`,
      };
    case 'Notification':
      if (payload.notification_type !== 'permission_prompt' && payload.notification_type !== 'elicitation_dialog') {
        return undefined;
      }
      return { type: 'attention', cause: 'permission', detail: startOf(payload.message, 300) };
    case 'ConfigChange':
      return payload.file_path?.endsWith('.json') && turnsHooksOff(payload.file_path, env)
        ? { type: 'hooks_off', path: payload.file_path }
        : undefined;
    case 'SessionEnd':
      return {
        type: 'end',
        reason: payload.reason === 'clear' || payload.reason === 'other' ? payload.reason : 'user',
      };
    default:
      return undefined;
  }
}
