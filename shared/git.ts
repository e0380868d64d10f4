import { execFile, spawnSync } from 'node:child_process';
import type { Env } from './project/paths.ts';

const SETTINGS = ['-c', 'core.fsmonitor=false'];

/** With these variables git takes no lock, and nothing points it at another repository. */
export function gitEnvironment(env: Env): Env {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = env;
  return { ...rest, GIT_OPTIONAL_LOCKS: '0' };
}

/** git's output, or undefined if it failed. */
export function git(
  cwd: string,
  env: Env,
  args: string[],
  input = '',
  encoding: BufferEncoding = 'utf8',
): Promise<string | undefined> {
  const options = { cwd, encoding, env: gitEnvironment(env), maxBuffer: 2 ** 29, timeout: 120_000 };
  return new Promise((done) => {
    const child = execFile('git', [...SETTINGS, ...args], options, (error, stdout) => done(error ? undefined : stdout));
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The same, for a rare and quick question on which a write depends. */
export function gitSync(cwd: string, env: Env, args: string[], input = ''): string | undefined {
  const options = { cwd, env: gitEnvironment(env), input, timeout: 5_000, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync('git', [...SETTINGS, ...args], options);
  return status === 0 ? stdout : undefined;
}
