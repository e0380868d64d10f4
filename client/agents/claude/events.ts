import { noteMessage, noteRetry, noteTool } from '../account.ts';
import { type Account, type EventReader, sum } from '../agent.ts';

interface Block {
  type?: string;
  id?: string;
  text?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
}

type ModelUsage = Record<string, { inputTokens?: number; cacheCreationInputTokens?: number; outputTokens?: number }>;

export interface Event {
  type?: string;
  subtype?: string;
  session_id?: string;
  message?: { id?: string; content?: Block[] | string; usage?: Record<string, number> };
  error?: string;
  error_status?: number | null;
  retry_delay_ms?: number;
  rate_limit_info?: { status?: string };
  result?: string;
  errors?: string[];
  is_error?: boolean;
  terminal_reason?: string;
  total_cost_usd?: number;
  modelUsage?: ModelUsage;
}

function readBlocks({ type, message }: Event, account: Account): void {
  for (const block of Array.isArray(message?.content) ? message.content : []) {
    if (block.type === 'text' && type === 'assistant') noteMessage(account, block.text ?? '');
    if (block.type === 'tool_result') account.openTools.delete(`${block.tool_use_id}`);
    if (block.type !== 'tool_use') continue;
    noteTool(account, block.name, block.input);
    account.openTools.add(`${block.id}`);
  }
}

/** A result's figures cover the whole session, also after a resume. */
function readTotals({ modelUsage = {}, total_cost_usd }: Event, account: Account): void {
  const counts = Object.values(modelUsage).map((each) =>
    sum(each.inputTokens, each.cacheCreationInputTokens, each.outputTokens),
  );
  account.tokens = Math.max(account.tokens, sum(...counts) - account.usedBefore.tokens);
  account.costUsd = Math.max(0, sum(total_cost_usd) - (account.usedBefore.costUsd ?? 0));
}

export function createReader(): EventReader<Event> {
  /** Each block of a reply is an event of its own, and repeats the reply's usage. */
  const replies = new Set<string | undefined>();
  /** What the events before a result have said about its error. */
  let [limit, cause] = ['', ''];

  return (event, account) => {
    const { type, subtype, message, error } = event;
    if (subtype === 'init') account.session = event.session_id;
    if (event.rate_limit_info) {
      limit = event.rate_limit_info.status === 'rejected' ? JSON.stringify(event.rate_limit_info) : '';
    }
    if (subtype === 'api_retry') {
      const response = `${limit} retry in ${event.retry_delay_ms}ms`;
      noteRetry(account, { detail: `${error} (${event.error_status ?? 'no answer'})`, response });
    }
    if (type === 'assistant') cause = error ?? '';
    if (!error) readBlocks(event, account);
    if (message?.usage && !replies.has(message.id)) {
      const { input_tokens, cache_creation_input_tokens, output_tokens } = message.usage;
      replies.add(message.id);
      account.tokens += sum(input_tokens, cache_creation_input_tokens, output_tokens);
    }
    if (type !== 'result') return;
    readTotals(event, account);
    account.text = event.result ?? '';
    account.retries = undefined;
    const detail = event.result || event.errors?.join('\n') || `${subtype}`;
    const kind = subtype === 'error_max_budget_usd' ? 'cost_limit' : undefined;
    // `subtype` is "success" even for an API error.
    account.error = event.is_error
      ? { detail, response: `${cause} ${event.terminal_reason} ${limit}`, kind }
      : undefined;
  };
}
