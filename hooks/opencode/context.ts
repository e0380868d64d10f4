import { readModelContext } from '../../client/connection/model-context.ts';
import { connectionOf, type HostSession } from '../../client/connection/session.ts';
import type { Message } from './api.ts';
import { append, forModel } from './parts.ts';

/**
 * What one session's model is told. The terms go in the system prompt. All that changes goes at the end of the
 * conversation and then stays where it is, so that each request begins with the one before.
 */
export class Context {
  readonly #session: HostSession;
  #progressTold: string | null = null;
  #greeting?: string;
  #news: string[] = [];
  #isCompacted = false;
  #reminder?: { messageId: string; text: string };

  constructor(session: HostSession) {
    this.#session = session;
  }

  #read() {
    return readModelContext(connectionOf(this.#session, 'hook'));
  }

  async terms(): Promise<string | null> {
    return (await this.#read()).terms;
  }

  /** The greeting repeats the goal's terms, so the model gets it only if the system prompt lacks them. */
  greet(greeting?: string): void {
    this.#greeting = greeting;
  }

  add(news?: string): void {
    if (news) this.#news.push(news);
  }

  takeNews(): string {
    return this.#news.splice(0).join('\n');
  }

  /** All that the model has not been told yet. */
  async take(): Promise<string> {
    const { terms, standing } = await this.#read();
    const texts = [!terms && this.#greeting, this.takeNews(), standing !== this.#progressTold && standing];
    this.#greeting = undefined;
    this.#progressTold = standing;
    return texts.filter(Boolean).join('\n');
  }

  compacted(): void {
    this.#isCompacted = true;
    this.#progressTold = null;
  }

  /** OpenCode carries on from a compaction with a message that no hook sees, so each request has this added to it. */
  async remind(messages: Message[]): Promise<void> {
    const newest = messages.findLast(({ info }) => info.role === 'user');
    if (this.#isCompacted && newest) {
      this.#isCompacted = false;
      this.#reminder = { messageId: newest.info.id, text: await this.take() };
    }
    const message = messages.find(({ info }) => info.id === this.#reminder?.messageId);
    if (message && this.#reminder?.text) append(message.info, message.parts, forModel(this.#reminder.text));
  }
}
