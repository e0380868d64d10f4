import type { Change } from '../../shared/goal/change.ts';
import { pause, reportStall, resume } from '../../shared/goal/lifecycle.ts';
import { anyMidTurn } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { shortCommit } from '../../shared/text.ts';
import type { Store } from '../store/store.ts';
import type { Head } from '../workspace/repository.ts';

/** Puts the goal on the branch, or the detached commit, that HEAD is on. */
export function settleOn(goal: Goal, { branch, detachedAt }: Head): void {
  goal.branch = branch;
  goal.detached_at = detachedAt;
}

const isKnown = ({ branch, detachedAt }: Head) => branch !== null || detachedAt !== null;

/** Where the goal can be proven: on its branch, or on its commit if it has no branch. */
const isHome = (goal: Goal, head: Head): boolean =>
  goal.branch === null ? goal.detached_at === head.detachedAt && head.branch === null : goal.branch === head.branch;

/** A worker may detach HEAD from the goal's branch for a while, as a rebase or a bisect does. */
export const isDetachedByWorker = (goal: Goal): boolean => goal.branch !== null && goal.detached_at !== null;

const nameOf = (branch: string | null, commit: string | null) => branch ?? `commit ${shortCommit(commit ?? '')}`;

function pauseUntilBack(change: Change, goal: Goal, head: Head): void {
  const [home, away] = [nameOf(goal.branch, goal.detached_at), nameOf(head.branch, head.detachedAt)];
  const moved = goal.branch && head.branch ? 'The branch changed' : 'HEAD moved';
  const reason = `${moved} from ${home} to ${away}. The goal carries on when HEAD is back on ${home}`;
  pause(change, goal, reason);
  goal.head_away = reason;
  if (goal.branch !== null) goal.detached_at = null;
  reportStall(change, goal, `${reason}. \`/goal resume\` continues it where HEAD is now`);
}

type Step = (change: Change, goal: Goal, head: Head) => void;

const follow: Step = (_change, goal, head) => settleOn(goal, { ...head, branch: head.branch ?? goal.branch });

const carryOn: Step = (change, goal, head) =>
  resume(change, goal, `HEAD is back on ${nameOf(head.branch, head.detachedAt)}`);

function stepFor(goal: Goal, head: Head, byWorker: boolean): Step | undefined {
  if (goal.head_away) return isHome(goal, head) ? carryOn : undefined;
  if (goal.status !== 'active') return undefined;
  const isUnmoved = head.detachedAt === goal.detached_at && (head.branch ?? goal.branch) === goal.branch;
  if (isUnmoved) return undefined;
  const wasNowhere = goal.branch === null && goal.detached_at === null;
  return byWorker || wasNowhere || isHome(goal, head) ? follow : pauseUntilBack;
}

/** A goal follows its worker. When anyone else moves HEAD the code is no longer the goal's, so it waits for HEAD. */
export async function followBranch(store: Store, head: Head, byWorker: boolean): Promise<void> {
  if (!isKnown(head) || !store.state.goals.some((goal) => stepFor(goal, head, byWorker))) return;
  await store.updateQuietly((change) => {
    for (const goal of change.state.goals) stepFor(goal, head, byWorker)?.(change, goal, head);
  });
}

/**
 * For a goal whose checks all pass: on another commit's code that proves nothing. Says whether it paused the goal.
 * `stopping` is the session whose Stop waits for the verdict, if any.
 */
export function pauseUnlessHome(change: Change, goal: Goal, head: Head, stopping?: string): boolean {
  const isNowhere = !isKnown(head) || (goal.branch === null && goal.detached_at === null);
  if (goal.status !== 'active' || isNowhere || isHome(goal, head)) return false;
  // Nothing is proven in the middle of a worker's turn, and the worker may yet bring HEAD back.
  if (!stopping && anyMidTurn(change.state, goal)) return false;
  pauseUntilBack(change, goal, head);
  return true;
}
