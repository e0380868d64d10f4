import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Actor } from '../shared/goal/change.ts';
import type { CheckResult, State } from '../shared/goal/schema.ts';
import type { HistoryEntry } from '../shared/project/approved.ts';
import type { Env, Paths } from '../shared/project/paths.ts';
import type { UserConfig } from '../shared/project/user-config.ts';
import type { Caller, MethodName, Params, Result } from '../shared/rpc/methods.ts';
import type { AlarmEffects } from './alarm/effects.ts';
import type { RunAhead } from './checks/ahead.ts';
import type { Checker } from './checks/checker.ts';
import type { GraphFeed } from './graph/feed.ts';
import type { Clock } from './runtime/clock.ts';
import type { Changes } from './server/changes.ts';
import type { Activities } from './sessions/activity.ts';
import type { Meter } from './sessions/metering.ts';
import type { Store } from './store/store.ts';
import type { Health } from './telemetry/health.ts';
import type { Tally } from './telemetry/tally.ts';
import type { Tracer } from './telemetry/tracer.ts';

export interface Commit {
  before: State;
  state: State;
  entries: HistoryEntry[];
}

/** What the daemon's parts tell each other. A listener must not throw. */
export interface Events {
  commit: [Commit];
  /** A round began or ended, or moved on to another check. */
  checking: [];
  /** A check finished, with a result that was recorded. */
  check: [{ goalId: string; criterionId: string; result: CheckResult }];
  /** A Stop asked for evidence, and either found it ready or had to wait. */
  evidence: [{ reused: boolean }];
  /** `waits`: the method may wait on checks or changes, so its time says nothing about goald's health. */
  request: [{ method: string; ms: number; waits: boolean; error?: string }];
  /** A request has come, and nothing has been done for it yet. */
  arrival: [];
  /** Every few seconds. */
  tick: [];
}

/** What every part may use, and all that the first ones to be built can. */
export interface Basics {
  paths: Paths;
  env: Env;
  clock: Clock;
  log: Logger;
  bus: EventEmitter<Events>;
  /** The actor for what goald does by itself. */
  self: Actor;
  userConfig(): UserConfig;
}

/** The parts of a running daemon. It holds no logic: main.ts builds it and the parts use each other through it. */
export interface Daemon extends Basics {
  store: Store;
  tracer: Tracer;
  health: Health;
  tally: Tally;
  graph: GraphFeed;
  changes: Changes;
  activities: Activities;
  meter: Meter;
  checker: Checker;
  ahead: RunAhead;
  watchdog: { patrol(): Promise<void> };
  alarm: AlarmEffects;
  /** Runs one change of terms or baseline at a time, since each has steps outside the store's queue. */
  authoring<Value>(work: () => Promise<Value>): Promise<Value>;
  /** Keeps the daemon from leaving when idle, until the returned function is called. */
  keepAlive(): () => void;
  /** Runs as the daemon closes, last registered first. */
  onClose(cleanUp: () => unknown): void;
  close(why: string): Promise<void>;
}

export interface Call {
  actor: Actor;
  caller: Caller;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}

export type Handler<Name extends MethodName> = (
  daemon: Daemon,
  params: Params<Name>,
  call: Call,
) => Result<Name> | Promise<Result<Name>>;

export type Handlers<Names extends MethodName = MethodName> = { [Name in Names]: Handler<Name> };
