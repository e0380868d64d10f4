import { unescape as percentDecode } from 'node:querystring';
import { codeOf } from '../../shared/errors.ts';
import type { UserConfig } from '../../shared/project/user-config.ts';
import type { Clock } from '../runtime/clock.ts';
import { escapeMarkup, type WordedNotice } from './notice.ts';

type Webhook = NonNullable<UserConfig['notify']['webhook']>;
type Format = NonNullable<Webhook['format']>;

interface Payload {
  headers: Record<string, string>;
  body: string;
}

const ATTEMPT_LIMIT_MS = 10_000;
const RETRY_AFTER_MS = [1000, 5000];

const base64 = (text: string) => Buffer.from(text).toString('base64');
const json = (body: object): Payload => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

const SHAPES: Record<Format, (notice: WordedNotice) => Payload> = {
  ntfy: ({ title, message, kind }) => ({
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      // A header holds only ASCII; ntfy reads the rest in RFC 2047 form.
      title: /^[ -~]*$/.test(title) ? title : `=?UTF-8?B?${base64(title)}?=`,
      priority: kind === 'achieved' || kind === 'test' ? 'default' : 'high',
    },
    body: message,
  }),
  slack: ({ title, message }) =>
    json({
      // Servers that copy Slack's shape act on a bare @channel, so a zero-width space breaks each mention.
      text: escapeMarkup(`${title}\n${message}`).replace(/\B@(?=\w)/g, '@\u200b'),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  json,
};

export function guessFormat({ hostname }: URL): Format {
  if (hostname === 'hooks.slack.com') return 'slack';
  return hostname.split(/[.-]/).includes('ntfy') ? 'ntfy' : 'json';
}

function buildRequest(notice: WordedNotice, webhook: Webhook): [URL, RequestInit] {
  const url = new URL(webhook.url);
  const payload = SHAPES[webhook.format ?? guessFormat(url)](notice);
  const headers = new Headers(payload.headers);
  // fetch refuses a URL that holds a password.
  if (url.username || url.password) {
    headers.set('authorization', `Basic ${base64(percentDecode(`${url.username}:${url.password}`))}`);
    url.username = url.password = '';
  }
  for (const [name, value] of Object.entries(webhook.headers ?? {})) headers.set(name, value);
  // A redirect would hand the headers to another server, or turn the POST into a GET that delivers nothing.
  return [url, { method: 'POST', headers, body: payload.body, redirect: 'manual' }];
}

/** Gives the reason when the notice was not delivered. It never quotes the URL or a header, which are secrets. */
export async function postWebhook(
  notice: WordedNotice,
  webhook: Webhook,
  { clock, signal }: { clock: Clock; signal: AbortSignal },
): Promise<string | undefined> {
  const request = buildRequest(notice, webhook);
  let failure = await post(request, clock, signal);
  for (const delay of RETRY_AFTER_MS) {
    if (!failure?.retry) break;
    await pause(delay, clock, signal);
    failure = await post(request, clock, signal);
  }
  return failure?.why;
}

async function post(
  [url, init]: [URL, RequestInit],
  clock: Clock,
  signal: AbortSignal,
): Promise<{ why: string; retry: boolean } | undefined> {
  const limit = new AbortController();
  const clearLimit = clock.after(ATTEMPT_LIMIT_MS, () => limit.abort());
  try {
    const { ok, status, body } = await fetch(url, { ...init, signal: AbortSignal.any([signal, limit.signal]) });
    body?.cancel().catch(() => {});
    return ok ? undefined : { why: `the server answered ${status}`, retry: status === 429 || status >= 500 };
  } catch (error) {
    if (signal.aborted) return { why: 'cancelled', retry: false };
    if (limit.signal.aborted) return { why: `no answer in ${ATTEMPT_LIMIT_MS / 1000} s`, retry: true };
    return { why: `could not reach the server (${codeOf((error as Error).cause) ?? 'request failed'})`, retry: true };
  } finally {
    clearLimit();
  }
}

function pause(ms: number, clock: Clock, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimer();
      signal.removeEventListener('abort', end);
      resolve();
    };
    const clearTimer = clock.after(ms, end);
    signal.addEventListener('abort', end);
    if (signal.aborted) end();
  });
}
