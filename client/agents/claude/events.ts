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

type ModelUsage = Record<string, Record<string, number>>;

export interface Event {
  type?: string;
  subtype?: string;
  session_id?: string;
  request_id?: string;
  message?: { id?: string; content?: Block[] | string; usage?: Record<string, number> };
  /** A piece of the reply that is being written. */
  event?: { type?: string; usage?: { output_tokens?: number } };
  response?: { response?: { text?: string } };
  error?: string;
  error_status?: number | null;
  retry_delay_ms?: number;
  rate_limit_info?: { status?: string };
  tasks?: { task_type?: string }[];
  result?: string;
  errors?: string[];
  is_error?: boolean;
  terminal_reason?: string;
  modelUsage?: ModelUsage;
  model_usage_since_last_result?: ModelUsage;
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

/** A result has the exact figures. Until then they come from the replies, and from asking for the session's cost. */
function createSpendingReader(): EventReader<Event> {
  /** Each block of a reply is an event of its own, and repeats the reply's usage. */
  const replies = new Set<string | undefined>();
  const exact = { tokens: 0, costUsd: 0 };
  let costAtStart: number | undefined;

  return ({ type, message, event, response, modelUsage, model_usage_since_last_result }, account) => {
    if (message?.usage && !replies.has(message.id)) {
      replies.add(message.id);
      account.tokens += sum(message.usage.input_tokens, message.usage.cache_creation_input_tokens);
    }
    if (event?.type === 'message_delta') account.tokens += sum(event.usage?.output_tokens);
    const cost = /cost: +\$([\d.]+)/.exec(response?.response?.text ?? '')?.[1];
    if (cost) {
      costAtStart ??= Number(cost);
      account.costUsd = Number(cost) - costAtStart;
    }
    if (type !== 'result') return;
    // After a resume, `modelUsage` also covers the earlier starts.
    for (const usage of Object.values(model_usage_since_last_result ?? modelUsage ?? {})) {
      exact.tokens += sum(usage.inputTokens, usage.cacheCreationInputTokens, usage.outputTokens);
      exact.costUsd += sum(usage.costUSD);
    }
    Object.assign(account, exact);
  };
}

export function createReader(): EventReader<Event> {
  const readSpending = createSpendingReader();
  /** What the events before a result have said about its error. */
  let [limit, cause] = ['', ''];
  let tasks: NonNullable<Event['tasks']> = [];
  /** With extra usage, the model goes on past a limit, so another error says nothing of that. */
  const limitIf = (error: string | undefined) => (error === 'rate_limit' ? limit : '');

  return (event, account) => {
    const { type, subtype, error } = event;
    readSpending(event, account);
    if (subtype === 'init') Object.assign(account, { session: event.session_id, isLingering: false });
    if (subtype === 'background_tasks_changed') tasks = event.tasks ?? [];
    if (event.rate_limit_info) {
      limit = event.rate_limit_info.status === 'rejected' ? JSON.stringify(event.rate_limit_info) : '';
    }
    if (subtype === 'api_retry') {
      const response = limitIf(error);
      const failure = `The request failed with ${error} (${event.error_status ?? 'no answer'})`;
      noteRetry(account, { detail: response ? 'The usage limit is reached' : failure, response }, event.retry_delay_ms);
    }
    if (event.event?.type === 'content_block_delta') account.retries = undefined;
    if (type === 'assistant') cause = error ?? '';
    if (!error) readBlocks(event, account);
    if (type !== 'result') return;
    account.isLingering = tasks.length > 0 && tasks.every(({ task_type }) => task_type === 'local_bash');
    account.text = event.result ?? '';
    account.retries = undefined;
    const detail = event.result || event.errors?.join('\n') || `${subtype}`;
    const kind = subtype === 'error_max_budget_usd' ? 'cost_limit' : undefined;
    // `subtype` is "success" even for an API error.
    account.error = event.is_error
      ? { detail, response: `${cause} ${event.terminal_reason} ${limitIf(cause)}`, kind }
      : undefined;
  };
}
