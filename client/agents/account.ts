import type { ApiError } from '../../shared/hosts/api-error.ts';
import type { Account } from './agent.ts';
import type { Spending } from './turn.ts';

export const newAccount = (usedBefore: Spending = { tokens: 0, costUsd: null }): Account => ({
  text: '',
  tokens: 0,
  usedBefore,
  toolCalls: 0,
  openTools: new Set(),
  activities: [],
});

export function noteMessage(account: Account, text: string): void {
  account.text = text;
  account.retries = undefined;
  if (text.trim()) account.activities.push({ kind: 'message', text });
}

/** The hosts' names for the argument that says most about a tool call. */
const MAIN_ARGUMENTS = ['command', 'file_path', 'filePath', 'pattern', 'path', 'dir_path', 'url', 'description'];

export function noteTool(account: Account, name = 'tool', input: Record<string, unknown> = {}): void {
  const subject = MAIN_ARGUMENTS.map((key) => input[key]).find((value) => typeof value === 'string');
  account.toolCalls += 1;
  account.retries = undefined;
  account.activities.push({ kind: 'tool', text: subject ? `${name}: ${subject}` : name });
}

/** A request failed, and the host means to try again after `waitMs`. */
export function noteRetry(account: Account, error: ApiError, waitMs = 0): void {
  account.retries = { count: (account.retries?.count ?? 0) + 1, last: error, waitMs };
  account.activities.push({ kind: 'retry', text: error.detail });
}
