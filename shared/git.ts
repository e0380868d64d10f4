import { execFile } from 'node:child_process';
import type { Env } from './project/paths.ts';

/** git's output, or undefined if it failed. It takes no lock, and no variable points it at another repository. */
export function git(cwd: string, env: Env, args: string[], input = ''): Promise<string | undefined> {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = env;
  const options = { cwd, env: { ...rest, GIT_OPTIONAL_LOCKS: '0' }, maxBuffer: 2 ** 29, timeout: 120_000 };
  return new Promise((done) => {
    const child = execFile('git', ['-c', 'core.fsmonitor=false', ...args], options, (error, stdout) =>
      done(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
