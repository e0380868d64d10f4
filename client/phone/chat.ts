import type { Api } from 'grammy/web';
import type { PhoneSettings } from '../../shared/project/user-config.ts';
import { clipUnits } from '../../shared/text.ts';
import type { Button, Message, MessageFile, Offer } from './messages.ts';
import { botApi } from './telegram.ts';

/** The most that Telegram takes in one message. */
export const MESSAGE_LENGTH = 4_096;
const CUT_SHORT = '\n\nThis is cut short. goalctl has the whole of it.';
const BUTTONS_IN_ROW = 2;
const LABEL_LENGTH = 40;

const ignore = () => {};

function keyboardOf(buttons: Button[]) {
  const keys = buttons.flatMap(({ label, is_used }, place) =>
    is_used ? [] : { text: clipUnits(label, LABEL_LENGTH), callback_data: String(place) },
  );
  const rows = Array.from({ length: Math.ceil(keys.length / BUTTONS_IN_ROW) }, (_, row) => row * BUTTONS_IN_ROW);
  return { inline_keyboard: rows.map((start) => keys.slice(start, start + BUTTONS_IN_ROW)) };
}

/** The paired chat. It remembers what each of its messages offered. */
export class Chat {
  readonly id: number;
  readonly #api: Api;
  readonly #bot: string;
  readonly #file: MessageFile;

  constructor(settings: PhoneSettings, id: number, file: MessageFile) {
    this.id = id;
    this.#api = botApi(settings);
    this.#bot = settings.token.replace(/:.*/, '');
    this.#file = file;
  }

  /** Names a message or an update of this bot and chat. */
  keyOf(id: number): string {
    return `${this.#bot}/${this.id}/${id}`;
  }

  offerOf(messageId: number): Offer | undefined {
    return this.#file.offerOf(this.keyOf(messageId));
  }

  /** With no parse mode, Telegram reads no markup in the text. */
  async send({ text, buttons, reply }: Message, notice?: string): Promise<void> {
    const fitted = text.length > MESSAGE_LENGTH ? clipUnits(text, MESSAGE_LENGTH - CUT_SHORT.length) + CUT_SHORT : text;
    const { message_id } = await this.#api.sendMessage(this.id, fitted, {
      link_preview_options: { is_disabled: true },
      reply_markup: reply?.rejects ? { force_reply: true } : buttons.length > 0 ? keyboardOf(buttons) : undefined,
    });
    if (notice || reply || buttons.length > 0)
      this.#file.addSent({ key: this.keyOf(message_id), buttons, reply, notice });
  }

  say(text: string): Promise<void> {
    return this.send({ text, buttons: [] });
  }

  /** The buttons do nothing from now on, whether or not Telegram takes them off the message. */
  async useUp(messageId: number, buttons: Button[]): Promise<void> {
    if (buttons.length === 0) return;
    this.#file.useUp(buttons);
    const reply_markup = keyboardOf(this.offerOf(messageId)?.buttons ?? []);
    await this.#api.editMessageReplyMarkup(this.id, messageId, { reply_markup }).catch(ignore);
  }

  /** Ends the spinner on a pressed button. Telegram refuses that for a press which has waited too long. */
  async acknowledge(pressId: string, text?: string): Promise<void> {
    await this.#api.answerCallbackQuery(pressId, { text }).catch(ignore);
  }
}
