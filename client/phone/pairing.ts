import type { Update } from 'grammy/types';
import { PAIRING_MS, type PhoneRequests } from '../../shared/phone/requests.ts';

type Paired = Awaited<ReturnType<PhoneRequests['pair']>>;

/** The one-time code that `goalctl phone pair` has shown. A newer code ends the one before. */
export class Pairing {
  #open?: { code: string; end(paired: Paired): void };

  awaitChat(code: string): Promise<Paired> {
    this.#open?.end(null);
    return new Promise((resolve) => {
      const end = (paired: Paired) => {
        clearTimeout(timer);
        this.#open = undefined;
        resolve(paired);
      };
      const timer = setTimeout(end, PAIRING_MS, null);
      this.#open = { code, end };
    });
  }

  /** Whether the update is a private chat's message with the code: typed, or as the link sends it. */
  take({ message }: Update): boolean {
    const given = message?.text
      ?.trim()
      .replace(/^\/start\s+/, '')
      .toLowerCase();
    if (!this.#open || message?.chat.type !== 'private' || given !== this.#open.code) return false;
    const { id, first_name, username } = message.chat;
    this.#open.end({ chat: id, name: username ? `${first_name} (@${username})` : first_name });
    return true;
  }
}
