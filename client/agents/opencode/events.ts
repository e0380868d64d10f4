import { noteMessage, noteRetry, noteTool } from '../account.ts';
import { type Account, type EventReader, sum } from '../agent.ts';

interface Part {
  id?: string;
  text?: string;
  synthetic?: boolean;
  tool?: string;
  state?: { input?: Record<string, unknown> };
  cost?: number;
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { write?: number } };
}

interface Event {
  type?: string;
  sessionID?: string;
  part?: Part;
  error?: { name?: string; data?: { message?: string } };
  status?: { message?: string; next?: number };
}

/**
 * A plugin that prints what `opencode run` leaves out: retries, in which it may sleep for hours, the start of a tool
 * call, and what subagents spend.
 */
export const MORE_EVENTS = String.raw`export const goaldEvents = async () => {
  const print = (event) => process.stdout.write(JSON.stringify(event) + '\n');
  return {
    async event({ event }) {
      const { status, part } = event.properties ?? {};
      if (status?.type === 'retry') print({ type: 'retry', status });
      if (part?.type === 'step-finish') print({ type: 'step_finish', part });
      if (part?.type === 'tool' && part.state.status !== 'pending') {
        const { id, tool, state } = part;
        const type = state.status === 'running' ? 'tool_start' : 'tool_use';
        print({ type, part: { id, tool, state: { input: state.input } } });
      }
    },
  };
};
`;

function readError({ name, data }: NonNullable<Event['error']>, account: Account): void {
  account.error = { detail: data?.message ?? `${name}`, response: `${name} ${JSON.stringify(data)}` };
  // OpenCode compacts and tries again, without end.
  if (name === 'ContextOverflowError') noteRetry(account, account.error);
}

export function createReader(): EventReader<Event> {
  /** The plugin repeats some events. */
  const parts = new Set<string>();
  let isCompacting = false;

  return ({ type, sessionID, part = {}, error, status }, account) => {
    const { id = '' } = part;
    account.session ??= sessionID;
    if (type === 'retry') noteRetry(account, { detail: `${status?.message}` }, sum(status?.next) - Date.now());
    if (error) {
      readError(error, account);
      isCompacting = error.name === 'ContextOverflowError';
    }
    if (type === 'tool_use') account.openTools.delete(id);
    if (parts.has(id)) return;
    if (id) parts.add(id);
    if (type === 'tool_start') account.openTools.add(id);
    if (part.tool) noteTool(account, part.tool, part.state?.input);
    // A summary, and the prompt that follows it, are no answer of the model's.
    const isAnswer = type === 'text' && !part.synthetic && !isCompacting;
    if (part.synthetic) isCompacting = false;
    if (isAnswer) noteMessage(account, part.text ?? '');
    if (isAnswer || part.tool) account.error = undefined;
    if (type !== 'step_finish') return;
    const { input, output, reasoning, cache } = part.tokens ?? {};
    account.tokens += sum(input, output, reasoning, cache?.write);
    account.costUsd = sum(account.costUsd, part.cost);
  };
}
