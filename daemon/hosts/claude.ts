import { join } from 'node:path';
import type { ApiError } from '../../shared/hosts/api-error.ts';
import { sumOf, type TranscriptNews, timeOf } from '../../shared/hosts/transcript.ts';
import { readJsonFile } from '../../shared/project/json-file.ts';
import type { HostProfile } from './profile.ts';

interface Line {
  type?: string;
  timestamp?: string;
  message?: { id?: string; usage?: Record<string, unknown>; content?: { text?: string }[] };
  isApiErrorMessage?: boolean;
  error?: string;
  apiError?: string;
  apiErrorParams?: unknown;
}

interface ProcessStatus {
  status?: string;
  statusUpdatedAt?: number;
  promptedAt?: number;
}

function apiErrorOf({ isApiErrorMessage, error, apiError, apiErrorParams, message }: Line): ApiError | null {
  if (!isApiErrorMessage) return null;
  return { detail: `${error}. ${message?.content?.[0]?.text}`, response: JSON.stringify([apiError, apiErrorParams]) };
}

function readLine(line: Buffer, news: TranscriptNews): void {
  // Claude Code has no hook for Escape. Only the transcript tells of it.
  if (line.includes('"text":"[Request interrupted by user')) news.interrupted = true;
  if (line.includes('"type":"user"')) news.error = null;
  if (!line.includes('"usage"')) return;
  const parsed: Line = JSON.parse(line.toString());
  const { type, timestamp, message } = parsed;
  if (type !== 'assistant' || !message?.id || !message.usage) return;
  const tokens = sumOf(message.usage, 'input_tokens', 'cache_creation_input_tokens', 'output_tokens');
  news.usages.push({ id: message.id, at: timeOf(timestamp), tokens });
  news.interrupted = false;
  // `claude -p` exits without waiting for the hook that reports the error.
  news.error = apiErrorOf(parsed);
}

/** Escape before the model's first word takes the prompt back. Only the status file of the process shows that. */
function hasWithdrawnPrompt(transcript: string, pid: number): boolean {
  try {
    const file = join(transcript, `../../../sessions/${pid}.json`);
    const { status, statusUpdatedAt = 0, promptedAt = 0 } = (readJsonFile(file) ?? {}) as ProcessStatus;
    return status === 'idle' && statusUpdatedAt > promptedAt;
  } catch {
    // The file is Claude Code's own, and may be half written.
    return false;
  }
}

export const claude: HostProfile = {
  hasOneSessionPerProcess: true,
  ownFiles:
    /(^|\/)\.claude\/(settings\.local\.json$|scheduled_tasks\.|agent-registry\.json$|(agent-memory[\w-]*|checkpoints|mailbox|routines\/\.state)\/)/,
  createTranscriptReader: () => ({ readLine }),
  subagentFolder: (transcript) => `${transcript.replace(/\.jsonl$/, '')}/subagents`,
  hasWithdrawnPrompt,
};
