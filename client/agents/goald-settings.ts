import { dirname, join, relative } from 'node:path';
import { SKIP_HOOKS } from '../../shared/project/environment.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import { type Env, projectPaths } from '../../shared/project/paths.ts';
import { type Addition, put } from '../../shared/setup/additions.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import type { InstallTarget } from '../setup/host-setup.ts';
import { findOnPath, installTargetOf } from '../setup/install-target.ts';
import type { TurnRequest } from './turn.ts';

/** The same folder in the user's own checkout, for which they have answered the hosts' questions about trust. */
function usersFolder(folder: string): string {
  const git = gitFolders(folder);
  return git && git.own !== git.common ? join(dirname(git.common), relative(git.top, folder)) : folder;
}

/**
 * goald as a turn is given it, with the paths of the user's own checkout. Only its hooks clear the variable that makes
 * goald's hooks do nothing.
 */
export function goaldFor({ folder, env, toolSocket = '' }: TurnRequest): InstallTarget {
  const target = installTargetOf({ paths: projectPaths(usersFolder(folder), env), env });
  // socat takes a fraction of the memory of a Node process, and Claude Code's sandbox needs it anyway.
  const socat = /^[\w/.-]+$/.test(toolSocket) && findOnPath('socat', env);
  const launcher: InstallTarget['launcher'] = (name, ...args) =>
    socat && args[0] === 'mcp'
      ? `exec ${shellWord(socat)} STDIO UNIX-CONNECT:${toolSocket}`
      : `unset ${SKIP_HOOKS}; ${target.launcher(name, ...args)}`;
  return { ...target, isForTurn: true, launcher };
}

/** The text of a file as `init` would leave it. */
export const textOf = (additions: Addition[], file: string, before = ''): string =>
  additions.filter((addition) => addition.file === file).reduce(put, before);

/** For a host that passes on only the variables that it is told to. */
export const goaldVariables = (env: Env): string[] => Object.keys(env).filter((name) => name.startsWith('GOALD_'));
