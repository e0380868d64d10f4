import { writeSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { elect } from '../shared/election.ts';
import { messageOf } from '../shared/errors.ts';
import { withoutAllocatorSettings } from '../shared/processes/allocator.ts';
import { idleCollector, keepHeapSmall } from '../shared/processes/heap.ts';
import { withoutHost } from '../shared/project/environment.ts';
import { fileVersionOf } from '../shared/project/file-version.ts';
import { followMove, keepForEarlierFolder } from '../shared/project/moved.ts';
import { findRoot, projectPaths } from '../shared/project/paths.ts';
import { BUILD, isNewer } from '../shared/rpc/protocol.ts';

const USAGE = `Usage: goald [-C DIR]

Runs the daemon of the project at DIR in the foreground. goalctl and the hooks start it when they need it.`;

/** Whoever started the daemon waits for this line, and may have given up. */
function announce(line: string): void {
  try {
    writeSync(1, `${line}\n`);
  } catch {
    // Nobody listens.
  }
}

async function main(): Promise<void> {
  const options = {
    directory: { type: 'string', short: 'C' },
    help: { type: 'boolean', short: 'h' },
    version: { type: 'boolean' },
    // Not for users: the reaper of a killed daemon or runner passes it.
    'end-processes': { type: 'string' },
    // Nor is this: a killed daemon's restarter passes it.
    'after-kill': { type: 'boolean' },
  } as const;
  const { values } = parseArgs({ options });
  if (values.help || values.version) return console.log(values.help ? USAGE : BUILD.replace(/\+.*/, ''));
  const orphans = values['end-processes'];
  if (orphans) return (await import('../shared/processes/reaper.ts')).endRuns(orphans);

  const activated = process.env.LISTEN_PID === String(process.pid) && Number(process.env.LISTEN_FDS) > 0;
  const env = withoutAllocatorSettings(withoutHost(process.env));
  const paths = projectPaths(findRoot(values.directory ?? process.cwd()), env);
  const program = fileVersionOf(__filename);
  // Before the rest is loaded, so that the losers of a race cost little.
  const lease = await elect(paths, activated);
  if (!lease) return announce(`A daemon already serves ${paths.root}.`);

  followMove(paths);
  keepForEarlierFolder(paths);
  process.chdir('/');
  const { startDaemon } = await import('./main.ts');
  keepHeapSmall();
  // An older client is served, so that two installs never replace each other in turn. systemd would restart this one.
  const yieldsTo = (build: string) => fileVersionOf(__filename) !== program || (!activated && isNewer(build));
  // systemd ends a dead service's other processes, so there the restart is left to it.
  const restartCommand = activated ? undefined : [process.execPath, __filename, '-C', paths.root];
  const afterKill = values['after-kill'];
  const daemon = await startDaemon({ paths, env, lease, activated, yieldsTo, restartCommand, afterKill });
  const collector = idleCollector();
  // A long comparison brings no requests, and its buffers become garbage only when it ends.
  const tick = () => (daemon.baselines.isComparing ? collector.noteWork() : collector.tick());
  daemon.runtime.bus.on('arrival', collector.noteWork).on('tick', tick);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => daemon.terminate(signal));
  announce(`Serving ${paths.root} on ${paths.socket}`);
  process.on('unhandledRejection', (err) => daemon.runtime.log.error({ err }, 'unhandled rejection'));
  process.on('uncaughtException', (err) => {
    daemon.runtime.log.fatal({ err }, 'uncaught exception');
    process.exitCode = 1;
    void daemon.terminate('a fault');
  });
  await daemon.closed;
}

main().then(
  () => process.exit(),
  (error) => {
    console.error(`goald: ${messageOf(error)}`);
    process.exit(1);
  },
);
