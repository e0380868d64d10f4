import { setTimeout as delay } from 'node:timers/promises';
import type { Update } from 'grammy/types';
import { refused } from '../../shared/errors.ts';
import type { PhonePaths } from '../../shared/phone/paths.ts';
import type { PhoneNotice, PhoneRequests } from '../../shared/phone/requests.ts';
import type { Env } from '../../shared/project/paths.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import type { PhoneSettings } from '../../shared/project/user-config.ts';
import { Serial } from '../../shared/serial.ts';
import { shortHash } from '../../shared/text.ts';
import { Chat } from './chat.ts';
import { noticeMessage } from './goal-message.ts';
import { MessageFile } from './messages.ts';
import { Pairing } from './pairing.ts';
import { pollUpdates } from './polling.ts';
import { botApi, failureOf } from './telegram.ts';
import { HELP, handleUpdate, isFromChat } from './updates.ts';

const CLOSING_MS = 10_000;

/** Joins the bot to the user's projects. It reads the config at each use, so unpairing takes effect at once. */
export class Phone {
  readonly #paths: PhonePaths;
  readonly #env: Env;
  readonly #file: MessageFile;
  readonly #pairing = new Pairing();
  /** A notice's record must be there before a press on it is handled, or the same notice is sent again. */
  readonly #work = new Serial();
  #polling?: { bot: string; stop: AbortController };
  #isClosed = false;

  readonly requests: PhoneRequests = {
    ping: async () => true,
    notify: (notice) => this.#work.run(() => this.#notify(notice)),
    identify: () => this.#explained(async (settings) => (await botApi(settings).getMe()).username),
    pair: ({ code }) => this.#pairing.awaitChat(code),
    greet: () => this.#explained(async () => this.#chat()?.say(`Paired. ${HELP}`)),
  };

  constructor(paths: PhonePaths, env: Env) {
    this.#paths = paths;
    this.#env = env;
    this.#file = new MessageFile(paths);
  }

  get settings(): PhoneSettings | undefined {
    return readUserConfig(this.#paths.userConfig).phone;
  }

  /** Polls the bot that the config names now. */
  followConfig(): void {
    const { settings } = this;
    const bot = JSON.stringify([settings?.token, settings?.apiRoot]);
    if (this.#isClosed || bot === this.#polling?.bot) return;
    this.#polling?.stop.abort();
    this.#polling = { bot, stop: new AbortController() };
    if (settings) void this.#poll(settings, this.#polling.stop.signal);
  }

  /** Gives what is under way a moment to end. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#polling?.stop.abort();
    await Promise.race([this.#work.idle, delay(CLOSING_MS)]);
  }

  #chat(): Chat | undefined {
    const { settings } = this;
    return settings?.chat ? new Chat(settings, settings.chat, this.#file) : undefined;
  }

  async #explained<Result>(work: (settings: PhoneSettings) => Promise<Result>): Promise<Result> {
    const { settings } = this;
    if (!settings) throw refused('Your config names no bot. Run `goalctl phone pair`.');
    this.followConfig();
    return work(settings).catch((error) => Promise.reject(refused(`${failureOf(error, settings).failure}.`)));
  }

  async #poll(settings: PhoneSettings, signal: AbortSignal): Promise<void> {
    for await (const update of pollUpdates(settings, this.#paths, signal)) {
      // What was asked has been done, even if Telegram does not take the message that says so.
      if (!signal.aborted) await this.#work.run(() => this.#take(update)).catch(() => {});
    }
  }

  async #take(update: Update): Promise<void> {
    const chat = this.#chat();
    if (this.#pairing.take(update) || !chat || !isFromChat(update, chat.id)) return;
    const key = chat.keyOf(update.update_id);
    if (this.#file.hasHandled(key)) return;
    // Should a crash come before the record, the update is handled again, and then finds its goal changed.
    const outcome = await handleUpdate(chat, update, this.#env);
    this.#file.addHandled(key);
    if (outcome) await chat.send(outcome);
  }

  async #notify(notice: PhoneNotice) {
    const { settings } = this;
    const chat = this.#chat();
    const name = shortHash(JSON.stringify(notice));
    if (!settings || !chat) return { failure: 'no chat is paired', needsUser: true };
    try {
      if (!this.#file.hasSent(name)) await chat.send(await noticeMessage(notice, this.#env), name);
      return null;
    } catch (error) {
      return failureOf(error, settings);
    }
  }
}
