import type { TranscriptNews, TranscriptReader } from './transcript.ts';

interface Line {
  payload?: {
    error?: { message?: string; codex_error_info?: unknown } | null;
    rate_limits?: Record<string, { used_percent?: number; resets_at?: number } | null> | null;
  };
}

/** Codex's hooks do not tell an API error that ends the turn from one that is retried. Its transcript does. */
export class CodexTranscript implements TranscriptReader {
  /** When the last of the used-up limits resets, in Unix seconds. The error itself gives only a time of day. */
  #resetsAt = 0;

  readLine(line: Buffer, news: TranscriptNews): void {
    const isUsage = line.includes('"type":"event_msg","payload":{"type":"token_count"');
    if (!isUsage && !line.includes('"type":"event_msg","payload":{"type":"task_')) return;
    const { error, rate_limits } = (JSON.parse(line.toString()) as Line).payload ?? {};
    if (isUsage) {
      const usedUp = Object.values(rate_limits ?? {}).filter((limit) => (limit?.used_percent ?? 0) >= 100);
      this.#resetsAt = Math.max(0, ...usedUp.map((limit) => limit?.resets_at ?? 0));
      return;
    }
    // Codex also calls an empty account a usage limit, but that has no reset.
    const isInDoubt = error?.codex_error_info === 'usage_limit_exceeded' && !this.#resetsAt;
    const response = isInDoubt ? '' : JSON.stringify([error?.codex_error_info, { resets_at: this.#resetsAt }]);
    news.error = error?.message ? { detail: error.message, response } : null;
  }
}
