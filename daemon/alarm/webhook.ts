import { unescape as percentDecode } from 'node:querystring';
import { codeOf } from '../../shared/errors.ts';
import { HOUR } from '../../shared/goal/limits.ts';
import type { UserConfig } from '../../shared/project/user-config.ts';
import type { Clock } from '../runtime/clock.ts';
import { escapeMarkup, type WordedNotice } from './notice.ts';

type Webhook = NonNullable<UserConfig['notify']['webhook']>;
type Format = NonNullable<Webhook['format']>;

/** Why a notice was not delivered. */
export interface Failure {
  /** It never quotes the URL or a header, which are secrets. */
  failure: string;
  /** Trying again is unlikely to help until the user has changed something. */
  needsUser?: boolean;
  /** The server is down or busy, and soon worth another try. */
  isPassing?: boolean;
  /** How long the server has asked to be left alone. */
  waitMs?: number;
}

interface Payload {
  headers: Record<string, string>;
  body: string;
}

const ATTEMPT_LIMIT_MS = 10_000;
const LONGEST_WAIT_MS = 24 * HOUR;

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

/** A Retry-After header holds seconds or a date. */
function waitAskedBy(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after') ?? '';
  // By the server's own clock where it tells it, since the two may differ.
  const sentAt = Date.parse(headers.get('date') ?? '') || now;
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - sentAt;
  return ms > 0 ? Math.min(ms, LONGEST_WAIT_MS) : undefined;
}

export async function postWebhook(
  notice: WordedNotice,
  webhook: Webhook,
  { clock, signal }: { clock: Clock; signal: AbortSignal },
): Promise<Failure | undefined> {
  const [url, init] = buildRequest(notice, webhook);
  const limit = new AbortController();
  const clearLimit = clock.after(ATTEMPT_LIMIT_MS, () => limit.abort());
  try {
    const { ok, status, headers, body } = await fetch(url, {
      ...init,
      signal: AbortSignal.any([signal, limit.signal]),
    });
    body?.cancel().catch(() => {});
    if (ok) return undefined;
    const waitMs = waitAskedBy(headers, clock.now());
    const isPassing = !!waitMs || status === 408 || status === 429 || status >= 500;
    return { failure: `the server answered ${status}`, isPassing, needsUser: !isPassing, waitMs };
  } catch (error) {
    if (signal.aborted) return { failure: 'cancelled' };
    if (limit.signal.aborted) return { failure: `no answer in ${ATTEMPT_LIMIT_MS / 1000} s` };
    const cause = codeOf((error as Error).cause) ?? 'request failed';
    return { failure: `could not reach the server (${cause})`, isPassing: true };
  } finally {
    clearLimit();
  }
}
