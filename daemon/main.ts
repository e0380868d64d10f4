import type { Lease } from '../shared/election.ts';
import { isLive } from '../shared/goal/queries.ts';
import type { Env, Paths } from '../shared/project/paths.ts';
import { discover } from '../shared/rpc/discover.ts';
import { BUILD } from '../shared/rpc/protocol.ts';
import { Secrets } from '../shared/secrets/secrets.ts';
import { AlarmEffects } from './alarm/effects.ts';
import { alarmHandlers } from './alarm/handlers.ts';
import { NoticeOutbox } from './alarm/outbox.ts';
import { keepPhoneRunning, phoneProblems } from './alarm/phone.ts';
import { createSpeaker, type Speaker } from './alarm/speaker.ts';
import { Checks } from './checks/checks.ts';
import { setupRunner } from './checks/setup.ts';
import { createDashboard } from './dashboard/handlers.ts';
import { goalHandlers } from './goals/goals.ts';
import { verifyingHandlers } from './goals/verifying.ts';
import { GraphFeed } from './graph/feed.ts';
import { GoalBaselines } from './integrity/goal-baselines.ts';
import { Changes } from './runtime/changes.ts';
import { type Clock, systemClock } from './runtime/clock.ts';
import { createRuntime } from './runtime/create.ts';
import type { Handlers } from './runtime/handlers.ts';
import { IdleTimer } from './runtime/idle-timer.ts';
import { openLog } from './runtime/log.ts';
import { Shutdown } from './runtime/shutdown.ts';
import { NO_TRACER } from './runtime/tracer.ts';
import { createDispatch, type Dispatch } from './server/dispatch.ts';
import { createApp, serve } from './server/http.ts';
import { startTicking } from './server/lifetime.ts';
import { startSessions } from './sessions/sessions.ts';
import { HookFiles } from './setup/hook-files.ts';
import { Store } from './store/store.ts';
import { startAlerts } from './telemetry/alerts.ts';
import { logCommits } from './telemetry/audit.ts';
import { Health } from './telemetry/health.ts';
import { openTracer } from './telemetry/tracer.ts';
import { Reviews } from './verifier/reviewer/reviews.ts';
import { RunAhead } from './verifier/run-ahead.ts';
import { createStages } from './verifier/stages/stages.ts';
import { startTriggers } from './verifier/triggers.ts';
import { Verifier } from './verifier/verifier.ts';
import { SavedTrees } from './workspace/copies/saved-trees.ts';
import { ScratchCopies } from './workspace/copies/scratch-copies.ts';
import { Workspace } from './workspace/workspace.ts';

export interface Options {
  paths: Paths;
  env: Env;
  lease: Lease;
  /** Started by systemd, which holds the public socket. */
  activated?: boolean;
  /** Whether to make way for a client of another build. */
  yieldsTo?: (build: string) => boolean;
  /** Starts another daemon, should this one be killed while an agent waits. */
  restartCommand?: string[];
  /** This daemon was started by that command. */
  afterKill?: boolean;
  clock?: Clock;
  speaker?: Speaker;
}

