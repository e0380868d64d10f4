import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { Pace } from '../../shared/pace.ts';
import { redact } from '../../shared/secrets/redact.ts';
import { textOf } from './disk.ts';
import type { Change, Version } from './types.ts';

const MAX_FILE_CHARS = 12_000;
const MAX_TOTAL_CHARS = 60_000;
const MAX_FILE_MS = 80;

export async function diffOf(changes: Change[]): Promise<string> {
  const pace = new Pace();
  let text = '';
  for (const [at, change] of changes.entries()) {
    if (text.length > MAX_TOTAL_CHARS) return `${text}… and ${changes.length - at} more files\n`;
    const patch = await redact(patchOf(change));
    text +=
      patch.length > MAX_FILE_CHARS
        ? `${patch.slice(0, MAX_FILE_CHARS)}\n… the rest of this file is left out\n`
        : patch;
    if (pace.due()) await pace.rest();
  }
  return text;
}

export function patchOf({ path, before, after }: Omit<Change, 'aspects'>): string {
  const from = before ? `a/${path}` : '/dev/null';
  const to = after ? `b/${path}` : '/dev/null';
  const [old, now] = [before, after].map(readable);
  const options = { timeout: MAX_FILE_MS, headerOptions: FILE_HEADERS_ONLY, context: 3 };
  const patch =
    old !== undefined && now !== undefined && createTwoFilesPatch(from, to, old, now, undefined, undefined, options);
  // A file's text must not be able to drive the reader's terminal.
  return (patch || `--- ${from}\n+++ ${to}\n(binary, or too large to show)\n`).replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

function readable(version: Version | undefined): string | undefined {
  const text = version ? version.bytes && textOf(version.bytes) : '';
  return text?.includes('\0') ? undefined : text;
}
