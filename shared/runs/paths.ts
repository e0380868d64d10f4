import { basename, dirname } from 'node:path';
import { gitFolders } from '../project/git-folders.ts';
import { dataHome, type Env, projectPaths, stateHome } from '../project/paths.ts';

/** Holds a folder for each repository that has runs. */
export const queuesHome = (env: Env): string => `${stateHome(env)}/runs`;

/** Where a repository's runs are kept. All of its worktrees get the same answer. Undefined outside a repository. */
export function queuePaths(folder: string, env: Env) {
  const common = gitFolders(folder)?.common;
  return common ? queuePathsOf(common, env) : undefined;
}

/** `common` is the repository's git folder, which need not exist. */
export function queuePathsOf(common: string, env: Env) {
  const { id, runtimeHome, runtime, socket, pid } = projectPaths(common, env);
  const repository = basename(common) === '.git' ? dirname(common) : common;
  const name = `${basename(repository).replace(/\W+/g, '_').slice(0, 32)}-${id.slice(-8)}`;
  return {
    repository,
    common,
    /** Holds `common` as it was when runs were last queued. It moves with the repository, and no clone has it. */
    lastPath: `${common}/goald-runs`,
    /** A folder for each run, named by its id. */
    runs: `${queuesHome(env)}/${name}`,
    /** Not under goald's state, which no agent may edit. */
    worktrees: `${dataHome(env)}/worktrees/${name}`,
    runner: { runtimeHome, runtime, socket, pid },
    /** Its holder may run checks. */
    checks: { runtimeHome, runtime: `${runtime}/checks`, socket: '', pid: `${runtime}/checks/pid` },
  };
}

export type QueuePaths = ReturnType<typeof queuePathsOf>;
