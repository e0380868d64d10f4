import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readApproved } from '../../shared/project/approved.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import { followMove } from '../../shared/project/moved.ts';
import { type Env, findRoot, type Paths, projectPaths } from '../../shared/project/paths.ts';
import type { Caller } from '../../shared/rpc/methods.ts';

/** Where hosts put the worktrees that they make by themselves, as for `claude --worktree`. */
const HOSTS_WORKTREE = /\/\.(claude|gemini)\/worktrees\//;

/** The project that holds the folder. */
export function projectAt(folder: string, env: Env): Paths {
  const paths = projectPaths(findRoot(folder), env);
  // Most hooks end here. A command, a session's start and the daemon look more closely.
  if (!existsSync(paths.state)) followMove(paths);
  return paths;
}

/** For a linked worktree that never had a goal: the project at the same place in the main worktree, if that has one. */
export function goalOfMainWorktree(here: Paths, cwd: string, env: Env): Paths | undefined {
  const folders = gitFolders(here.root);
  if (!folders || folders.own === folders.common || existsSync(here.approved)) return undefined;
  const main = dirname(folders.common);
  const samePlace = cwd.startsWith(`${folders.top}/`) ? main + cwd.slice(folders.top.length) : main;
  const folder = [samePlace, main].find((each) => existsSync(each));
  const project = folder ? projectAt(folder, env) : undefined;
  return project && existsSync(project.live) ? project : undefined;
}

type Agent = Pick<Caller, 'host' | 'session'>;

function knows(project: Paths, { host, session }: Agent): boolean {
  try {
    const sessions = readApproved(project)?.state.sessions ?? [];
    return sessions.some(({ id, ended, ...known }) => !ended && (session ? id === session : known.host === host));
  } catch {
    return false;
  }
}

/** An agent that entered a worktree, or whose host made one for it, stays under the goal of the main worktree. */
export function projectOfAgent(here: Paths, cwd: string, env: Env, agent: Agent): Paths {
  const main = goalOfMainWorktree(here, cwd, env);
  return main && (HOSTS_WORKTREE.test(here.root) || knows(main, agent)) ? main : here;
}

/** The project that a command is about. An agent's shell may also be in a clone inside the project that it works on. */
export function projectOfCommand(cwd: string, env: Env, agent: Agent): Paths {
  const here = projectPaths(findRoot(cwd), env);
  followMove(here);
  if (!agent.host || existsSync(here.approved)) return here;
  const outer = projectPaths(findRoot(dirname(here.root)), env);
  return existsSync(outer.live) && knows(outer, agent) ? outer : projectOfAgent(here, cwd, env, agent);
}
