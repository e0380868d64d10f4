import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { badInput, codeOf } from '../errors.ts';
import { decodeText } from './decode.ts';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_NESTING = 200;
const MAX_CONTAINERS = 500_000;

/** The code tells a file that goald did not read, and which may be sound, from one that is damaged. */
const unread = (message: string, code = 'EFBIG') => Object.assign(badInput(message), { code });

/** A user's file as text, or undefined if it is missing. With `followLink: false`, a symlink is refused. */
export function readTextFile(path: string, { followLink = true } = {}): string | undefined {
  let fd: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would hang.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | (followLink ? 0 : constants.O_NOFOLLOW));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    if (codeOf(error) === 'ELOOP') throw badInput(`${path} is a symlink. Replace it with a plain file.`);
    throw unread(`Cannot read ${path} (${codeOf(error)}). Check its permissions.`, codeOf(error));
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw badInput(`${path} is not a plain file. Name a file.`);
    if (stats.size > MAX_FILE_BYTES) throw unread(`${path} is over ${MAX_FILE_BYTES / 2 ** 20} MB. Make it smaller.`);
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

/** Before parsing, since a few megabytes of brackets become hundreds in memory. */
function requireModestShape(text: string, source: string): void {
  let [depth, containers, isInString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === '"') isInString = !isInString;
    else if (!isInString && (char === ']' || char === '}')) depth--;
    else if (!isInString && (char === '[' || char === '{')) {
      if (++depth > MAX_NESTING) throw unread(`${source} is nested over ${MAX_NESTING} levels deep. Flatten it.`);
      if (++containers > MAX_CONTAINERS) {
        throw unread(`${source} holds over ${MAX_CONTAINERS} lists and objects. Make it smaller.`);
      }
    }
  }
}

interface JsonOptions {
  /** Comments and trailing commas are allowed. */
  handwritten?: boolean;
  followLink?: boolean;
}

export function parseJson(text: string, source: string, { handwritten = false }: JsonOptions = {}): unknown {
  requireModestShape(text, source);
  try {
    return JSON.parse(text);
  } catch {
    // Not V8's message, which quotes the text round the fault: that could be a password.
    const refusal = (fault: string) => badInput(`${source} is not valid JSON (${fault}). Correct it and try again.`);
    const options = { allowTrailingComma: handwritten, disallowComments: !handwritten };
    const onError: JSONVisitor['onError'] = (code, _offset, _length, line, column) => {
      const fault = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      throw refusal(`${fault.toLowerCase()} at line ${line + 1}, column ${column + 1}`);
    };
    visit(text, { onError }, options);
    if (handwritten) return parse(text, [], options);
    throw refusal('it has a stray character');
  }
}

/** A blank file reads like a missing one. */
export function readJsonFile(path: string, options?: JsonOptions): unknown {
  const text = readTextFile(path, options);
  return text?.trim() ? parseJson(text, path, options) : undefined;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
