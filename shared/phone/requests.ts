import type { Failure } from '../project/outbox-file.ts';

/** A notice as the phone gets it. Its text is printable, and holds no secret. */
export interface PhoneNotice {
  title: string;
  kind: string;
  statement: string;
  reason: string;
  /** When it was raised, in milliseconds. */
  at: number;
  /** The project whose alarm sounds for it. */
  root: string;
  /** The goal that it is about. With no id, that is the project's own. */
  goal?: { root: string; id?: string };
}

/** What daemons and `goalctl` can ask of the phone process. */
export interface PhoneRequests {
  /** Does nothing, so it only sees to it that the process runs. */
  ping(params: object): Promise<true>;
  /** A notice that is given again is not sent again. Null once it is in the chat. */
  notify(params: PhoneNotice): Promise<Failure | null>;
  /** The bot's user name. */
  identify(params: object): Promise<string>;
  /** Waits for a private chat to send the code. Null if none does in time. */
  pair(params: { code: string }): Promise<{ chat: number; name: string } | null>;
  /** Tells the paired chat what it can do. */
  greet(params: object): Promise<void>;
}

export const PAIRING_MS = 10 * 60_000;
