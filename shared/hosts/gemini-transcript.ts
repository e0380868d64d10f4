import { sumOf, type TranscriptNews, type TranscriptReader, timeOf } from './transcript.ts';

/** Unless the user says otherwise, Gemini CLI compresses its chat once a request has filled half the window. */
const FULL_TOKENS = 2 ** 19;

interface Line {
  type?: string;
  id?: string;
  timestamp?: string;
  tokens?: Record<string, unknown>;
  toolCalls?: unknown[];
}

/**
 * No hook of Gemini CLI reports a compression. When a full window predicts one, the goal is sent with the very request
 * that is compressed. Otherwise it is sent with the next request. Either way it is sent once.
 */
export class GeminiTranscript implements TranscriptReader {
  #isFull = false;
  /** The reply whose size predicted the coming compression. */
  #predictedBy: string | undefined;
  #isGoalDue = false;

  readLine(line: Buffer, news: TranscriptNews): void {
    // Gemini CLI has no hook for Escape. Only the transcript tells of it.
    if (line.includes('"type":"user","content":[{"text":')) news.interrupted = false;
    if (line.includes('"type":"info","content":"Request cancelled.')) news.interrupted = true;
    if (line.includes('{"$set":{"sessionId":')) this.#noteCompression();
    if (!line.includes('"tokens"')) return;
    const { type, id, timestamp, tokens, toolCalls }: Line = JSON.parse(line.toString());
    if (type !== 'gemini' || !id || !tokens) return;
    const used = sumOf(tokens, 'input', 'output', 'thoughts') - sumOf(tokens, 'cached');
    news.usages.push({ id, at: timeOf(timestamp), tokens: used });
    // A reply is written again when its tool calls end, which they also do after an interrupt.
    if (!toolCalls) news.interrupted = false;
    this.#noteReply(id, Number(tokens.input) >= FULL_TOKENS);
  }

  takeCompression(): boolean {
    const isDue = this.#isGoalDue;
    this.#isGoalDue = false;
    return isDue;
  }

  #noteCompression(): void {
    this.#isGoalDue ||= !this.#predictedBy;
    this.#predictedBy = undefined;
    this.#isFull = false;
  }

  #noteReply(id: string, isFull: boolean): void {
    if (id === this.#predictedBy) return;
    this.#predictedBy = isFull && !this.#isFull ? id : undefined;
    this.#isFull = isFull;
    this.#isGoalDue ||= !!this.#predictedBy;
  }
}
