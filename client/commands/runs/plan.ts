import { randomUUID } from 'node:crypto';
import { join, relative } from 'node:path';
import { badInput, refused } from '../../../shared/errors.ts';
import type { Git } from '../../../shared/git-command.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { realTarget } from '../../../shared/project/config.ts';
import { gitFolders } from '../../../shared/project/git-folders.ts';
import { findRun, readRuns } from '../../../shared/runs/files.ts';
import type { QueuePaths } from '../../../shared/runs/paths.ts';
import type { Run, RunAgent, RunPlan } from '../../../shared/runs/run.ts';
import { stateName } from '../../../shared/runs/summary.ts';
import { type Context, textFlag } from '../command.ts';
import { wholeNumberFlag } from '../terms.ts';
import { idOfTicket, unusedId } from './ids.ts';
import { limitsOf } from './limits.ts';
import type { Base } from './repository.ts';
import type { Wish } from './wishes.ts';

/** A wish, with the goal that the daemon has made of it. */
export type Draft = Omit<Wish, 'terms'> & { goal: Goal };

export interface Batch {
  queue: QueuePaths;
  git: Git;
  base: Base;
  agent: RunAgent;
  remote: string | null;
  isInPlace: boolean;
  /** It works on the goal that the project has already. */
  isOwnGoal: boolean;
  replaces: boolean;
}

const MAX_JOBS = 32;

/** A ticket that was run before is refused, since a second night would otherwise pay for all of the first again. */
function requireNewTicket({ ticket, goal }: Draft, runs: Run[]): void {
  const earlier = runs.find(
    (run) => ticket && run.ticket === ticket && run.statement === goal.statement && !run.removed_at,
  );
  if (!earlier) return;
  const { id, branch } = earlier;
  const exists = `The ticket ${ticket} has a run already (${stateName(earlier)})${branch ? `, on the branch ${branch}` : ''}.`;
  throw badInput(
    `${exists} Leave the ticket out, or first run \`goalctl runs remove ${id}\`. \`goalctl runs resume ${id}\` carries on with it.`,
  );
}

async function requireFreeBranches(git: Git, plans: RunPlan[]): Promise<void> {
  const existing = (await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/goald'])).split('\n');
  for (const { branch } of plans) {
    const clash = existing.find((name) => branch && name && (`${name}/`.startsWith(`${branch}/`) || name === 'goald'));
    if (clash)
      throw badInput(
        `The branch ${clash} exists, and the run needs the name ${branch}. Rename it: \`git branch -m ${clash} NEW-NAME\`.`,
      );
  }
}

function predecessorOf({ flags }: Context, drafts: Draft[], runs: Run[]): string[] {
  const name = textFlag(flags, 'after');
  if (name === undefined) return [];
  const isOwn = !runs.some(({ id }) => id === name) && drafts.some((draft) => draft.name === idOfTicket(name));
  if (isOwn)
    throw badInput(
      `--after ${name} names a run of this very command, which would wait for itself in a cycle. Use --in-order.`,
    );
  const run = findRun(runs, name);
  if (run.removed_at) throw badInput(`${run.id} was removed. Give the commit to start from with --base.`);
  return [run.id];
}

/** Names the runs, and says where and after what each works. Nothing is made yet. */
export async function planRuns(context: Context, batch: Batch, drafts: Draft[]): Promise<RunPlan[]> {
  const { flags, connection } = context;
  const { queue, git, base, agent, remote, isInPlace } = batch;
  const { runs } = readRuns(queue);
  const checkout = connection.paths.root;
  const jobs = wholeNumberFlag(context, 'jobs') ?? 1;
  if (jobs > MAX_JOBS) throw refused(`--jobs is at most ${MAX_JOBS}.`);
  const { deadline = null, max_usd } = limitsOf(flags);
  const predecessor = predecessorOf(context, drafts, runs);
  const batchId = randomUUID();
  const firstPlace = Math.max(Date.now(), ...runs.map(({ queued_at }) => queued_at + 1));
  const plans: RunPlan[] = [];
  for (const draft of drafts) {
    if (!isInPlace) requireNewTicket(draft, runs);
    const id = unusedId(draft.name, new Set([...runs, ...plans].map((run) => run.id)));
    const worktree = isInPlace ? null : realTarget(`${queue.worktrees}/${id}`);
    const earlier = flags['in-order']
      ? plans.slice(-1)
      : plans.filter(({ ticket }) => draft.after.includes(ticket ?? ''));
    plans.push({
      id,
      statement: draft.goal.statement,
      batch: batchId,
      queued_at: firstPlace + plans.length,
      ticket: draft.ticket,
      terms: batch.isOwnGoal ? null : draft.goal,
      replaces: batch.replaces,
      checkout,
      worktree,
      root: worktree ? join(worktree, relative(gitFolders(checkout)?.top ?? checkout, checkout)) : checkout,
      branch: worktree || remote ? `goald/${id}` : null,
      base: base.commit,
      base_branch: base.branch,
      after: earlier.length > 0 ? earlier.map((plan) => plan.id) : predecessor,
      agent,
      jobs,
      deadline,
      budget: max_usd ? { id: batchId, max_usd, from_usd: 0 } : null,
      remote,
    });
  }
  await requireFreeBranches(git, plans);
  return plans;
}
