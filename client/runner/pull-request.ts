import { refused } from '../../shared/errors.ts';
import { Git } from '../../shared/git-command.ts';
import { receiptOf } from '../../shared/goal/receipt.ts';
import type { Run } from '../../shared/runs/run.ts';
import { subjectOf } from '../../shared/runs/subject.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { projectNow } from '../receipt/project-now.ts';
import { receiptMarkdown } from '../terminal/receipt-view.ts';
import { daemonOf } from './daemons.ts';
import type { Queue } from './queue.ts';
import { runUnattended } from './unattended.ts';

/** GitHub's limits, with room to spare. */
const BODY_BYTES = 60_000;

async function requireNoSecret({ secrets }: Queue, git: Git, { base, commit }: Run): Promise<void> {
  const patch = await git.text([
    'log',
    '--patch',
    '--format=%B',
    '--no-ext-diff',
    '--no-textconv',
    `${base}..${commit}`,
  ]);
  const kind = await secrets.find(patch.replace(/^[- ].*\n/gm, '').replace(/^\+/gm, ''));
  if (kind)
    throw refused(
      `Nothing was pushed, since the commits hold a secret (${kind}). Take it out, and push the branch yourself.`,
    );
}

/** Pushes the run's commit, and opens or renews its pull request. Gives its address. */
export async function openPullRequest(queue: Queue, run: Run): Promise<string | null> {
  const daemon = daemonOf(queue, run);
  const goal = queue.goalOf(run);
  const { root, remote, branch, commit, pull_request } = run;
  if (!goal || !remote || !branch || !commit) return pull_request;
  await requireNoSecret(queue, new Git(root, daemon.env), run);
  await runUnattended(['git', 'push', remote, `${commit}:refs/heads/${branch}`], root, daemon.env);
  const body = clip(receiptMarkdown(receiptOf(goal, Date.now(), await projectNow(daemon, goal))), BODY_BYTES);
  const gh = (...args: string[]) => runUnattended(['gh', 'pr', ...args, '--body-file', '-'], root, daemon.env, body);
  if (pull_request) return gh('edit', pull_request).then(() => pull_request);
  const predecessor = queue.runs.find(({ id, pull_request }) => id === run.after[0] && pull_request);
  const base = predecessor?.branch ?? run.base_branch;
  const options = ['--title', subjectOf(run.statement), '--head', branch, ...(base ? ['--base', base] : [])];
  const output = await gh('create', ...options, ...(run.state === 'proven' ? [] : ['--draft']));
  return oneLine(output.split('\n').at(-1) ?? '') || branch;
}
