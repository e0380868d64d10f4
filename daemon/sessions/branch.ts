import { pause } from '../../shared/goal/lifecycle.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Daemon } from '../daemon.ts';
import { currentBranch } from '../workspace/git.ts';

/** A goal follows its worker to another branch. Any other switch pauses it, since the code is no longer the goal's. */
export async function noticeBranchSwitch(daemon: Daemon, byWorker = daemon.activities.isWorkerInShell): Promise<void> {
  const { store, paths } = daemon;
  const branch = currentBranch(paths.root);
  const isElsewhere = (goal: Goal) => goal.status === 'active' && branch !== null && goal.branch !== branch;
  if (!store.state.goals.some(isElsewhere)) return;
  await store.updateQuietly((change) => {
    for (const goal of change.state.goals.filter(isElsewhere)) {
      if (byWorker || goal.branch === null) goal.branch = branch;
      else {
        pause(change, goal, `The branch changed from ${goal.branch} to ${branch}. \`/goal resume\` continues the goal`);
      }
    }
  });
}
