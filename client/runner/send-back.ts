import { refused } from '../../shared/errors.ts';
import { Git } from '../../shared/git-command.ts';
import { goalOfDraft, toDraft } from '../../shared/goal/drafts.ts';
import { isManual } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { mergeBrief } from '../../shared/goal/wording/run.ts';
import { costOf, type Run } from '../../shared/runs/run.ts';
import { call } from '../connection/client.ts';
import { daemonOf, linkOf } from './daemons.ts';
import type { Queue } from './queue.ts';

type Target = NonNullable<Run['send_back']>;

/** The first goal showed the work. This one asks only that the same checks pass after the merge. */
function mergeGoal(earlier: Goal, branch: string, conflicts: string[]): Goal {
  const fresh = goalOfDraft(toDraft(earlier, 'file'));
  const checks = fresh.criteria.filter((criterion) => !criterion.implicit && !isManual(criterion));
  const excused = earlier.criteria.flatMap(({ result }) => result?.excused?.names ?? []);
  return {
    ...fresh,
    status: 'active',
    achieved_at: null,
    usage: { stops: 0, time_ms: 0, tokens: 0 },
    progress: [],
    tasks: [],
    environment: { ...fresh.environment, passed: earlier.environment.passed },
    brief: mergeBrief(earlier, branch, conflicts),
    criteria: checks.length > 0 ? checks : fresh.criteria,
    new_tests: false,
    green_is_done: true,
    // What fails once the two are joined is the very thing to mend, so only the earlier failures stay excused.
    no_new_failures: false,
    may_fail: [...new Set([...earlier.may_fail, ...excused])],
  };
}

/** Merges the user's branch into a finished run's worktree, and gives the agent a goal for what that broke. */
export async function beginSendBack(queue: Queue, run: Run, { commit, branch }: Target): Promise<void> {
  const daemon = daemonOf(queue, run);
  const git = new Git(run.root, daemon.env);
  const earlier = queue.goalAt(run);
  if (!earlier) throw refused("The run's goal is gone. Merge its branch yourself.");
  let goalId = earlier.id;
  if (goalId === run.goal_id) {
    if (!(await git.isMerging())) {
      const merge = git.text(['merge', '--no-commit', '--no-ff', commit]);
      await merge.catch(async (error) => (await git.isMerging()) || Promise.reject(error));
    }
    const conflicts = await git.conflicts();
    const goal = mergeGoal(earlier, branch, conflicts);
    const env = { ...daemon.env, PORT: String(run.port) };
    goalId = (await call(daemon, 'run.begin', { goal, run: linkOf(run), set_up: false, replace: false, env })).id;
  }
  // The new goal counts its own reviews from zero.
  const spent = {
    tokens: run.tokens + run.review.tokens,
    cost_usd: costOf(run),
    review: { tokens: 0, cost_usd: null },
  };
  queue.update(run, { ...spent, goal_id: goalId, send_back: null, session: null, commit: null });
}
