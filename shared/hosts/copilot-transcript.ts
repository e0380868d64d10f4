import type { ApiError } from './api-error.ts';
import type { TranscriptNews, TranscriptReader } from './transcript.ts';

/** The same in Copilot CLI's transcript and in its JSON output. */
export interface CopilotError {
  errorType?: string;
  errorCode?: string;
  statusCode?: number;
  message?: string;
}

interface Line {
  type?: string;
  id: string;
  timestamp: string;
  /** Set for a subagent's events. */
  agentId?: string;
  data: CopilotError & { usage?: { inputTokens?: number; outputTokens?: number; cacheReadTokens?: number } };
}

const TELLING = /^\{"type":"(?:session\.(?:usage_record|error)|user\.message|abort)"/;

export const apiErrorOf = ({
  message = 'the request failed',
  errorType,
  errorCode,
  statusCode,
}: CopilotError): ApiError => ({
  detail: message,
  // A quota is used up until the user pays or the month ends.
  response: [errorType === 'quota' ? 'billing' : errorType, errorCode, statusCode].filter(Boolean).join(' '),
});

function readLine(line: Buffer, news: TranscriptNews): void {
  if (!TELLING.test(line.toString('latin1', 0, 40))) return;
  const { type, id, timestamp, agentId, data }: Line = JSON.parse(line.toString());
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0 } = data.usage ?? {};
  if (data.usage) {
    news.usages.push({
      id,
      at: Date.parse(timestamp),
      tokens: Math.max(0, inputTokens - cacheReadTokens) + outputTokens,
    });
  } else if (!agentId) {
    // No hook reports Escape, or the error that a turn ends on.
    news.interrupted = type === 'abort';
    news.error = type === 'session.error' ? apiErrorOf(data) : null;
  }
}

export const copilotTranscript: TranscriptReader = { readLine };
