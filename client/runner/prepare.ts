import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { refused } from '../../shared/errors.ts';
import { Git } from '../../shared/git-command.ts';
import { ensureProjectFolder } from '../../shared/project/folder.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import { DEFAULT_TIME_MS, type Run } from '../../shared/runs/run.ts';
import { call } from '../connection/client.ts';
import { daemonOf, linkOf } from './daemons.ts';
import { renewMark } from './marks.ts';
import type { Queue } from './queue.ts';
import { prepareWorktree } from './worktree.ts';

/** A port that nothing listens on, and that no other run has been given. */
async function freePort(runs: Run[]): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  server.close();
  return runs.some((run) => run.port === port && !run.removed_at) ? freePort(runs) : port;
}

async function makePlace(queue: Queue, run: Run, signal: AbortSignal): Promise<void> {
  const env = queue.envOf(run);
  const top = gitFolders(run.checkout)?.top;
  if (!top) throw refused(`${run.checkout} is no longer in a git repository. Put it back, then resume the run.`);
  const mark = await renewMark(queue, run);
  if (run.worktree) {
    const starts = run.after.flatMap((id) => queue.runs.find((other) => other.id === id)?.commit ?? []);
    await prepareWorktree(top, run, starts, { env, mark, signal });
    if (!existsSync(run.root))
      throw refused(`The starting commit lacks the folder ${run.checkout}. Commit it, and start the run again.`);
  } else if (run.branch) {
    const git = new Git(run.root, env);
    if ((await git.line(['branch', '--show-current'])) !== run.branch)
      await git.text(['switch', '--create', run.branch]);
  }
}

async function beginGoal(queue: Queue, run: Run, signal: AbortSignal): Promise<string> {
  const daemon = daemonOf(queue, run);
  const present = queue.goalAt(run);
  // The runner may have been killed just after the goal began.
  if (present?.run?.id === run.id) return present.id;
  if (!run.terms) {
    if (present?.statement !== run.statement)
      throw refused("The project's goal has changed since the run was approved. Run `goalctl run` again.");
    await call(daemon, 'run.attach', { run: linkOf(run), time_ms: DEFAULT_TIME_MS });
    return present.id;
  }
  // The folder also marks the project's root, where that is not the repository's.
  ensureProjectFolder(daemon.paths);
  const env = { ...daemon.env, PORT: String(run.port) };
  const params = { goal: run.terms, run: linkOf(run), set_up: !!run.worktree, replace: run.replaces, env };
  return (await call(daemon, 'run.begin', params, { signal })).id;
}

/** Gives the run its worktree and its goal. Each part can be done again after a kill. */
export async function prepare(queue: Queue, run: Run, signal: AbortSignal): Promise<void> {
  if (run.send_back) return (await import('./send-back.ts')).beginSendBack(queue, run, run.send_back);
  if (!run.has_worktree) {
    await makePlace(queue, run, signal);
    queue.update(run, { has_worktree: true, port: run.terms ? await freePort(queue.runs) : null });
  }
  queue.update(run, { goal_id: await beginGoal(queue, run, signal) });
}
