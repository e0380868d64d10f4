import { pause } from '../../shared/goal/lifecycle.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Store } from '../store/store.ts';

/** A goal follows its worker to another branch. Any other switch pauses it, since the code is no longer the goal's. */
export async function followBranch(store: Store, branch: string | null, byWorker: boolean): Promise<void> {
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
