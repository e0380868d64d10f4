import { isToolchain } from '../project/environment.ts';
import { shapesIn } from './redact.ts';

const SECRET_NAME =
  /(^|[_.-])(\w*(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(API|ACCESS|PRIVATE|AUTH)KEY)S?|PASS|PW|PIN|KEYS?|PAT|AUTH|AUTHORIZATION|BEARER|CREDS?|CREDENTIALS?|COOKIES?|DSN|WEBHOOK|SALT|PEPPER|MNEMONIC)\d*([_.-]|$)|_PWD$/i;
const HARMLESS_NAME =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|TYPE|MODE|METHOD|ENABLED|PROVIDER|HOST|TTL)$|PUBLIC|^GIT_CONFIG_KEY|^MAX_/i;
/** Variables whose values are random and yet no secret. */
const NAMES_AN_ID =
  /(^|_)(ID|UUID|SHA\d*|COMMIT|REV|REVISION|HASH|CHECKSUM|VERSION)(_|$)|^(TRACEPARENT|DBUS_\w+|LS_?COLORS)$/i;

/** Masking a word such as `postgres` wherever it stands would ruin the output and hide nothing. */
const COMMON_VALUE =
  /^(\d?|true|false|yes|no|on|off|none|root|admin|test|postgres|password|secret|default|enabled|disabled|required|testing|example|changeme|localhost|development|production)$/i;
const PATH = /^(~|\.{0,2})\/([a-z\d._-]+|[A-Z][a-z]+)([/:]|$)/;
const URL_PASSWORD = /\w:\/\/[^\s:/@]*:([^\s/]+)@/g;
/** An address with nothing in it that could be a key. */
const BARE_URL = /^\w+:\/\/[\w.:-]+(\/[a-z./_-]*)?$/;

/** A long run that mixes letters and digits more often than words and version numbers do. */
const isRandom = (piece: string) =>
  piece.length >= 20 &&
  (piece.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (piece.match(/[a-z][A-Z]{2}/g)?.length ?? 0) >= 4;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The parts of a variable's value that look secret, by the variable's name or by their shape. None if it is harmless. */
export function secretParts(name: string, given: string): string[] {
  const value = given.trim();
  if (isToolchain(name) || COMMON_VALUE.test(value)) return [];
  const isPath = PATH.test(value);
  const isNamed = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) && !isPath && !BARE_URL.test(value);
  const mayBeRandom = !isPath && !NAMES_AN_ID.test(name) && !HARMLESS_NAME.test(name) && !BARE_URL.test(value);
  const passwords = [...value.matchAll(URL_PASSWORD)].flatMap(([, password = '']) => [password, decoded(password)]);
  return [
    ...(isNamed
      ? [value, ...value.split(/\r?\n|\\n/).filter((line) => line.length >= 16 && !line.startsWith('-----'))]
      : []),
    ...passwords,
    ...[...shapesIn(value)].map((found) => found.value),
    ...(mayBeRandom ? (/^[\w+/-]+=*$/.test(value) ? [value] : value.split(/[^\w+-]+/)).filter(isRandom) : []),
  ].filter((part) => !COMMON_VALUE.test(part));
}
