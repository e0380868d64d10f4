import { execFile } from 'node:child_process';
import type { Env } from './project/paths.ts';

/** With these variables git takes no lock, and nothing points it at another repository. */
export function gitEnvironment(env: Env): Env {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = env;
  return { ...rest, GIT_OPTIONAL_LOCKS: '0' };
}

/** git's output, or undefined if it failed. */
export function git(cwd: string, env: Env, args: string[], input = ''): Promise<string | undefined> {
  const options = { cwd, env: gitEnvironment(env), maxBuffer: 2 ** 29, timeout: 120_000 };
  return new Promise((done) => {
    const child = execFile('git', ['-c', 'core.fsmonitor=false', ...args], options, (error, stdout) =>
      done(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
