import { noteMessage, noteRetry, noteTool } from '../account.ts';
import { type Account, type EventReader, sum } from '../agent.ts';

interface Usage {
  input?: number;
  output?: number;
  cacheWrite?: number;
  cost?: { total?: number };
}

interface Event {
  type?: string;
  id?: string;
  message?: { role?: string; content?: { text?: string }[]; usage?: Usage; errorMessage?: string };
  toolCallId?: string;
  toolName?: string;
  args?: Record<string, unknown>;
  errorMessage?: string;
  delayMs?: number;
  result?: { usage?: Usage };
}

function addUsage(account: Account, usage: Usage | undefined): void {
  account.tokens += sum(usage?.input, usage?.output, usage?.cacheWrite);
  account.costUsd = sum(account.costUsd, usage?.cost?.total);
}

export const createReader =
  (): EventReader<Event> =>
  ({ type, message, toolCallId = '', ...event }, account) => {
    if (type === 'session') account.session = event.id;
    if (type === 'compaction_end') addUsage(account, event.result?.usage);
    if (type === 'auto_retry_start') noteRetry(account, { detail: `${event.errorMessage}` }, event.delayMs);
    if (type === 'tool_execution_end') account.openTools.delete(toolCallId);
    if (type === 'tool_execution_start') {
      noteTool(account, event.toolName, event.args);
      account.openTools.add(toolCallId);
    }
    if (type !== 'message_end' || message?.role !== 'assistant') return;
    const { content = [], usage, errorMessage } = message;
    addUsage(account, usage);
    // Pi exits 0 on every API error. A later message means that a retry worked.
    account.error = errorMessage ? { detail: errorMessage } : undefined;
    if (!errorMessage) noteMessage(account, content.flatMap(({ text }) => text ?? []).join('\n'));
  };
