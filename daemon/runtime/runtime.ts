import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Actor } from '../../shared/goal/change.ts';
import type { CheckResult, State } from '../../shared/goal/schema.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import type { Env, Paths } from '../../shared/project/paths.ts';
import type { ConfigFault } from '../../shared/project/read-user-config.ts';
import type { UserConfig } from '../../shared/project/user-config.ts';
import type { Clock } from './clock.ts';
import type { Tracer } from './tracer.ts';

export interface Commit {
  before: State;
  state: State;
  entries: HistoryEntry[];
}

/** How a lower layer tells the layers above it what happened. A listener must not throw. */
export interface Events {
  commit: [Commit];
  /** The state is about to be saved where there is none, as after its folder was deleted. */
  saveAnew: [];
  /** A round began or ended, or moved on to another check. */
  checking: [];
  /** A check finished, and its result was recorded. */
  check: [{ goalId: string; criterionId: string; result: CheckResult }];
  /** A Stop needed results, and either found them ready or had to wait. */
  evidence: [{ reused: boolean }];
  /** `waits`: the method may wait on checks or changes, so its time says nothing about goald's health. */
  request: [{ method: string; ms: number; waits: boolean; error?: string }];
  /** A request has come, and nothing has been done for it yet. */
  arrival: [];
  /** A caller has brought its environment, and `secrets` has learnt it. */
  environment: [];
  /** Every few seconds. */
  tick: [];
}

/** Keeps secrets out of text. */
export interface Masker {
  /** From now on, the secret values of this environment are masked too. */
  learn(env: Env): void;
  /** For all text that comes from outside goald. Mask it before cutting it, since half a secret is not known. */
  mask(text: string): Promise<string>;
  /** The same for many texts, which share one look for new secrets. */
  maskAll(texts: string[]): Promise<string[]>;
  /** The last guard, for the log and the store, which cannot wait: it masks only the values that are known by now. */
  maskKnown(text: string): string;
  /** The kind of the first secret in the text, never its value. A password that was made up for tests is none. */
  find(text: string): Promise<string | undefined>;
  /** Reads the project's `.env` files again. `mask` and `find` do so themselves. */
  refresh(): Promise<void>;
  /** Every value that the variable has been seen with. */
  valuesOf(name: string): string[];
}

/** What every part of the daemon may use. */
export interface Runtime {
  paths: Paths;
  env: Env;
  clock: Clock;
  log: Logger;
  tracer: Tracer;
  secrets: Masker;
  bus: EventEmitter<Events>;
  /** The actor for what goald does by itself. */
  self: Actor;
  userConfig(): UserConfig & { faults: ConfigFault[] };
}