/** Builds the daemon's parts from the lowest layer up, and opens the socket. No other file sees them all. */
export async function startDaemon(options: Options) {
  const { paths, env, lease, activated = false, yieldsTo = () => false } = options;
  const secrets = new Secrets(paths.root, env);
  let tracer = NO_TRACER;
  const { log, close: closeLog } = openLog(
    paths,
    env,
    (line) => tracer.logFields(line),
    (line) => secrets.maskKnown(line),
  );
  tracer = await openTracer(env, log);
  const runtime = createRuntime({ paths, env, log, tracer, secrets, clock: options.clock ?? systemClock });
  const shutdown = new Shutdown(log, () => lease.unpublish());
  const close = (why: string) => shutdown.run(why);
  /** Why the daemon ends, if no client asked for it. */
  let terminatedBy: string | undefined;
  const terminate = (why: string) => {
    if (!shutdown.hasBegun) terminatedBy = why;
    return close(why);
  };
  const idleTimer = new IdleTimer(runtime.clock);
  const changes = new Changes(runtime);

  const store = new Store(runtime, lease.isHeld);
  secrets.startingCommit = () => store.state.goals.find(isLive)?.environment.commit ?? 'HEAD';
  const workspace = new Workspace(runtime, () => store.contextFile);
  const savedTrees = new SavedTrees(runtime);
  const copies = new ScratchCopies(runtime, savedTrees, setupRunner(runtime));
  for (const goal of store.state.goals.filter(isLive)) workspace.cover(goal);
  const baselines = new GoalBaselines(
    runtime,
    (goal) => workspace.work(goal),
    (path) => workspace.isEdited(path),
  );
  const checks = new Checks({ runtime, store, workspace, savedTrees });
  const reviews = new Reviews(runtime, store);
  const stages = createStages({ runtime, changes, reviews, store, workspace, baselines, savedTrees, copies, checks });
  const verifier = new Verifier({ runtime, changes, store, workspace, checks, stages });
  reviews.isStopWaiting = (goalId) => verifier.hasWaitingStop(goalId);
  const runAhead = new RunAhead({ runtime, store, actions: workspace.actions, verifier });

  const speaker = options.speaker ?? createSpeaker({ env, log, folder: `${paths.runtime}/sounds` });
  const alarm = new AlarmEffects({ runtime, store, speaker });
  const notices = new NoticeOutbox(runtime, store);
  const hookFiles = new HookFiles(runtime, store);
  const health = new Health(runtime);
  const graph = new GraphFeed(runtime, idleTimer);
  startAlerts({ runtime, store, health, notify: (notice) => notices.add(notice) });
  keepPhoneRunning(runtime, store);
  logCommits(runtime);

  const lower = { runtime, store, workspace, checks, verifier };
  const sessions = startSessions({ ...lower, changes, runAhead, takeBell: () => alarm.takeBell() });
  const dashboard = createDashboard({
    ...lower,
    changes,
    idleTimer,
    shutdown,
    health,
    dispatch: (...call) => dispatch(...call),
  });
  const handlers: Handlers = {
    ...sessions.handlers,
    ...reviews.handlers,
    ...goalHandlers({
      ...lower,
      changes,
      baselines,
      savedTrees,
      copies,
      beforeNewGoal: (change) => sessions.tracker.forgetUnreportedWork(change),
      showDraft: (session, draft) => sessions.outbox.showDraft(session, draft),
      otherProblems: () => [
        ...alarm.problems(),
        ...notices.problems(),
        ...phoneProblems(runtime),
        ...hookFiles.problems(),
      ],
    }),
    ...verifyingHandlers({ runtime, store, checks, copies }),
    ...alarmHandlers({ runtime, store, alarm, notices }),
    ...dashboard.handlers,
    'rpc.discover': discover,
    'daemon.stop'() {
      // The daemon closes after the reply has gone out.
      setImmediate(close, 'stopped by the user');
      return true;
    },
  };
  const dispatch: Dispatch = createDispatch({ runtime, store, handlers, identify: sessions.identify });
  store.refresh();
  baselines.upgrade(store.state.goals, () => workspace.scan());

  const isClosing = () => {
    // Asked at each request, so that a new clone at this path is never served the old goal.
    if (!store.isSameCheckout) void close('the project folder is gone');
    return shutdown.hasBegun;
  };
  const scrape = async () =>
    (await import('./telemetry/metrics.ts')).scrape({ runtime, store, health, isGraphFailing: graph.isFailing });
  const app = createApp({ runtime, changes, idleTimer, dispatch, scrape, yieldsTo, isClosing, close });
  await app.ready();

  const isReachable = () => lease.isHeld() && (activated || lease.isPublished());
  const isCallingUser = () => alarm.isRinging || notices.isBusy;
  // These run in reverse order.
  shutdown.add(lease.release);
  shutdown.add(closeLog);
  shutdown.add(() => sessions.meter.close());
  shutdown.add(() => Promise.all([graph.close(), tracer.close()]));
  shutdown.add(() => Promise.all([alarm.close(), notices.close()]));
  shutdown.add(serve(app, lease.server, activated));
  shutdown.add(() => store.close());
  shutdown.add(() => hookFiles.close());
  // The alarm ends with the daemon, which therefore stays for the length of one sound.
  shutdown.add(async () => (await sessions.termination.close(terminatedBy)) && alarm.play('blocked'));
  shutdown.add(() => Promise.all([verifier.close(), checks.close(), copies.close()]));
  shutdown.add(() => runAhead.close());
  shutdown.add(() => sessions.waiters.close());
  shutdown.add(startTriggers({ runtime, store, checks, verifier, runAhead }));
  shutdown.add(startTicking({ runtime, store, idleTimer, isReachable, isCallingUser, close: terminate }));
  if (options.restartCommand) sessions.termination.restartIfKilled(options.restartCommand, !!options.afterKill);
  if (!activated) lease.publish();
  dashboard.resume();
  log.info({ build: BUILD, root: paths.root, activated }, 'started');
  return {
    runtime,
    store,
    workspace,
    baselines,
    savedTrees,
    copies,
    runAhead,
    sessions,
    health,
    graph,
    notices,
    close,
    terminate,
    closed: shutdown.finished,
  };
}
