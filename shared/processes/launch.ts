import { spawn } from 'node:child_process';
import { GoalError } from '../errors.ts';
import { withoutHost } from '../project/environment.ts';
import type { Env, Paths } from '../project/paths.ts';
import { ALLOCATOR_SETTINGS } from './allocator.ts';
import { nodeProgram, programFile } from './programs.ts';

const START_MS = 25_000;

/** Starts a daemon, and resolves once that one or a rival serves the project. */
export const launchDaemon = ({ root }: Paths, env: Env, node?: string): Promise<void> =>
  launchProgram('daemon', 'goald', ['-C', root], env, node);

/** Starts one of goald's background programs, and resolves once it says that it, or a rival, serves. */
export function launchProgram(
  role: string,
  program: string,
  args: string[],
  env: Env,
  node = nodeProgram(),
): Promise<void> {
  // Through a shell that exits at once: a host that kills its hook also kills the hook's own children.
  const argv = ['-c', '"$@" &', 'sh', node, programFile(program), ...args];
  const child = spawn('/bin/sh', argv, {
    cwd: '/',
    env: { ...withoutHost(env), ...ALLOCATOR_SETTINGS },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return new Promise<void>((resolve, reject) => {
    let complaint = '';
    const fail = (why: string) => reject(new GoalError('no_daemon', `The ${role} did not start: ${why}`));
    setTimeout(fail, START_MS, 'it took too long. See `goalctl logs`.').unref();
    child.stdout.once('data', () => resolve());
    child.stderr.on('data', (chunk) => {
      complaint += chunk;
    });
    child.on('error', ({ message }) => fail(message));
    child.on('close', () =>
      fail(
        complaint
          .trim()
          .replace(/^goald: /, '')
          .slice(0, 1_000) || 'it ended at once. See `goalctl logs`.',
      ),
    );
  }).finally(() => {
    child.stdout.destroy();
    child.stderr.destroy();
  });
}
