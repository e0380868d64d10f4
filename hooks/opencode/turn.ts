import type { AssistantMessage, Fault } from './api.ts';

export type Ending =
  | { kind: 'finished'; agent: string }
  | { kind: 'failed'; detail: string; response: string }
  /** Escape, or a permission that the user refused. */
  | { kind: 'interrupted' };

function responseOf({ data: { statusCode, responseHeaders, responseBody } }: Fault): string {
  return [statusCode, `retry-after: ${responseHeaders?.['retry-after']}`, responseBody].join('\n');
}

/** Tells what an idle means. OpenCode also goes idle after a `!` command or `/compact`, and twice after an error. */
export class Turn {
  /** The agent that writes the latest reply. The user's last message may be for another, and still be queued. */
  agent?: string;
  #isBusy = false;
  #isOpen = false;
  #promptedAt = 0;
  #reply?: AssistantMessage;
  #fault?: Fault;

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** From a prompt, which comes before the session is busy, to its idle. */
  get isUnderWay(): boolean {
    return this.#isBusy || this.#isOpen;
  }

  prompted(at: number): void {
    this.#isOpen = true;
    this.#promptedAt = at;
    this.#reply = undefined;
    this.#fault = undefined;
  }

  busy(): void {
    this.#isBusy = true;
  }

  replied(message: AssistantMessage): void {
    this.agent = message.mode;
    if (!message.finish || message.summary || message.time.created < this.#promptedAt) return;
    // OpenCode gets over some errors, such as a full context.
    if (message.id !== this.#reply?.id) this.#fault = undefined;
    this.#isOpen = true;
    this.#reply = message;
  }

  failed(fault: Fault): void {
    this.#fault = fault;
  }

  /** Undefined when no turn of the model's has ended. */
  idle(): Ending | undefined {
    const [wasOpen, reply, fault] = [this.#isOpen, this.#reply, this.#fault];
    this.prompted(this.#promptedAt);
    this.#isOpen = false;
    this.#isBusy = false;
    if (!wasOpen) return undefined;
    if (fault && fault.name !== 'MessageAbortedError') {
      return { kind: 'failed', detail: String(fault.data.message ?? fault.name), response: responseOf(fault) };
    }
    if (fault || !reply || reply.finish === 'tool-calls') return { kind: 'interrupted' };
    return { kind: 'finished', agent: reply.mode };
  }
}
