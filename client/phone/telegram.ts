import { setTimeout as delay } from 'node:timers/promises';
// This build uses Node's own fetch.
import { Api, GrammyError, HttpError } from 'grammy/web';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Failure } from '../../shared/project/outbox-file.ts';
import type { PhoneSettings } from '../../shared/project/user-config.ts';
import { clip, oneLine } from '../../shared/text.ts';

/** Longer than a poll. */
const REQUEST_SECONDS = 90;

/** The Bot API. A call that is told to wait, with a 429, waits and is made again. */
export function botApi({ token, apiRoot }: PhoneSettings): Api {
  const api = new Api(token, { apiRoot: apiRoot.replace(/\/+$/, ''), timeoutSeconds: REQUEST_SECONDS });
  api.config.use(async (send, method, payload, signal) => {
    for (;;) {
      const answer = await send(method, payload, signal);
      const seconds = !answer.ok && answer.parameters?.retry_after;
      if (!seconds) return answer;
      await delay(seconds * 1_000, undefined, { signal: signal as AbortSignal | undefined });
    }
  });
  return api;
}

const ADVICE: Record<number, string> = {
  401: 'Correct phone.token in your config',
  403: 'Unblock the bot in Telegram',
  404: 'Correct phone.token in your config',
  409: 'Another program or machine uses this bot, so give each a bot of its own',
};

/** Why a call failed. It never quotes the address, which holds the token. */
export function failureOf(error: unknown, { token }: PhoneSettings): Failure {
  if (error instanceof HttpError) {
    const cause = codeOf((error.error as Error | undefined)?.cause) ?? 'no answer';
    return { failure: `could not reach Telegram (${cause})`, isPassing: true };
  }
  const quote = (text: string) => clip(oneLine(text.replaceAll(token.replace(/.*:/, ''), '…')), 200);
  if (!(error instanceof GrammyError)) return { failure: quote(messageOf(error)) };
  const { error_code: code, description = '' } = error;
  const isPassing = code === 429 || code >= 500;
  const failure = [`Telegram answered ${code}: ${quote(description)}`, ADVICE[code]].filter(Boolean).join('. ');
  return { failure, isPassing, needsUser: !isPassing };
}
