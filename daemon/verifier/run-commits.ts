import { relative } from 'node:path';
import type { RunLink } from '../../shared/goal/run-link.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { Commits } from '../workspace/commits.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface CommitParts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
}

/** What commits a run's work, as of the latest scan. */
export async function commitsOf({ runtime, store, workspace, checks }: CommitParts, goal: Goal, run: RunLink) {
  const { root, folder } = runtime.paths;
  const { snapshot } = workspace;
  // In place, the files that the user had not committed are part of what passed. In a worktree, the set-up made them.
  const changed = run.branch ? await checks.startingTrees.workSince(goal, goal.starting_tree, snapshot) : undefined;
  const work = new Set(changed ?? [...snapshot.keys()].filter(workspace.work(goal)));
  return new Commits({
    root,
    goal,
    run,
    env: checks.environments.of(goal),
    isWork: (path) => work.has(path),
    contextFile: relative(root, store.contextFile ?? folder),
  });
}
