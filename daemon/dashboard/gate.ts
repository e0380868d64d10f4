import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BUILD } from '../../shared/rpc/protocol.ts';
import type { Greeting } from './api.ts';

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

const SAFETY_HEADERS = {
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

/** The one path that needs no token. */
const GREETING = /^\/hello\?([\w-]{16,64})$/;

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Why a request is turned away, if it is. The token leads the path: a cookie would go to every port of the machine. */
function objectionTo({ url = '', method, headers }: IncomingMessage, token: string): string | undefined {
  const { host = '', origin } = headers;
  const isReading = method === 'GET' || method === 'HEAD';
  if (!LOOPBACK.test(host)) return 'The dashboard answers only to 127.0.0.1 and localhost.';
  if (origin === undefined ? !isReading : origin !== `http://${host}`) {
    return 'The dashboard answers only to its own page.';
  }
  if (GREETING.test(url) || isSame(url.split(/[/?]/)[1] ?? '', token)) return undefined;
  return 'This link has no token, or an old one. Run `goalctl dashboard` in your project for a new link.';
}

/**
 * Answers a request that is turned away, and a page's greeting. Says whether it has answered.
 * While the daemon is down any program can take its port, so a page sends its token only once the server has shown that it knows it.
 */
export function answerAtGate(request: IncomingMessage, response: ServerResponse, token: string): boolean {
  for (const [name, value] of Object.entries(SAFETY_HEADERS)) response.setHeader(name, value);
  const objection = objectionTo(request, token);
  const challenge = GREETING.exec(request.url ?? '')?.[1];
  if (objection) response.writeHead(403, { 'content-type': 'text/plain', connection: 'close' }).end(`${objection}\n`);
  else if (challenge) {
    const greeting: Greeting = { proof: createHmac('sha256', token).update(challenge).digest('base64'), build: BUILD };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(greeting));
  }
  return !!(objection || challenge);
}
