import { expect, test } from 'vitest';
import { classify } from '../../shared/hosts/api-error.ts';

const NOW = 1_900_000_000_000;

test.each([
  ['rate_limit. Slow down', 'rate_limit', null],
  ['gave up, last status: 429', 'rate_limit', null],
  ['429: {"type":"usage_limit_reached","resets_at":1900000600}', 'rate_limit', 600],
  ['You are over your usage limit. Buy credits.', 'rate_limit', null],
  ['Capacity is exhausted, and will reset after 1h2m3s.', 'rate_limit', 3_723],
  ['Over quota; see your billing page. Please retry in 1.5s.', 'rate_limit', 1.5],
  ['429\nretry-after: 30\n{}', 'rate_limit', 30],
  ['Rate limit hit, try again in 250ms', 'rate_limit', 0.25],
  ['429: {"code":"insufficient_quota"}', 'billing', null],
  ['billing_error. No money left', 'billing', null],
  ['authentication_failed. Who are you?', 'authentication', null],
  ['unexpected status 401', 'authentication', null],
  ['503\nretry-after: 30\nOverloaded', 'api_error', null],
  ['unknown. The prompt has 1429000 tokens', 'api_error', null],
])('%j is a %s that resets in %s seconds', (detail, cause, seconds) => {
  const resets_at = seconds && new Date(NOW + seconds * 1_000).toISOString();
  expect(classify({ detail }, NOW)).toEqual({ cause, resets_at });
});
