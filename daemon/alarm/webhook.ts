import { unescape as percentDecode } from 'node:querystring';
import { codeOf } from '../../shared/errors.ts';
import { HOUR, MINUTE } from '../../shared/goal/limits.ts';
import type { Failure } from '../../shared/project/outbox-file.ts';
import type { Webhook } from '../../shared/project/user-config.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Clock } from '../runtime/clock.ts';
import type { WordedNotice } from './notice.ts';
import { reasonGivenIn } from './refusal.ts';
import { base64, guessFormat, PAYLOADS } from './webhook-formats.ts';

/** A slow server has the notice already, so giving up early would send it twice. fetch itself gives up after five. */
const ATTEMPT_LIMIT_MS = 4 * MINUTE;
/** The user waits for a test, and it is not sent again. */
const TEST_LIMIT_MS = 30_000;
const LONGEST_WAIT_MS = 24 * HOUR;

function buildRequest(notice: WordedNotice, webhook: Webhook): [URL, RequestInit] {
  const url = new URL(webhook.url);
  const payload = PAYLOADS[webhook.format ?? guessFormat(url)](notice);
  for (const [name, value] of Object.entries(payload.query ?? {})) url.searchParams.set(name, value);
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
  const limitMs = notice.kind === 'test' ? TEST_LIMIT_MS : ATTEMPT_LIMIT_MS;
  const clearLimit = clock.after(limitMs, () => limit.abort());
  try {
    const { ok, status, headers, body } = await fetch(url, {
      ...init,
      signal: AbortSignal.any([signal, limit.signal]),
    });
    if (ok) return void body?.cancel().catch(() => {});
    const reason = await reasonGivenIn(body, webhook);
    const waitMs = waitAskedBy(headers, clock.now());
    const isPassing = !!waitMs || status === 408 || status === 429 || status >= 500;
    return {
      failure: `the server answered ${status}${reason && `: ${reason}`}`,
      isPassing,
      needsUser: !isPassing,
      waitMs,
    };
  } catch (error) {
    if (signal.aborted) return { failure: 'cancelled' };
    if (limit.signal.aborted) return { failure: `no answer in ${formatDuration(limitMs)}` };
    const cause = codeOf((error as Error).cause) ?? 'request failed';
    return { failure: `could not reach the server (${cause})`, isPassing: true };
  } finally {
    clearLimit();
  }
}
