import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { eventually } from './scratch.ts';

export const TOKEN = `123456789:AA${'made-up-'.repeat(4)}x`;
export const OWNER = 1001;
export const STRANGER = 2002;

class Refusal {
  readonly body: { ok: false; error_code: number; description: string; parameters?: object };
  constructor(error_code: number, description: string, parameters?: object) {
    this.body = { ok: false, error_code, description, parameters };
  }
}

export const TOO_MANY = () => new Refusal(429, 'Too Many Requests: retry after 1', { retry_after: 1 });
export const CONFLICT = () => new Refusal(409, 'Conflict: terminated by other getUpdates request');
export const BAD_GATEWAY = () => new Refusal(502, 'Bad Gateway');

function requireValidKeyboard(markup: any): void {
  const isValid = ({ text, callback_data }: any) => text && callback_data && Buffer.byteLength(callback_data) <= 64;
  if (!(markup?.inline_keyboard ?? []).flat().every(isValid))
    throw new Refusal(400, 'Bad Request: BUTTON_DATA_INVALID');
}

/** The part of Telegram's Bot API that goald uses, on loopback, with the user's side of the chat. */
export async function telegramServer(atEnd = onTestFinished) {
  const messages: any[] = [];
  const toasts = new Map<string, string | undefined>();
  const calls: { method: string; at: number }[] = [];
  /** The next call of each method gets these first. */
  const faults: Record<string, Refusal[]> = {};
  const seen = { conflicts: 0 };
  let pending: any[] = [];
  let lastId = 500;
  let read = 0;
  /** Ends the poll that is open, with or without a refusal. */
  let endPoll: ((refusal?: Refusal) => void) | undefined;

  const methods: Record<string, (params: any, response: any) => unknown> = {
    getMe: () => ({ id: 123456789, is_bot: true, first_name: 'goald', username: 'my_goald_bot' }),
    async getUpdates({ offset = 0, timeout = 0 }, response) {
      if (endPoll) seen.conflicts += 1;
      endPoll?.(CONFLICT());
      pending = pending.filter(({ update_id }) => update_id >= offset);
      if (pending.length > 0 || timeout === 0) return pending;
      await new Promise<void>((resolve, reject) => {
        const end = (refusal?: Refusal) => {
          if (endPoll === end) endPoll = undefined;
          if (refusal) reject(refusal);
          else resolve();
        };
        endPoll = end;
        response.on('close', () => end());
      });
      return pending;
    },
    sendMessage(params) {
      if (!params.text?.trim()) throw new Refusal(400, 'Bad Request: message text is empty');
      if (params.text.length > 4_096) throw new Refusal(400, 'Bad Request: message is too long');
      requireValidKeyboard(params.reply_markup);
      const message = { ...params, message_id: ++lastId, first_markup: params.reply_markup };
      messages.push(message);
      return { message_id: message.message_id, date: 1, chat: { id: params.chat_id, type: 'private' } };
    },
    editMessageReplyMarkup({ message_id, reply_markup }) {
      requireValidKeyboard(reply_markup);
      messages.find((message) => message.message_id === message_id).reply_markup = reply_markup;
      return true;
    },
    answerCallbackQuery: ({ callback_query_id, text }) => !!toasts.set(callback_query_id, text),
  };

  const server = createServer(async (request, response) => {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)$/.exec(request.url) ?? [];
    const params = JSON.parse((await text(request)) || '{}');
    calls.push({ method, at: Date.now() });
    try {
      if (token !== TOKEN) throw new Refusal(401, 'Unauthorized');
      if (!methods[method]) throw new Refusal(404, 'Not Found');
      if (faults[method]?.length) throw faults[method].shift();
      response.end(JSON.stringify({ ok: true, result: await methods[method](params, response) }));
    } catch ({ body }) {
      response.writeHead(body.error_code).end(JSON.stringify(body));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());

  function deliver(update: any) {
    pending.push(update);
    endPoll?.();
    return update;
  }
  const sender = (id: number) => ({ id, is_bot: false, first_name: id === OWNER ? 'Owner' : 'Stranger' });
  const chatOf = (id: number) => ({ ...sender(id), type: 'private' });
  const labelsOf = (markup: any): string[] => (markup?.inline_keyboard ?? []).flat().map(({ text }) => text);

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    messages,
    calls,
    faults,
    seen,
    /** Sends an update again, as Telegram does when its confirmation was lost. */
    repeat: deliver,
    /** Another program polls the same bot. */
    conflict: () => eventually(() => endPoll).then((end) => end(CONFLICT())),
    /** The bot's next message that the test has not read. */
    next: () => eventually(() => messages[read]).finally(() => read++),
    labels: (message: any) => labelsOf(message.reply_markup),
    /** The answer to a press. */
    toast: ({ callback_query: { id } }: any) => eventually(() => toasts.has(id)).then(() => toasts.get(id)),
    send(text: string, { replyTo, from = OWNER, chat = chatOf(from) }: any = {}) {
      const reply_to_message = replyTo && { message_id: replyTo.message_id, date: 1, chat };
      const message = { message_id: ++lastId, date: 1, chat, from: sender(from), text, reply_to_message };
      return deliver({ update_id: ++lastId, message });
    },
    /** Presses a button that the message had at first, as a phone that has not caught up can. */
    press(message: any, label: string, from = OWNER) {
      const { callback_data: data } = message.first_markup.inline_keyboard.flat().find(({ text }) => text === label);
      const pressed = { message_id: message.message_id, date: 1, chat: chatOf(from) };
      const callback_query = {
        id: `press-${++lastId}`,
        from: sender(from),
        chat_instance: '1',
        message: pressed,
        data,
      };
      return deliver({ update_id: ++lastId, callback_query });
    },
  };
}
