import { setImmediate } from 'node:timers/promises';
import { SHAPES } from './shapes.ts';

const MASK = '[redacted]';
/** Text this long is worth a pause between patterns. */
const LONG_TEXT = 100_000;

const SECRET_NAME =
  /(^|_)(\w*(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)S?|PASS|KEY|PAT|AUTH|CREDENTIALS?|COOKIE|DSN|WEBHOOK)(_|$)|_PWD$/i;
const HARMLESS_NAME =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|TYPE|MODE|METHOD|ENABLED|PROVIDER|HOST|TTL)$|PUBLIC|^GIT_CONFIG_KEY|^MAX_/i;
/** Masking a word such as `postgres` wherever it stands would ruin the output and hide nothing. */
const HARMLESS_VALUE =
  /^(.{0,5}|\d{1,5}|postgres|password|secret|default|enabled|disabled|required|testing|example|(~|\.{0,2})(\/[a-z\d._-]+)+)$/;

/** The kind of the first secret in the text, such as "a GitHub token". Never its value. */
export async function findSecret(text: string): Promise<string | undefined> {
  for (const { kind, pattern, isReal } of SHAPES) {
    if (text.length > LONG_TEXT) await setImmediate();
    if (text.search(pattern) < 0) continue;
    for (const [all, context = '', value = all] of text.matchAll(pattern)) {
      if (!isReal || isReal(value, context)) return kind;
    }
  }
  return undefined;
}

/** Masks what looks like a secret, and the values of the variables in `env` that are named like one. */
export async function redact(text: string, env: Record<string, string | undefined>): Promise<string> {
  let masked = text;
  for (const value of secretValues(env)) {
    if (text.length > LONG_TEXT) await setImmediate();
    masked = masked.replaceAll(value, MASK);
  }
  for (const { pattern, isReal } of SHAPES) {
    if (text.length > LONG_TEXT) await setImmediate();
    masked = masked.replace(pattern, (all: string, first: unknown, second: string) => {
      const [context, value] = typeof first === 'string' ? [first, second] : ['', all];
      return !isReal || isReal(value, context) ? context + MASK : all;
    });
  }
  return masked;
}

/** In the forms that programs print them, longest first, so that no value is left half masked by a shorter one. */
function secretValues(env: Record<string, string | undefined>): string[] {
  const values = Object.entries(env)
    .flatMap(([name, value = '']) => {
      if (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) {
        return [value.trim(), ...value.split(/\r?\n/).filter((line) => line.length >= 16)];
      }
      return /^[\w+]+:\/\/[^:/@]*:([^/]+)@/.exec(value)?.[1] ?? [];
    })
    .filter((value) => !HARMLESS_VALUE.test(value))
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ value }).toString().slice('value='.length),
      Buffer.from(value).toString('base64'),
    ]);
  return [...new Set(values)].sort((a, b) => b.length - a.length);
}
