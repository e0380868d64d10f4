import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { badInput, GoalError } from '../errors.ts';
import { shortHash } from '../text.ts';
import { isGitRoot, isSubmodule } from './git-folders.ts';

export type Env = Record<string, string | undefined>;

const STICKY = 0o1000;

/** A submodule belongs to the project around it, unless it is a project itself. */
function projectOfRepository(top: string): string {
  const outer = top !== '/' && isSubmodule(top) && findRoot(dirname(top));
  return outer && existsSync(`${outer}/.goald`) ? outer : top;
}

/** The nearest folder with `.goald/`, else the git root, never looking past a worktree's root. */
export function findRoot(cwd: string): string {
  if (!existsSync(cwd)) throw badInput(`The folder ${cwd} does not exist. Run goald inside your project.`);
  const start = realpathSync.native(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(`${folder}/.goald`)) return folder;
    if (isGitRoot(folder)) return projectOfRepository(folder);
    // Anyone can write to a sticky folder such as /tmp, so nothing there makes it the root of what is below.
    if (folder === '/' || statSync(dirname(folder)).mode & STICKY) return start;
  }
}

/** Every hook builds these paths, and path.join would cost it a measurable share of its time. */
const under = (folder: string, rest: string) => (folder.endsWith('/') ? folder + rest : `${folder}/${rest}`);

function userFolder(env: Env, variable: string, usual: string): string {
  const chosen = env[variable];
  if (chosen?.startsWith('/')) return under(chosen, 'goald');
  return under(env.HOME || process.getBuiltinModule('node:os').userInfo().homedir, `${usual}/goald`);
}

export const stateHome = (env: Env): string => userFolder(env, 'XDG_STATE_HOME', '.local/state');

export const dataHome = (env: Env): string => userFolder(env, 'XDG_DATA_HOME', '.local/share');

const userConfigFile = (env: Env): string => `${userFolder(env, 'XDG_CONFIG_HOME', '.config')}/config.json`;

export function projectPaths(root: string, env: Env) {
  const hash = shortHash(root);
  const id = `${basename(root).replace(/\W+/g, '_').slice(0, 32)}-${hash}`;
  const state = `${stateHome(env)}/${id}`;
  // Not TMPDIR or XDG_RUNTIME_DIR: hosts give hooks, shells and MCP servers different values of those.
  const runtimeHome = env.GOALD_RUNTIME_DIR || `/tmp/goald-${process.getuid?.()}`;
  const runtime = `${runtimeHome}/${hash}`;
  return {
    id,
    root,
    folder: `${root}/.goald`,
    config: `${root}/.goald/config.json`,
    userConfig: userConfigFile(env),
    state,
    approved: `${state}/approved.json`,
    history: `${state}/history.jsonl`,
    /** Exists while hooks have something to tell the daemon, so that otherwise they need one lstat. */
    live: `${state}/live`,
    /** The notices that have not been delivered. */
    outbox: `${state}/outbox.json`,
    inStep: `${state}/in-step`,
    logs: `${state}/logs`,
    /** What `init` changed, so that `uninstall` can undo it. */
    setup: `${state}/setup.json`,
    /** What sessions changed in installed packages, and how those files were before. */
    packageEdits: `${state}/package-edits`,
    /** When the sessions' commands ran, and which untracked files they wrote. */
    writeLog: `${state}/writes.jsonl`,
    /** Each goal's baseline and check logs, in a folder named by its id. */
    goals: `${state}/goals`,
    runtimeHome,
    runtime,
    socket: `${runtime}/socket`,
    /** Only ever shown to the user: goald signals no pid that it read from a file. */
    pid: `${runtime}/pid`,
    alarmFlag: `${runtime}/alarm-active`,
  };
}

export type Paths = ReturnType<typeof projectPaths>;

/** The files and folders that are not the agent's to change. */
export const ownPaths = ({ folder, state, runtime, userConfig }: Paths, contextFile = folder): string[] => [
  folder,
  state,
  runtime,
  userConfig,
  contextFile,
];

/** In a shared /tmp, someone else may have made the folder first. Says whether it exists. */
export function verifyRuntimeHome({ runtimeHome }: Pick<Paths, 'runtimeHome'>): boolean {
  const stats = lstatSync(runtimeHome, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0)) return !!stats;
  const remedy = 'Remove it, or set GOALD_RUNTIME_DIR to a folder of your own with mode 0700.';
  throw new GoalError('no_daemon', `${runtimeHome} is not a private folder of yours. ${remedy}`);
}
