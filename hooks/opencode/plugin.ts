import { existsSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { SKIP_HOOKS, UNDER_CHECK } from '../../shared/project/environment.ts';
import type { Client, Hooks } from './api.ts';
import { createHooks } from './hooks.ts';

/** Called by the stub that `goalctl init` writes, with what OpenCode gives a plugin and the Node that ran `init`. */
export function load(
  { client, directory }: { client: Client; directory: string },
  node: string,
  isForTurn = false,
): Partial<Hooks> {
  const { env, pid, argv } = process;
  if (env[UNDER_CHECK] || (env[SKIP_HOOKS] && !isForTurn)) return {};
  const isOneShot = argv.slice(2).find((word) => /^(run|serve|web|acp)$/.test(word)) === 'run';
  return createHooks({
    client,
    directory,
    env,
    pid,
    isOneShot,
    node: existsSync(node) ? node : undefined,
    write: (text) => (isOneShot || isatty(2)) && writeSync(2, text),
  });
}
