import { mkdirSync, readFileSync } from 'node:fs';
import type { PhonePaths } from '../../shared/phone/paths.ts';
import { replaceFile } from '../../shared/project/durable.ts';

/** A goal, as a message showed it. */
export interface Shown {
  root: string;
  goal_id: string;
  /** From `seenMark`. */
  seen: string;
  /** Names the diff of the work that was put up for sign-off. */
  work?: string;
}

export type Action =
  | { name: 'pause' | 'resume' | 'unblock' | 'accept'; shown: Shown }
  | { name: 'ask_reason'; shown: Shown; id: string }
  | { name: 'show'; root: string; goal_id: string }
  | { name: 'silence'; root: string; kind: string; statement: string; before: number };

export interface Button {
  label: string;
  action: Action;
  is_used?: boolean;
}

/** What a message lets the user do. The chat gets only each button's place in the list. */
export interface Offer {
  buttons: Button[];
  /** The goal that a reply answers or, with `rejects`, that it gives the reason for sending back. */
  reply?: { shown: Shown; rejects?: string };
}

export interface Message extends Offer {
  text: string;
}

interface Sent extends Offer {
  /** A message's id means something only for one bot and chat. */
  key: string;
  /** Names the notice that it delivered. */
  notice?: string;
}

const MESSAGES_KEPT = 500;
const UPDATES_KEPT = 500;

/** What the phone process must still know after a restart. With the file lost, old buttons do nothing. */
export class MessageFile {
  readonly #paths: PhonePaths;
  #sent: Sent[] = [];
  #updates: string[] = [];

  constructor(paths: PhonePaths) {
    this.#paths = paths;
    try {
      const { sent, updates } = JSON.parse(readFileSync(paths.messages, 'utf8'));
      [this.#sent, this.#updates] = [[...sent], [...updates]];
    } catch {
      // There is none yet, or it is damaged.
    }
  }

  offerOf(key: string): Offer | undefined {
    return this.#sent.find((sent) => sent.key === key);
  }

  hasSent(notice: string): boolean {
    return this.#sent.some((sent) => sent.notice === notice);
  }

  addSent(sent: Sent): void {
    this.#sent = [...this.#sent.slice(1 - MESSAGES_KEPT), sent];
    this.#save();
  }

  useUp(buttons: Button[]): void {
    for (const button of buttons) button.is_used = true;
    this.#save();
  }

  /** By its id, and not by the highest so far: after a quiet week, Telegram's ids start anywhere. */
  hasHandled(update: string): boolean {
    return this.#updates.includes(update);
  }

  addHandled(update: string): void {
    this.#updates = [...this.#updates.slice(1 - UPDATES_KEPT), update];
    this.#save();
  }

  #save(): void {
    try {
      mkdirSync(this.#paths.state, { recursive: true, mode: 0o700 });
      replaceFile(this.#paths.messages, JSON.stringify({ sent: this.#sent, updates: this.#updates }));
    } catch {
      // On a full disk the chat still works, from memory.
    }
  }
}
