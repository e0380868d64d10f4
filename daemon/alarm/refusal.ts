import { unescape as percentDecode } from 'node:querystring';
import type { Webhook } from '../../shared/project/user-config.ts';
import { redact } from '../../shared/secrets/redact.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { base64 } from './webhook-formats.ts';

const READ_BYTES = 8_192;
const KEPT_BYTES = 200;
/** Shorter words hide nothing, and are parts of ordinary ones. */
const SHORTEST_SECRET = 3;

async function startOf(body: ReadableStream<Uint8Array> | null): Promise<string> {
  let read = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    read = Buffer.concat([read, chunk]);
    if (read.length > READ_BYTES) break;
  }
  return read.toString();
}

/** ntfy and Discord answer in JSON, and Slack in a word. A page of HTML says no more than its status. */
function sentenceIn(answer: string): string {
  if (!/^\s*[<[{]/.test(answer)) return answer;
  const { error, message } = JSON.parse(answer);
  return [error?.message, message, error].find((field) => typeof field === 'string') ?? '';
}

/** A server may quote the request. Each part of the address and the headers counts as a secret. */
function secretsOf({ url, headers = {} }: Webhook): string[] {
  const { pathname, search, username, password } = new URL(url);
  const parts = [pathname, search, username, password, ...Object.values(headers)].flatMap((text) =>
    text.split(/[\s/?&=]/),
  );
  return [...parts, ...parts.map(percentDecode), base64(percentDecode(`${username}:${password}`))]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** Why the server says that it refused a notice, in a form that can be stored and shown. Empty if it does not say. */
export async function reasonGivenIn(body: ReadableStream<Uint8Array> | null, webhook: Webhook): Promise<string> {
  const sentence = await startOf(body)
    .then(sentenceIn)
    .catch(() => '');
  const masked = secretsOf(webhook).reduce((text, secret) => text.replaceAll(secret, '…'), oneLine(sentence));
  return clip(await redact(masked), KEPT_BYTES);
}
