import type { Env } from '../../shared/project/paths.ts';
import type { SessionEventInput, ToolInput } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS, STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { HOLD, type Payload, RESPONSE_CHARS, startOf, TEXT_CHARS } from '../adapter.ts';
import { questionEvent } from '../question.ts';
import { commandIn } from '../tool-text.ts';
import { reportedError } from './error-report.ts';
import { apiErrorOf, isUnanswered, wasCancelled, wasHeldSince } from './transcript.ts';

export interface GeminiPayload extends Payload {
  source?: string;
  prompt?: string;
  prompt_response?: string;
  stop_hook_active?: boolean;
  tool_name?: string;
  tool_input?: Record<string, unknown> | null;
  notification_type?: string;
  message?: string;
  reason?: string;
}

const SOURCES = ['startup', 'resume', 'clear'] as const;

function toolOf({ tool_name: name, tool_input: input }: GeminiPayload): ToolInput {
  if (name === 'run_shell_command') return { kind: 'shell', command: commandIn(input?.dir_path, input?.command) };
  if (name?.startsWith('mcp_')) return { kind: 'extension', name };
  if (name !== 'write_file' && name !== 'replace') return { kind: 'other' };
  const path = startOf(input?.file_path, TEXT_CHARS);
  const content = path.endsWith('.json') ? startOf(input?.content ?? input?.new_string, TEXT_CHARS) : '';
  return { kind: 'edit', paths: [path], content };
}

function startOfTurn({ prompt = '', transcript_path }: GeminiPayload, env: Env): SessionEventInput {
  // A hold comes back as a prompt, after any other hook's, even if the user pressed Escape while the checks ran.
  const isHold = `\n${prompt}`.includes(`\n${HOLD}`);
  if (isHold && wasCancelled(transcript_path)) return { type: 'interrupt' };
  // The variable marks a Gemini that an agent's shell started.
  const human = !isHold && !env.GEMINI_CLI;
  return { type: 'prompt', text: startOf(prompt, PROMPT_CHARS), human, hook_pid: process.pid };
}

function endOfTurn(payload: GeminiPayload, env: Env): SessionEventInput {
  const { transcript_path: transcript, prompt = '', prompt_response: said = '' } = payload;
  const error = apiErrorOf(transcript);
  if (error)
    return {
      type: 'attention',
      cause: 'api_error',
      detail: startOf(error, 300),
      response: startOf(error, RESPONSE_CHARS),
    };
  return {
    type: 'stop',
    continued: payload.stop_hook_active === true || wasHeldSince(prompt, transcript),
    // It holds all that was said in the turn.
    last_message: said.slice(-2_000),
    deadline_ms: STOP_HOOK_MS,
    env,
  };
}

function endOfSession({ reason, transcript_path, cwd }: GeminiPayload, env: Env): SessionEventInput {
  if (reason === 'clear') return { type: 'end', reason };
  const error = isUnanswered(transcript_path) ? reportedError(cwd, env) : undefined;
  // "exit" is also what a run says when an error cuts it off.
  return { type: 'end', reason: 'other', error: error && startOf(error, RESPONSE_CHARS) };
}

/** Undefined for an event that goald has no use for. */
export function eventOf(payload: GeminiPayload, env: Env): SessionEventInput | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', source: SOURCES.find((source) => source === payload.source) ?? 'startup', env };
    case 'BeforeAgent':
      return startOfTurn(payload, env);
    case 'BeforeTool':
      if (payload.tool_name === 'ask_user') return questionEvent(payload.tool_input?.questions);
      return { type: 'tool_start', tool: toolOf(payload) };
    case 'AfterTool':
      return { type: 'tool_end', tools: [toolOf(payload)] };
    case 'AfterAgent':
      return endOfTurn(payload, env);
    case 'Notification':
      if (payload.notification_type !== 'ToolPermission') return undefined;
      return { type: 'attention', cause: 'permission', detail: startOf(payload.message, 300) };
    case 'SessionEnd':
      return endOfSession(payload, env);
    default:
      return undefined;
  }
}
