import { noteMessage, noteRetry, noteTool } from '../account.ts';
import { type Account, type EventReader, sum } from '../agent.ts';

interface Item {
  id?: string;
  type?: string;
  text?: string;
  command?: string;
  tool?: string;
  changes?: { path?: string }[];
}

interface Usage {
  input_tokens?: number;
  cached_input_tokens?: number;
  output_tokens?: number;
}

interface Event {
  type?: string;
  thread_id?: string;
  message?: string;
  item?: Item;
  usage?: Usage;
  error?: { message?: string };
}

export const tokensOf = (usage: Usage) => sum(usage.input_tokens, usage.output_tokens) - sum(usage.cached_input_tokens);

function readItem(
  isStart: boolean,
  { id = '', type, text = '', command, tool, changes }: Item,
  account: Account,
): void {
  if (type === 'agent_message' && !isStart) noteMessage(account, text);
  if (type === 'reasoning') account.retries = undefined;
  if (!isStart) return void account.openTools.delete(id);
  noteTool(account, tool ?? type, { command, path: changes?.map(({ path }) => path).join(', ') });
  // The list of things to do stays open for the whole turn.
  if (type !== 'todo_list') account.openTools.add(id);
}

export const createReader =
  (): EventReader<Event> =>
  ({ type, thread_id, message = '', item, usage, error }, account) => {
    if (type === 'thread.started') account.session = thread_id;
    if (item && type !== 'item.updated') readItem(type === 'item.started', item, account);
    // The usage covers the whole thread, also after a resume.
    if (usage) account.tokens = Math.max(account.tokens, tokensOf(usage) - account.usedBefore.tokens);
    // An event of the type `error` may still be followed by a retry.
    if (type === 'error') noteRetry(account, { detail: message.replace(/^Reconnecting\.+ [\d/]+ \((.*)\)$/s, '$1') });
    if (type === 'turn.failed') account.error = { detail: error?.message ?? 'the turn failed' };
  };
