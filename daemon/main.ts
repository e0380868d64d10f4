import type { Logger } from 'pino';
import { readUserConfig } from '../shared/project/config.ts';
import type { Env, Paths } from '../shared/project/paths.ts';
import { type UserConfig, userConfigSchema } from '../shared/project/user-config.ts';
import { BUILD } from '../shared/rpc/protocol.ts';
import { AlarmEffects } from './alarm/effects.ts';
import { createSpeaker, type Speaker } from './alarm/speaker.ts';
import { RunAhead } from './checks/ahead.ts';
import { Checker } from './checks/checker.ts';
import { startTriggers } from './checks/triggers.ts';
import type { Daemon } from './daemon.ts';
import { dropSpentBaselines } from './goals/baseline.ts';
import { GraphFeed } from './graph/feed.ts';
import { startTicking } from './lifetime.ts';
import { type Clock, systemClock } from './runtime/clock.ts';
import { openLog } from './runtime/log.ts';
import { Shutdown } from './runtime/shutdown.ts';
import { Changes } from './server/changes.ts';
import type { Lease } from './server/election.ts';
import { createApp, serve } from './server/http.ts';
import { Activities } from './sessions/activity.ts';
import { announce } from './sessions/announcements.ts';
import { Meter } from './sessions/metering.ts';
import { startWatchdog } from './sessions/watchdog.ts';
import { Store } from './store/store.ts';
import { startAlerts } from './telemetry/alerts.ts';
import { accountName, logCommit } from './telemetry/audit.ts';
import { Health } from './telemetry/health.ts';
import { Tally } from './telemetry/tally.ts';
import { NO_TRACER, openTracer, outsideTraces } from './telemetry/tracer.ts';

export interface Options {
  paths: Paths;
  env: Env;
  lease: Lease;
  /** Started by systemd, which holds the public socket. */
  activated?: boolean;
  /** Whether to make way for a client of another build. */
  yieldsTo?: (build: string) => boolean;
  clock?: Clock;
  speaker?: Speaker;
}

function readUserConfigOrDefaults(paths: Paths, log: Logger): UserConfig {
  try {
    return readUserConfig(paths.userConfig);
  } catch (err) {
    log.error({ err }, "the user's config cannot be read; using the defaults");
    return userConfigSchema.parse({});
  }
}

function oneAtATime(): Daemon['authoring'] {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** Builds a daemon's parts, joins them and opens the socket. */
export async function startDaemon(options: Options): Promise<Daemon & { closed: Promise<void> }> {
  const { paths, env, lease, activated = false } = options;
  let tracer = NO_TRACER;
  const { log, close: closeLog } = openLog(paths, env, (line) => tracer.logFields(line));
  tracer = await openTracer(env, log);
  const { clock, bus } = outsideTraces(tracer, options.clock ?? systemClock);
  const shutdown = new Shutdown(log, () => lease.withdraw());
  shutdown.add(lease.resign);
  shutdown.add(closeLog);

  // The parts use each other through this object, so it exists before they do.
  const daemon = {
    paths,
    env,
    clock,
    log,
    tracer,
    bus,
    self: { role: 'goald', via: 'daemon', identified: 'itself', user: accountName(env) },
    userConfig: () => readUserConfigOrDefaults(paths, log),
    authoring: oneAtATime(),
    onClose: (cleanUp) => shutdown.add(cleanUp),
    close: (why) => shutdown.run(why),
    closed: shutdown.finished,
  } as Daemon & { closed: Promise<void> };

  daemon.health = new Health(daemon);
  daemon.tally = new Tally(daemon);
  daemon.store = new Store(daemon, lease.isHeld);
  daemon.changes = new Changes(daemon);
  daemon.activities = new Activities(clock);
  daemon.meter = new Meter(daemon);
  daemon.checker = new Checker(daemon);
  daemon.ahead = new RunAhead(daemon);
  daemon.alarm = new AlarmEffects(
    daemon,
    options.speaker ?? createSpeaker({ env, log, folder: `${paths.runtime}/sounds` }),
  );
  daemon.graph = new GraphFeed(daemon);
  startAlerts(daemon);
  daemon.bus.on('commit', (commit) => {
    logCommit(daemon, commit);
    announce(daemon, commit);
    dropSpentBaselines(daemon, commit);
  });
  daemon.store.refresh();

  const isLeaving = () => {
    // Without waiting for a tick, so that a new clone at this path is never served the old goal.
    if (!daemon.store.isSameCheckout) void daemon.close('the project folder is gone');
    return shutdown.hasBegun;
  };
  const app = createApp(daemon, { isClosing: isLeaving, yieldsTo: options.yieldsTo ?? (() => false) });
  await app.ready();
  daemon.onClose(() => Promise.all([daemon.graph.close(), tracer.close()]));
  daemon.onClose(() => daemon.alarm.close());
  daemon.onClose(serve(app, lease.server, activated));
  daemon.onClose(() => daemon.store.close());
  daemon.onClose(() => daemon.checker.close());
  daemon.onClose(() => daemon.ahead.close());
  startTriggers(daemon);
  daemon.watchdog = startWatchdog(daemon);
  daemon.keepAlive = startTicking(daemon, lease, activated);
  if (!activated) lease.publish();
  log.info({ build: BUILD, root: paths.root, activated }, 'started');
  return daemon;
}
