import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { badInput, codeOf, messageOf } from '../goal/errors.ts';
import { decodeText } from './text.ts';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_NESTING = 200;
/** How much V8 quotes ahead of a fault. */
const QUOTED_CHARS = 10;

/** A user's file as text, or undefined if it is missing. With `followLink: false`, a symlink is refused. */
export function readTextFile(path: string, { followLink = true } = {}): string | undefined {
  let fd: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would hang.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | (followLink ? 0 : constants.O_NOFOLLOW));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    if (codeOf(error) === 'ELOOP') throw badInput(`${path} is a symlink. Replace it with a plain file.`);
    throw Object.assign(badInput(`Cannot read ${path} (${codeOf(error)}). Check its permissions.`), {
      code: codeOf(error),
    });
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw badInput(`${path} is not a plain file. Name a file.`);
    if (stats.size > MAX_FILE_BYTES) throw badInput(`${path} is over ${MAX_FILE_BYTES / 2 ** 20} MB. Make it smaller.`);
    return decodeText(readFileSync(fd));
  } finally {
    closeSync(fd);
  }
}

/** Deeper values would overflow the stack of whatever walks or writes them. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_NESTING || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

/** V8's message may quote the text round the fault, which could be a password. Only its place is passed on. */
function faultIn(text: string, error: unknown): string {
  const message = messageOf(error);
  const [, what, position] = /^([^"]*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  if (position) return `${what} on line ${text.slice(0, Number(position)).split('\n').length}`;
  if (!message.includes('"')) return message;
  const near = text.indexOf(/\.\.\."(.*)"(?:\.\.\.)? is not valid/s.exec(message)?.[1] ?? '');
  const line = text.slice(0, near + QUOTED_CHARS).split('\n').length;
  return `Unexpected text near line ${line}: look for a missing quote, a stray comma or a comment`;
}

export function parseJson(text: string, source: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw badInput(`${source} is not valid JSON (${faultIn(text, error)}). Correct it and try again.`);
  }
  if (isTooDeep(value)) throw badInput(`${source} is nested over ${MAX_NESTING} levels deep. Flatten it.`);
  return value;
}

/** A blank file reads like a missing one. */
export function readJsonFile(path: string, options?: { followLink: boolean }): unknown {
  const text = readTextFile(path, options);
  return text?.trim() ? parseJson(text, path) : undefined;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
