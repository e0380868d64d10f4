import { mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HOUR, MINUTE } from '../../shared/goal/limits.ts';
import { isReadyForSignOff } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import {
  CHANNELS,
  type Channel,
  describeUndelivered,
  type OutboxFile,
  type PendingNotice,
  readOutbox,
} from '../../shared/project/outbox-file.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Notice } from './notice.ts';
import type { Delivery } from './notify.ts';

export type News = Pick<Notice, 'kind' | 'ready' | 'statement' | 'reason'> & {
  /** The project that holds the goal, if that is a run's worktree. */
  root?: string;
  goal_id?: string;
};
type Config = ReturnType<Runtime['userConfig']>;

const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = MINUTE;
/** For a channel that only the user can mend, and one that may be repeating a notice to them. */
const LAST_SLOW_RETRY_MS = HOUR;
/** For so long a notice keeps an idle daemon running. After that it is tried whenever a daemon runs. */
const URGENT_MS = 24 * HOUR;
const KEPT_MS = 7 * 24 * HOUR;
const MAX_PENDING = 600;
/** So that `goalctl wait && goalctl daemon stop` does not put the notice off until the next daemon. */
const DELIVERY_GRACE_MS = 8_000;

const channelsSetIn = ({ notify, phone }: Config): Channel[] =>
  CHANNELS.filter((channel) => (channel === 'phone' ? phone?.chat : notify[channel]));

/** The channels that the user wants: those that are set, and those that a fault in the config hides. */
function wantedChannels(config: Config): Channel[] {
  const { faults } = config;
  const set = channelsSetIn(config);
  const areAllHidden = set.length === 0 && faults.some(({ key }) => key === '' || key === 'notify');
  const isHidden = (channel: Channel) =>
    faults.some(({ key }) => key.startsWith(channel === 'phone' ? channel : `notify.${channel}`));
  return CHANNELS.filter((channel) => set.includes(channel) || isHidden(channel) || areAllHidden);
}

function newsIn(entries: HistoryEntry[], { goals }: State): News[] {
  return entries.flatMap(({ action, note, goal_id, goal }) => {
    if (action !== 'achieved' && action !== 'blocked' && action !== 'stalled') return [];
    const subject = goal ?? goals.find(({ id }) => id === goal_id);
    // The runner decides what the user must hear of a run.
    if (subject?.run) return [];
    const ready = action === 'blocked' && subject && isReadyForSignOff(subject);
    return {
      kind: action,
      statement: subject?.statement ?? '',
      reason: note,
      goal_id: subject?.id,
      ...(ready && { ready }),
    };
  });
}

/** A channel that has failed, and is left alone for a while. */
interface Pause {
  until: number;
  ms: number;
  /** Only the user can mend it, so the daemon does not stay for it. */
  needsUser: boolean;
}

