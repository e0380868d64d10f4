import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

export const SAFETY_HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  // Not no-referrer, under which a browser may send the page's own posts with `Origin: null`.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Any port, since an SSH tunnel may bring the page to another. A rebound DNS name is none of these. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Why a request is turned away, if it is. The token leads the path: a cookie would go to every port of the machine. */
export function objectionTo({ url = '', method, headers }: IncomingMessage, token: string): string | undefined {
  const { host = '', origin } = headers;
  const isReading = method === 'GET' || method === 'HEAD';
  if (!LOOPBACK.test(host)) return 'The dashboard answers only to 127.0.0.1 and localhost.';
  if (origin === undefined ? !isReading : origin !== `http://${host}`) {
    return 'The dashboard answers only to its own page.';
  }
  if (isSame(url.split(/[/?]/)[1] ?? '', token)) return undefined;
  return 'This link has no token, or an old one. Run `goalctl dashboard` in your project for a new link.';
}
