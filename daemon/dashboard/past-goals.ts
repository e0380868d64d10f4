import { milestones, readHistory, summarizeGoals } from '../../shared/project/history.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import type { PastGoal } from './api.ts';
import type { Sources } from './places.ts';

const goalsIn = (history: string) => summarizeGoals(readHistory(history, { select: milestones }));

/** Every goal of the project and of its repository's runs, oldest first. */
export async function pastGoals({ runtime: { paths, env }, board }: Sources): Promise<PastGoal[]> {
  const goals: PastGoal[] = await goalsIn(paths.history);
  for (const { id, root } of board.runs.filter(({ worktree }) => worktree)) {
    if (root === paths.root) continue;
    goals.push(...(await goalsIn(projectPaths(root, env).history)).map((goal) => ({ ...goal, run: id })));
  }
  return goals.sort((a, b) => Date.parse(a.set_at) - Date.parse(b.set_at));
}
