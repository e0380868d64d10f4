import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/project/paths.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import type { Connection } from '../connection/client.ts';
import { nodeProgram, programFile } from '../connection/programs.ts';
import type { InstallTarget } from './host-setup.ts';

export function installTargetOf({
  paths,
  env,
  node = nodeProgram(),
}: Pick<Connection, 'paths' | 'env' | 'node'>): InstallTarget {
  return {
    paths,
    env,
    node,
    program: programFile,
    // Builtins only, since every hook pays for it. No variables, since some hosts expand those themselves.
    launcher(name, ...args) {
      const words = [programFile(name), ...args].map(shellWord).join(' ');
      return `[ -x ${shellWord(node)} ] && exec ${shellWord(node)} ${words}; exec node ${words}`;
    },
  };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export const findOnPath = (name: string, env: Env): string | undefined =>
  (env.PATH ?? '')
    .split(':')
    .filter((folder) => folder.startsWith('/'))
    .map((folder) => join(folder, name))
    .find(isProgram);
