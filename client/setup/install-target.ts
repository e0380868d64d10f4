import { join } from 'node:path';
import { nodeProgram, programFile } from '../../shared/processes/programs.ts';
import { isProgram } from '../../shared/program.ts';
import type { Env } from '../../shared/project/paths.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import type { Connection } from '../connection/client.ts';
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

export const findOnPath = (name: string, env: Env): string | undefined =>
  (env.PATH ?? '')
    .split(':')
    .filter((folder) => folder.startsWith('/'))
    .map((folder) => join(folder, name))
    .find(isProgram);
