import { apiErrorOf, type CopilotError } from '../../../shared/hosts/copilot-transcript.ts';
import { noteMessage, noteRetry, noteTool } from '../account.ts';
import type { EventReader } from '../agent.ts';

interface Event {
  type?: string;
  /** Set for a subagent's events. */
  agentId?: string;
  data?: CopilotError & {
    content?: string;
    errorMessage?: string;
    toolCallId?: string;
    toolName?: string;
    arguments?: Record<string, unknown>;
  };
}

export function createReader(): EventReader<Event> {
  return ({ type, agentId, data = {} }, account) => {
    const { toolCallId = '', content } = data;
    if (type === 'tool.execution_start') {
      noteTool(account, data.toolName, data.arguments);
      account.openTools.add(toolCallId);
    }
    if (type === 'tool.execution_complete') account.openTools.delete(toolCallId);
    if (agentId) return;
    if (type === 'assistant.message') account.error = undefined;
    if (type === 'assistant.message' && content) noteMessage(account, content);
    if (type === 'model.call_failure') noteRetry(account, apiErrorOf({ ...data, message: data.errorMessage }));
    if (type !== 'session.error') return;
    account.error = { ...apiErrorOf(data), ...(data.errorType === 'context_limit' && { kind: 'session_lost' }) };
  };
}
