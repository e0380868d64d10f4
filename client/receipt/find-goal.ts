import { badInput } from '../../shared/errors.ts';
import { goalById } from '../../shared/goal/queries.ts';
import type { Removal } from '../../shared/goal/receipt.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { readApproved } from '../../shared/project/approved.ts';
import { readGoalHistory } from '../../shared/project/history.ts';
import { removalOf } from '../../shared/project/history-summary.ts';
import { migrateGoal, migrateState } from '../../shared/project/migrations.ts';
import { type Paths, projectPaths } from '../../shared/project/paths.ts';
import { readRuns } from '../../shared/runs/files.ts';
import { findQueue } from '../../shared/runs/moved.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Connection } from '../connection/client.ts';

export interface FoundGoal {
  goal: Goal;
  /** Of the project or the worktree that it was set in. */
  paths: Paths;
  removal?: Removal;
}

/** From the state, or else as the history last saw it. */
async function findIn(paths: Paths, id: string): Promise<FoundGoal | undefined> {
  const stored = readApproved(paths)?.state;
  if (stored && goalById(stored, id)) return { paths, goal: goalById(migrateState(stored), id) as Goal };
  let found: FoundGoal | undefined;
  for await (const entry of readGoalHistory(paths.history, id)) {
    if (entry.goal && !entry.action.startsWith('draft')) found = { paths, goal: entry.goal, removal: removalOf(entry) };
  }
  return found && { ...found, goal: migrateGoal(found.goal) };
}

/** Any goal that the project has had, or a run of its repository. A removed run keeps its history. */
export async function findGoal({ paths, env }: Connection, id: string, program: string): Promise<FoundGoal> {
  const queue = findQueue(paths.root, env);
  const roots = new Set([paths.root, ...(queue ? readRuns(queue).runs.map(({ root }) => root) : [])]);
  for (const root of roots) {
    const found = await findIn(projectPaths(root, env), id);
    if (found) return found;
  }
  throw badInput(`There is no goal "${clip(oneLine(id), 80)}". \`${program} history\` lists them.`);
}
