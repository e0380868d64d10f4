import { MINUTE } from '../../shared/goal/limits.ts';
import { goalById, isLive } from '../../shared/goal/queries.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Commit, Events, Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Health } from './health.ts';
import { freeBytes } from './resources.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  health: Health;
  notify(notice: { kind: string; statement: string; reason: string }): unknown;
}

export const ALERT_KINDS = ['errors', 'slow', 'disk', 'memory', 'flipping'] as const;

/** Fires when something happens `count` times within `ms`, and clears after `ms` in which it does not. */
interface Rate {
  count: number;
  ms: number;
}

const ERRORS: Rate = { count: 5, ms: 5 * MINUTE };
const SLOW: Rate = { count: 5, ms: 5 * MINUTE };
const FLIPS: Rate = { count: 3, ms: 30 * MINUTE };
const SLOW_MS = 1_000;
/** Bad input and refusals are goald doing its job. */
const FAULTS = ['internal', 'not_saved'];

const MB = 2 ** 20;
// Each clears well past where it fires, so that a level which hovers there fires once.
const DISK = { firesUnder: 100 * MB, clearsOver: 200 * MB };
const MEMORY = { firesOver: 1024 * MB, clearsUnder: 768 * MB };
const LEVELS_MS = 30_000;

/** Tells the user, once, when goald itself is in trouble or a goal goes in circles. */
class Alerts {
  readonly #parts: Parts;
  /** The latest times at which each thing happened, by the name of its alert. */
  readonly #recent = new Map<string, { rate: Rate; times: number[]; goalId?: string }>();
  #levelsDueAt = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  start(): void {
    const { bus } = this.#parts.runtime;
    bus.on('request', (request) => this.#watchRequest(request));
    bus.on('commit', (commit) => this.#watchCriteria(commit));
    bus.on('tick', () => {
      this.#expire();
      this.#watchLevels();
    });
  }

  #watchRequest({ method, ms, waits, error }: Events['request'][0]): void {
    const within = ({ ms }: Rate) => `within ${formatDuration(ms)}, last on ${method}. See \`goalctl logs\`.`;
    if (error && FAULTS.includes(error) && this.#reaches('errors', ERRORS)) {
      this.#fire('errors', `goald failed ${ERRORS.count} requests ${within(ERRORS)}`);
    }
    if (!waits && ms > SLOW_MS && this.#reaches('slow', SLOW)) {
      this.#fire('slow', `goald took over a second on ${SLOW.count} replies ${within(SLOW)}`);
    }
  }

  #watchCriteria({ state, entries }: Commit): void {
    for (const { action, goal, criteria_changed = {} } of entries) {
      if (action !== 'criterion regressed' || !goal || !isLive(goalById(state, goal.id))) continue;
      for (const { id, description } of goal.criteria.filter((criterion) => criterion.id in criteria_changed)) {
        const name = `flipping:${goal.id}:${id}`;
        const what = `${id} (${description}) was met and then broke ${FLIPS.count} times within ${formatDuration(FLIPS.ms)}`;
        if (this.#reaches(name, FLIPS, goal.id)) {
          this.#fire(
            name,
            `${what}. Its check may be flaky, or the agent may be undoing its own work.`,
            goal.statement,
          );
        }
      }
    }
  }

  #watchLevels(): void {
    const {
      runtime: { clock, paths },
      store,
      health,
    } = this.#parts;
    // With no live goal, daemons come and go, and each would fire anew.
    if (clock.steady() < this.#levelsDueAt || !(store.state.goals.some(isLive) || health.alerts.size > 0)) return;
    this.#levelsDueAt = clock.steady() + LEVELS_MS;
    const disks = [paths.state, paths.root].map((folder) => ({ folder, free: freeBytes(folder) ?? Infinity }));
    const full = disks.find(({ free }) => free < DISK.firesUnder);
    if (full) this.#fire('disk', `Only ${Math.floor(full.free / MB)} MB is free at ${full.folder}. Free some space.`);
    else if (disks.every(({ free }) => free > DISK.clearsOver)) this.#clear('disk');
    const rss = process.memoryUsage.rss();
    const remedy = 'Run `goalctl daemon stop`; the next command starts another, and nothing is lost.';
    if (rss > MEMORY.firesOver) this.#fire('memory', `The daemon uses ${Math.round(rss / MB)} MB of memory. ${remedy}`);
    else if (rss < MEMORY.clearsUnder) this.#clear('memory');
  }

  /** Counts one more, and says whether that makes the rate. */
  #reaches(name: string, rate: Rate, goalId?: string): boolean {
    const now = this.#parts.runtime.clock.steady();
    const earlier = this.#recent.get(name)?.times.filter((time) => now - time < rate.ms) ?? [];
    const times = [...earlier, now].slice(-rate.count);
    this.#recent.set(name, { rate, times, goalId });
    return times.length === rate.count;
  }

  #expire(): void {
    const {
      runtime: { clock },
      store,
    } = this.#parts;
    for (const [name, { rate, times, goalId }] of this.#recent) {
      const isRecent = clock.steady() - Math.max(...times) < rate.ms;
      if (isRecent && (!goalId || isLive(goalById(store.state, goalId)))) continue;
      this.#recent.delete(name);
      this.#clear(name);
    }
  }

  #fire(name: string, message: string, statement = ''): void {
    const {
      runtime: { clock, log },
      health,
      notify,
    } = this.#parts;
    if (health.alerts.has(name)) return;
    health.alerts.set(name, { name, message, since: clock.now() });
    log.error({ alert: name, why: message }, 'alert');
    notify({ kind: 'alert', statement, reason: message });
  }

  #clear(name: string): void {
    if (this.#parts.health.alerts.delete(name)) this.#parts.runtime.log.info({ alert: name }, 'alert cleared');
  }
}

export const startAlerts = (parts: Parts): void => new Alerts(parts).start();
