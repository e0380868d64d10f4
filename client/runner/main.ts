import { existsSync } from 'node:fs';
import { elect } from '../../shared/election.ts';
import { messageOf } from '../../shared/errors.ts';
import { withoutAllocatorSettings } from '../../shared/processes/allocator.ts';
import { idleCollector, keepHeapSmall } from '../../shared/processes/heap.ts';
import { withoutHost } from '../../shared/project/environment.ts';
import { queuePaths } from '../../shared/runs/paths.ts';
import { isParked } from '../../shared/runs/run.ts';
import { serve } from '../connection/serve.ts';
import { readAll, writeAll } from '../stdio.ts';
import { Wakefulness } from './awake.ts';
import { Calls } from './calls.ts';
import { askRunner } from './connection.ts';
import { Queue } from './queue.ts';
import { REQUEST_NAMES, Requests } from './requests.ts';
import { isRestartLoop, readHandover, restartIfKilled } from './restarter.ts';
import { Runner } from './runner.ts';
import { Trash } from './trash.ts';

// Usage: goald-runner REPOSITORY [--after-kill]. goalctl starts it.

/** Clocks, and goals that the user changes, raise no event here. */
const TICK_MS = 250;
/** How long it stays with nothing to do: for the client that started it, and for one that has just been answered. */
const FIRST_REQUEST_MS = 10_000;
const NEXT_REQUEST_MS = 500;

async function main(): Promise<void> {
  const [repository = '', afterKill] = process.argv.slice(2);
  const env = withoutAllocatorSettings(withoutHost(process.env));
  const paths = queuePaths(repository, env);
  if (!paths) throw new Error(`${repository} is not a git repository.`);
  const handover = afterKill ? readHandover(readAll(0).toString()) : { environments: [], restarts: [] };
  const lease = await elect(paths.runner);
  if (!lease) {
    for (const each of handover.environments) await askRunner({ queue: paths, env }, 'supply', each);
    return void writeAll(1, 'A runner serves the repository already.\n');
  }

  const queue = new Queue(paths, env);
  const runner = new Runner(queue);
  const trash = new Trash(paths.worktrees);
  const requests = new Requests(queue, runner, trash);
  const calls = new Calls(queue);
  const wakefulness = new Wakefulness(env);
  const command = [process.execPath, __filename, repository, '--after-kill'];
  const cancelRestart = isRestartLoop(handover) ? () => {} : restartIfKilled(queue, command, env, handover.restarts);
  const idleMs = serve(lease.server, requests, [...REQUEST_NAMES]);
  const startedAt = performance.now();
  let isEnding = false;

  function end(reason: string): void {
    isEnding = true;
    // Whoever calls now starts a successor, which waits until this runner has parked its runs.
    lease?.unpublish();
    cancelRestart();
    void requests.stop({ ids: queue.runs.filter((run) => !isParked(run)).map(({ id }) => id), reason });
  }

  async function leave(): Promise<never> {
    cancelRestart();
    lease?.unpublish();
    wakefulness.set(false);
    await queue.log.idle;
    lease?.release();
    process.exit();
  }

  function advance(): void {
    // Its agents end with it.
    if (!lease?.isHeld() || !existsSync(repository)) return void leave();
    runner.advance();
    const isWorking = queue.runs.some((run) => runner.canGoOn(run));
    wakefulness.set(isWorking && queue.runs.some((run) => !isParked(run)));
    calls.advance(!isWorking);
    if (isWorking || calls.isBusy || trash.isBusy) return;
    const wasAsked = afterKill || idleMs() < performance.now() - startedAt - 1;
    const isIdle = idleMs() > (wasAsked ? NEXT_REQUEST_MS : FIRST_REQUEST_MS);
    if (isEnding || (isIdle && !queue.runs.some((run) => runner.awaitsUser(run)))) void leave();
  }

  let isDue = false;
  queue.on('change', () => {
    if (isDue) return;
    isDue = true;
    setImmediate(() => {
      isDue = false;
      advance();
    });
  });
  setInterval(advance, TICK_MS);
  keepHeapSmall();
  const collector = idleCollector();
  queue.on('change', collector.noteWork);
  setInterval(collector.tick, 1_000);
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => end(`The runner was ended by ${signal}`));
  process.on('SIGHUP', () => {});
  for (const each of handover.environments) requests.supply(each);
  lease.publish();
  if (isRestartLoop(handover)) end('The runner was killed again and again');
  writeAll(1, `Serving ${repository}\n`);
  await new Promise(() => {});
}

main().then(
  () => process.exit(),
  (error) => {
    writeAll(2, `goald: ${messageOf(error)}\n`);
    process.exit(1);
  },
);
