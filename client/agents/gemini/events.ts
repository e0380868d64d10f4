import { noteMessage, noteRetry, noteTool } from '../account.ts';
import { type Account, type EventReader, sum } from '../agent.ts';

interface Event {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  tool_id?: string;
  tool_name?: string;
  parameters?: Record<string, unknown>;
  status?: string;
  error?: { message?: string };
  stats?: { total_tokens?: number; cached?: number };
}

export function createReader(): EventReader<Event> {
  /** A message comes in pieces, and has ended when anything else comes. */
  let message = '';
  let session: string | undefined;

  return ({ type, role, content = '', tool_id = '', error, stats, ...event }, account) => {
    session ??= event.session_id;
    // Gemini CLI keeps no session in which the model has not answered.
    if (role === 'assistant' || type === 'tool_use') account.session = session;
    if (type === 'message' && role === 'assistant') {
      message += content;
      account.retries = undefined;
      return;
    }
    if (message) noteMessage(account, message);
    message = '';
    if (type === 'tool_result') account.openTools.delete(tool_id);
    if (type === 'tool_use') {
      noteTool(account, event.tool_name, event.parameters);
      account.openTools.add(tool_id);
    }
    if (type !== 'result') return;
    account.tokens = Math.max(account.tokens, sum(stats?.total_tokens) - sum(stats?.cached));
    if (error || event.status === 'error') account.error = { detail: error?.message ?? 'the session failed' };
  };
}

export function readWarning(line: string, account: Account): boolean {
  const [, status, answer = ''] =
    /^Attempt \d+ failed(?: with ([^.]*))?\. Retrying with backoff\.\.\.(.*)/.exec(line) ?? [];
  if (!status && !answer) return false;
  const reason = /"message": ?"(.*?)"[,}]/.exec(answer)?.[1] ?? answer.trim();
  noteRetry(account, { detail: `The request failed${status ? ` with ${status}` : ''}: ${reason}`, response: answer });
  return true;
}
