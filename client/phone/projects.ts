import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import type { Goal } from '../../shared/goal/schema.ts';
import { readApproved } from '../../shared/project/approved.ts';
import { type Env, projectPaths, stateHome } from '../../shared/project/paths.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import type { Connection } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';

export const connectionTo = (root: string, env: Env): Connection => ({
  paths: projectPaths(root, env),
  env,
  caller: { via: 'phone', cwd: root },
});

function rootOf(folder: string): string | undefined {
  try {
    return readApproved({ approved: `${folder}/approved.json` })?.root;
  } catch {
    return undefined;
  }
}

/** The roots of this user's projects that have a live goal or an alarm. */
export function liveRoots(env: Env): string[] {
  const home = stateHome(env);
  const folders = (existsSync(home) ? readdirSync(home) : []).map((id) => `${home}/${id}`);
  return folders
    .filter((folder) => existsSync(`${folder}/live`))
    .flatMap((folder) => rootOf(folder) ?? [])
    .filter((root) => existsSync(root));
}

export const goalsIn = ({ goal, session_goals }: Status): Goal[] => [...(goal ? [goal] : []), ...session_goals];

/** A goal in its project. */
export interface Found {
  connection: Connection;
  status: Status;
  goal: Goal;
}

/** With no id, the project's own goal. Undefined if the goal or its folder is gone. It starts no daemon. */
export async function findGoal(root: string, goalId: string | undefined, env: Env): Promise<Found | undefined> {
  if (!existsSync(root)) return undefined;
  const connection = connectionTo(root, env);
  const ofProject = await readStatus(connection);
  const goal = goalId ? goalsIn(ofProject).find(({ id }) => id === goalId) : ofProject.goal;
  if (!goal) return undefined;
  return { connection, goal, status: goal.session ? await readStatus(connection, goal.session) : ofProject };
}

export const placeOf = (root: string, run: { id: string; checkout: string } | null): string =>
  run ? `${basename(run.checkout)}, run ${run.id}` : basename(root);
