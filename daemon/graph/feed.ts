import { existsSync, statSync } from 'node:fs';
import { messageOf } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { fileVersionFrom } from '../../shared/project/file-version.ts';
import { briefly } from '../runtime/briefly.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { GraphWriter } from './writer.ts';

const FIRST_RETRY_MS = 2_000;
const LAST_RETRY_MS = MINUTE;
/** So that a database which was emptied fills again, though nothing happens here. */
const RECHECK_MS = 5 * MINUTE;

/** Keeps Neo4j, where the user has set one, in step with the history. Nothing ever waits for it. */
export class GraphFeed {
  readonly #runtime: Runtime;
  readonly #idleTimer: IdleTimer;
  #configVersion: string | undefined;
  #config: ReturnType<Runtime['userConfig']>['neo4j'];
  #writer: GraphWriter | undefined;
  #running: Promise<void> | undefined;
  #isBehind = true;
  #isClosed = false;
  #nextAt = 0;
  #retryMs = FIRST_RETRY_MS;
  /** Why the last attempt failed. */
  #failure: string | undefined;

  constructor(runtime: Runtime, idleTimer: IdleTimer) {
    this.#runtime = runtime;
    this.#idleTimer = idleTimer;
    runtime.bus.on('commit', ({ entries }) => {
      this.#isBehind ||= entries.length > 0;
    });
    runtime.bus.on('tick', () => {
      const isDue = () => runtime.clock.steady() >= this.#nextAt || (this.#isBehind && !this.#failure);
      if (!this.#running && this.#isConfigured() && isDue()) this.#start();
    });
  }

  get isFailing(): boolean {
    return this.#failure !== undefined;
  }

  /** Resolves when the attempt under way, if any, has ended. */
  get idle(): Promise<void> {
    return this.#running ?? Promise.resolve();
  }

  /** What is not written by then is written by the next daemon. */
  async close(): Promise<void> {
    const flush = async () => {
      await this.#running;
      if (!this.#isClosed && this.#isConfigured() && this.#isBehind) await this.#start();
    };
    await briefly(flush());
    this.#isClosed = true;
    this.#disconnect();
  }

  #isConfigured(): boolean {
    const file = this.#runtime.paths.userConfig;
    // Through the link, for those who keep their config with their dotfiles.
    const version = fileVersionFrom(existsSync(file) ? statSync(file, { throwIfNoEntry: false }) : undefined);
    if (version !== this.#configVersion) {
      this.#configVersion = version;
      this.#config = this.#runtime.userConfig().neo4j;
      this.#disconnect();
      this.#isBehind = true;
      this.#failure = undefined;
    }
    return this.#config !== undefined;
  }

  #disconnect(): void {
    this.#writer?.close();
    this.#writer = undefined;
  }

  #start(): Promise<void> {
    this.#running = this.#attempt().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #attempt(): Promise<void> {
    const { paths, clock, log } = this.#runtime;
    this.#isBehind = false;
    try {
      const { GraphWriter } = await import('./writer.ts');
      if (this.#isClosed || !this.#config) return;
      this.#writer ??= new GraphWriter(paths, this.#config);
      // Progress puts off the daemon's leaving, which failing attempts must not.
      await this.#writer.catchUp(() => this.#idleTimer.reset());
      if (this.#failure) log.info('Neo4j has caught up');
      this.#failure = undefined;
      this.#retryMs = FIRST_RETRY_MS;
      this.#nextAt = clock.steady() + RECHECK_MS;
    } catch (error) {
      const failure = messageOf(error);
      if (failure !== this.#failure) {
        log.error({ error: failure }, 'Neo4j is behind; the files have everything, and it will catch up');
      }
      this.#failure = failure;
      this.#isBehind = true;
      this.#disconnect();
      this.#nextAt = clock.steady() + this.#retryMs;
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    }
  }
}
