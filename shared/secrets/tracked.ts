import { git } from '../git.ts';
import type { Env } from '../project/paths.ts';

const MAX_FILES = 200;

/**
 * The values that a file of the commit holds. Searching the work tree is much faster than searching a commit, so that
 * narrows the files down first. The commit decides, since a key that the agent pastes into a source stays a secret.
 */
export async function trackedAmong(values: string[], root: string, env: Env, commit: string): Promise<string[]> {
  const lines = values.filter((value) => !/[\n\r\0]/.test(value));
  if (lines.length === 0) return [];
  // On stdin, so that no list of processes shows them.
  const grep = (...args: string[]) =>
    git(
      root,
      env,
      ['--literal-pathspecs', 'grep', '--no-color', '--no-full-name', '-IF', '-f', '-', ...args],
      lines.join('\n'),
    );
  const files = (await grep('-lz'))?.split('\0').filter(Boolean).slice(0, MAX_FILES);
  const found = files && (await grep('-oh', commit, '--', ...files));
  return lines.filter((value) => found?.includes(value));
}
