import type { Checks } from '../checks/checks.ts';
import type { Changes } from '../runtime/changes.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { announce } from './announcements.ts';
import { SessionEvents } from './events.ts';
import { identifier } from './identify.ts';
import { Meter } from './meter.ts';
import { Outbox } from './outbox.ts';
import { runSessionHandlers } from './runs.ts';
import { TerminationWatch } from './termination.ts';
import { startTimekeeper } from './timekeeper.ts';
import { SessionTracker } from './tracker.ts';
import { Waiters } from './waiters.ts';
import { startWatchdog } from './watchdog.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  verifier: Verifier;
  runAhead: RunAhead;
  takeBell(): boolean;
}

/** Builds all that deals with the hosts' sessions. */
export function startSessions(parts: Parts) {
  const { runtime, store } = parts;
  const { actions } = parts.workspace;
  const { environments } = parts.checks;
  const outbox = new Outbox(store);
  const tracker = new SessionTracker({ runtime, store, actions, outbox });
  const meter = new Meter({ runtime, store, tracker });
  const events = new SessionEvents({ ...parts, actions, environments, outbox, tracker, meter });
  const waiters = new Waiters({ ...parts, tracker, outbox });
  const handlers: Handlers<'session.event' | 'session.wait' | 'run.verdict' | 'run.release'> = {
    'session.event': (params, call) => events.handle(params, call),
    'session.wait': ({ since }, call) => waiters.wait(since, call),
    ...runSessionHandlers({ store, events, tracker, meter }),
  };
  const watchdog = startWatchdog({ ...parts, actions, tracker, meter, ...startTimekeeper(runtime, store) });
  const termination = new TerminationWatch({ runtime, store, tracker });
  runtime.bus.on('commit', (commit) => announce(outbox, commit));
  return {
    handlers,
    identify: identifier({ runtime, store, tracker }),
    outbox,
    tracker,
    meter,
    waiters,
    watchdog,
    termination,
  };
}
