import type { Stall } from '../goal/schema.ts';

/** The error that a turn ended on, as a host gives it. */
export interface ApiError {
  /** For the user. */
  detail: string;
  /** Whatever else the host kept of the provider's answer. */
  response?: string;
}

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1_000, ms: 1 };

/** Providers give a moment in Unix seconds, a Retry-After header, or a wait in prose such as "2h0m0s". */
function resetTimeOf(text: string, now: number): number | undefined {
  const moment = /resets?[-_]?at\W{1,6}(\d{10})\b/i.exec(text)?.[1];
  if (moment) return Number(moment) * 1_000;
  const seconds = /retry-after\W{1,6}(\d{1,8})\b/i.exec(text)?.[1];
  if (seconds) return now + Number(seconds) * 1_000;
  const wait = /(?:reset|retry|try again) (?:in|after) ((?:\d{1,6}(?:\.\d+)?(?:ms|[hms]))+)/.exec(text)?.[1];
  const parts = [...(wait ?? '').matchAll(/([\d.]+)([a-z]+)/g)];
  return wait
    ? parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), now)
    : undefined;
}

function causeOf(text: string, resets: boolean): Stall['cause'] {
  const isLimit = /rate.?limit|\b429\b|too many requests|quota|exhausted/i.test(text);
  // An empty account is also a 429 about a quota, and a usage limit also offers credits. Only a limit passes by itself.
  if (/usage.?limit/i.test(text) || (isLimit && resets)) return 'rate_limit';
  if (/billing|credit|insufficient_quota/i.test(text)) return 'billing';
  if (isLimit) return 'rate_limit';
  return /authentication|unauthorized|\b401\b|api.?key/i.test(text) ? 'authentication' : 'api_error';
}

/** The cause of an API error as data, with the time at which a rate limit resets if the provider gave one. */
export function classify({ detail, response = '' }: ApiError, now: number): Pick<Stall, 'cause' | 'resets_at'> {
  const text = `${response}\n${detail}`;
  const resetsAt = resetTimeOf(text, now);
  const cause = causeOf(text, !!resetsAt);
  return { cause, resets_at: cause === 'rate_limit' && resetsAt ? new Date(resetsAt).toISOString() : null };
}

export const isApiError = (stall: Stall | undefined): boolean =>
  !!stall && ['rate_limit', 'billing', 'authentication', 'api_error'].includes(stall.cause);