/** Keeps each notice on disk until every channel has taken it. */
export class NoticeOutbox {
  readonly #runtime: Runtime;
  readonly #closing = new AbortController();
  readonly #sending = new Map<Channel, Promise<void>>();
  readonly #pauses = new Map<Channel, Pause>();
  readonly #file: OutboxFile;
  #isOnDisk: boolean;
  /** The channels' settings at the last attempt. */
  #settings: string | undefined;

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime;
    const stored = readOutbox(runtime.paths);
    const last = store.entriesAtStart;
    this.#isOnDisk = !!stored;
    this.#file = stored ?? { seq: last.at(-1)?.seq ?? 0, pending: [] };
    if (!stored && wantedChannels(runtime.userConfig()).length > 0) this.#save();
    // A daemon may have been killed between a commit and its notices.
    this.#follow(
      last.filter(({ seq }) => seq > this.#file.seq),
      store.state,
    );
    runtime.bus.on('commit', ({ entries, state }) => this.#follow(entries, state));
    runtime.bus.on('saveAnew', () => this.#isOnDisk && this.#save());
    runtime.bus.on('tick', () => this.#sendDue());
    this.#sendDue();
  }

  /** Whether a notice is on its way, or has a fair chance soon. */
  get isBusy(): boolean {
    const isUrgent = ({ channel, at }: PendingNotice) =>
      this.#runtime.clock.now() - at < URGENT_MS && !this.#pauses.get(channel)?.needsUser;
    return this.#sending.size > 0 || this.#file.pending.some(isUrgent);
  }

  /** Resolves when the attempts under way have ended. */
  get idle(): Promise<unknown> {
    return Promise.all(this.#sending.values());
  }

  add(...news: News[]): void {
    const at = this.#runtime.clock.now();
    const channels = wantedChannels(this.#runtime.userConfig());
    this.#file.pending.push(...news.flatMap((each) => channels.map((channel) => ({ channel, ...each, at }))));
    if (channels.length > 0 || this.#isOnDisk) this.#save();
    // A new notice gets its first attempt at once, however long the channel has been failing.
    this.#pauses.clear();
    this.#sendDue();
  }

  /** Sends a notice once and keeps nothing, for a test at which the user is present. */
  sendNow(news: News): Promise<Delivery[]> {
    return this.#send({ ...news, at: this.#runtime.clock.now() }, this.#runtime.userConfig(), CHANNELS);
  }

  problems(): string[] {
    const { pending } = this.#file;
    const isBehind = (channel: Channel) =>
      !this.#sending.has(channel) || pending.some((notice) => notice.channel === channel && notice.failure);
    return describeUndelivered(
      pending.filter(({ channel }) => isBehind(channel)),
      'goald keeps trying.',
    );
  }

  async close(): Promise<void> {
    await Promise.race([this.idle, delay(DELIVERY_GRACE_MS, undefined, { ref: false })]);
    this.#closing.abort();
    await this.idle;
  }

  #follow(entries: HistoryEntry[], state: State): void {
    const news = newsIn(entries, state);
    if (news.length === 0) return;
    this.#file.seq = entries.at(-1)?.seq ?? this.#file.seq;
    this.add(...news);
  }

  #sendDue(): void {
    if (this.#file.pending.length === 0 || this.#closing.signal.aborted) return;
    const config = this.#runtime.userConfig();
    const settings = JSON.stringify([config.notify, config.phone]);
    if (this.#settings !== undefined && settings !== this.#settings) {
      this.#pauses.clear();
      this.#file.webhook_not_before = undefined;
    }
    this.#settings = settings;
    this.#dropUnwanted(config);
    const now = this.#runtime.clock.now();
    for (const channel of new Set(this.#file.pending.map((notice) => notice.channel))) {
      const isPaused = this.#runtime.clock.steady() < (this.#pauses.get(channel)?.until ?? 0);
      const isAskedToWait = channel === 'webhook' && now < (this.#file.webhook_not_before ?? 0);
      if (isPaused || isAskedToWait || this.#sending.has(channel)) continue;
      const sending = this.#drain(channel, config)
        .catch((err) => this.#runtime.log.error({ err }, 'could not send a notice'))
        .finally(() => this.#sending.delete(channel));
      this.#sending.set(channel, sending);
    }
  }

  #dropUnwanted(config: Config): void {
    const { clock, log } = this.#runtime;
    const { pending } = this.#file;
    const channels = wantedChannels(config);
    const isKept = ({ channel, at }: PendingNotice) => channels.includes(channel) && clock.now() - at < KEPT_MS;
    this.#file.pending = pending.filter(isKept).slice(-MAX_PENDING);
    const count = pending.length - this.#file.pending.length;
    if (count === 0) return;
    log.warn({ count }, 'undelivered notices were dropped: they are too old or too many, or their channel is not set');
    this.#save();
  }

  /** One attempt, through those of the channels that are set. */
  async #send(news: News & { at: number }, config: Config, wanted: readonly Channel[]): Promise<Delivery[]> {
    const channels = channelsSetIn(config).filter((channel) => wanted.includes(channel));
    if (channels.length === 0) return [];
    const { paths, env, log, clock } = this.#runtime;
    const { sendNotice } = await import('./notify.ts');
    const { kind, ready, statement, reason, at, goal_id, root = paths.root } = news;
    const notify = Object.fromEntries(
      Object.entries(config.notify).filter(([name]) => channels.includes(name as Channel)),
    );
    const goal = goal_id || news.root ? { root, id: goal_id } : undefined;
    const phone = channels.includes('phone') ? { at, root: paths.root, goal } : undefined;
    const notice = { kind, ready, statement, reason, root, project: basename(paths.root) };
    return sendNotice(notice, { notify, phone, env, log, clock, signal: this.#closing.signal });
  }

  /** Sends a channel's notices, oldest first, until the channel fails. */
  async #drain(channel: Channel, config: Config): Promise<void> {
    const { clock } = this.#runtime;
    const tried = new Set<PendingNotice>();
    const next = () => this.#file.pending.find((notice) => notice.channel === channel && !tried.has(notice));
    let failed: Delivery | undefined;
    for (let notice = next(); notice && !this.#closing.signal.aborted; notice = next()) {
      tried.add(notice);
      const unset = { channel, failure: 'correct your config', needsUser: true };
      const [delivery = unset as Delivery] = await this.#send(notice, config, [channel]);
      notice.failure = delivery.failure;
      if (delivery.failure) failed = delivery;
      else this.#file.pending = this.#file.pending.filter((other) => other !== notice);
      if (delivery.waitMs) this.#file.webhook_not_before = clock.now() + delivery.waitMs;
      this.#save();
      // One notice that is refused for what it says must not hold back the later ones.
      if (delivery.failure && !delivery.needsUser && (channel === 'webhook' || channel === 'phone')) break;
    }
    if (!failed) return void this.#pauses.delete(channel);
    const longer = 2 * (this.#pauses.get(channel)?.ms ?? FIRST_RETRY_MS / 2);
    const ms = Math.min(longer, failed.isPassing ? LAST_RETRY_MS : LAST_SLOW_RETRY_MS);
    this.#pauses.set(channel, { ms, until: clock.steady() + ms, needsUser: !!failed.needsUser });
  }

  /** On a full disk the notices are still sent, from memory. */
  #save(): void {
    const { paths, log } = this.#runtime;
    try {
      mkdirSync(paths.state, { recursive: true, mode: 0o700 });
      replaceFile(paths.outbox, JSON.stringify(this.#file));
      this.#isOnDisk = true;
    } catch (err) {
      log.error({ err }, 'could not save the undelivered notices');
    }
  }
}
