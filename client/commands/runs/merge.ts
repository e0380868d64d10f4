import { existsSync } from 'node:fs';
import { refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import { gitFolders } from '../../../shared/project/git-folders.ts';
import { projectPaths } from '../../../shared/project/paths.ts';
import { readRuns } from '../../../shared/runs/files.ts';
import { isDone, type Run as StoredRun } from '../../../shared/runs/run.ts';
import { subjectOf } from '../../../shared/runs/subject.ts';
import { nextCommand, stateName } from '../../../shared/runs/summary.ts';
import { clip, oneLine, plain, shortCommit } from '../../../shared/text.ts';
import { type Connection, call } from '../../connection/client.ts';
import { readStatus } from '../../connection/status.ts';
import { stopDaemon } from '../../connection/stop-daemon.ts';
import { callRunner, type RunnerPlace } from '../../runner/connection.ts';
import { linkOf } from '../../runner/daemons.ts';
import { mergeAside, moveBranch } from '../../runner/merging.ts';
import { failureLines } from '../../terminal/criteria-view.ts';
import { type Context, EXIT, type Outcome, type Run } from '../command.ts';
import { followOrDetach } from './follow.ts';
import { placeOfUser, runNamed } from './place.ts';
import { standInIdentity } from './repository.ts';

type Target = NonNullable<StoredRun['send_back']>;

/** Gives the commit to merge. A run's commit also holds the work of the runs that it started from. */
function requireMergeable(run: StoredRun, runs: StoredRun[]): string {
  const { id, commit, worktree, removed_at } = run;
  if (removed_at && !isDone(run)) throw refused(`${id} was removed. \`goalctl runs\` lists the other runs.`);
  if (!isDone(run) || !commit)
    throw refused(`${id} is not proven or signed off: it is ${stateName(run)}. Next: ${nextCommand(run)}`);
  if (!worktree) throw refused(`${id} worked in place, so its work is in that checkout already.`);
  if (removed_at || !existsSync(worktree))
    throw refused(`The worktree of ${id} is gone. Merge its commit yourself: git merge ${commit}`);
  const ancestors = (each: StoredRun): StoredRun[] =>
    runs.filter((other) => each.after.includes(other.id)).flatMap((other) => [other, ...ancestors(other)]);
  const open = ancestors(run).find((other) => !isDone(other));
  if (open) throw refused(`${id} includes the work of ${open.id} (${stateName(open)}). Finish that run first.`);
  return commit;
}

/** The clean checkout takes files from the user's checkout, which may have moved since the run ended. */
async function verifyIn(daemon: Connection, run: StoredRun, rev: string) {
  const link = (await readStatus(daemon)).goal?.run;
  if (link && link.checkout !== run.checkout) await call(daemon, 'run.attach', { run: linkOf(run) });
  return call(daemon, 'goal.verify', { rev });
}

/** Why the checks do not pass on the merged commit, if they do not. */
async function describeFailure(
  { connection, paint }: Context,
  run: StoredRun,
  merged: string,
): Promise<string | undefined> {
  if (!run.terms?.criteria.some(({ verify_command }) => verify_command)) return undefined;
  const daemon = { ...connection, paths: projectPaths(run.root, connection.env) };
  const { passed, criteria } = await verifyIn(daemon, run, merged).finally(() => stopDaemon(daemon));
  const failed = criteria.filter(({ result }) => result && result.kind !== 'met');
  const names = failed.map(({ description, result }) => `  ${oneLine(`${description}: ${result?.reason}`)}`);
  return passed
    ? undefined
    : ['The checks fail on the merged result:', ...names, ...failureLines({ criteria }, paint)].join('\n');
}

async function offerSendBack(
  context: Context,
  place: RunnerPlace,
  id: string,
  target: Target,
  why: string,
): Promise<Outcome> {
  const { flags, canAsk, confirm, io } = context;
  const text = `${why}\nNothing was changed.`;
  const question = `Send ${id} back to its agent, to bring it up to date with ${target.branch}?`;
  // --yes approves what the user asked for, which was a merge and not more paid work.
  const isAsked = canAsk && !flags.yes && !flags['send-back'];
  const isWanted = isAsked
    ? await confirm(`${text}\n${question}`).then(
        () => true,
        () => false,
      )
    : !!flags['send-back'];
  const json = { merged: false, reason: plain(why), sent_back: isWanted };
  if (!isWanted) {
    const offer = `To send it back to its agent: goalctl runs merge ${id} --send-back`;
    return { json, text: isAsked ? offer : `${text}\n${offer}`, exit: EXIT.not_met };
  }
  if (!isAsked && !flags.json) io?.out(`${text}\n`);
  await callRunner(place, 'sendBack', { id, target, env: place.env });
  return { ...(await followOrDetach(context, place, [id])), json, exit: EXIT.not_met };
}

export const merge: Run = async (context) => {
  const { queue, env: given } = await placeOfUser(context);
  const { root } = context.connection.paths;
  const git = new Git(root, given);
  const place = { queue, env: { ...given, ...(await standInIdentity(git)) } };
  const run = runNamed(place, context.args[0]);
  const commit = requireMergeable(run, readRuns(queue).runs);
  const [branch, head] = await Promise.all([git.line(['branch', '--show-current']), git.commitNamed('HEAD')]);
  if (!branch || !head || branch === run.branch)
    throw refused('Check out the branch to merge into, and run this there.');

  const top = gitFolders(root)?.top ?? root;
  const message = `Merge ${run.branch}: ${subjectOf(run.statement)}`;
  const result = await mergeAside({ ...place, top, head, commit, message });
  const target = { commit: head, branch };
  if ('conflicts' in result) {
    const why = `${run.id} conflicts with ${branch} in ${clip(plain(result.conflicts.join(', ')), 2_000)}.`;
    return offerSendBack(context, place, run.id, target, why);
  }
  if (result.merged !== head) {
    const failure = await describeFailure(context, run, result.merged);
    if (failure) return offerSendBack(context, place, run.id, target, failure);
    const obstacle = await moveBranch(top, place.env, target, result.merged);
    if (obstacle)
      return {
        json: { merged: false, reason: obstacle },
        text: `${obstacle}\nNothing was changed.`,
        exit: EXIT.not_met,
      };
  }
  await callRunner(place, 'merged', { id: run.id });
  const isAhead = (await git.tipOf(run.branch ?? '')) !== commit;
  const lines = [
    result.merged === head
      ? `${branch} holds the work of ${run.id} already.`
      : `Merged ${run.id} into ${branch}, at ${shortCommit(result.merged)}.`,
    ...(isAhead ? [`Only the commit that passed was merged. ${run.branch} has moved since.`] : []),
    `Next: goalctl runs remove ${run.id}`,
  ];
  return { json: { merged: true, branch, commit: result.merged }, text: lines.join('\n') };
};
