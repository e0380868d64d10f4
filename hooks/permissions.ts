import { realpathSync } from 'node:fs';
import { findOnPath } from '../client/setup/install-target.ts';
import { programFile } from '../shared/processes/programs.ts';
import type { Env } from '../shared/project/paths.ts';

// A host holds only the rewritten command against its rules and its sandbox, so goald holds the agent's against them.

const withoutQuotes = (text: string) => text.replace(/['"\\]/g, '').replace(/\s+/g, ' ');

const sourceOf = (pattern: string) =>
  pattern.replace(/[^\w\s]/g, (sign) => (sign === '*' ? '.*' : sign === '?' ? '.' : `\\${sign}`));

/** In a pattern, `*` stands for any text and `?` for one character. */
export const matchesWhole = (pattern: string, text: string): boolean => new RegExp(`^${sourceOf(pattern)}$`).test(text);

/** Wider than any host's own matching: the pattern's words may stand anywhere in the line. */
export function patternNames(pattern: string, line: string): boolean {
  const words = sourceOf(withoutQuotes(pattern.replace(/[: ]\*$/, '')).trim());
  return new RegExp(`(?<![\\w-])${words}(?![\\w-])`).test(withoutQuotes(line));
}

export function hasOwnGoalctl(env: Env): boolean {
  const found = findOnPath('goalctl', env);
  return !!found && realpathSync(found) === realpathSync(programFile('goalctl'));
}
