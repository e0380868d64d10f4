import type { Logger } from 'pino';
import type { UserConfig } from '../../shared/project/user-config.ts';
import { Serial } from '../../shared/serial.ts';
import type { Clock } from '../runtime/clock.ts';
import { isRaised, lowerFlag, raiseFlag } from './flag.ts';
import type { Sound } from './patterns.ts';
import type { Speaker } from './speaker.ts';

export type AlarmKind = 'achieved' | 'blocked';
export type ChimeKind = 'met' | 'regressed';

const REPEAT_MS: Record<AlarmKind, number> = { achieved: 30_000, blocked: 60_000 };
const CHIME_GAP_MS = 30_000;
const FLAG_POLL_MS = 1000;
/** A busy device gets another chance, but a machine with no audio is not tried all night. */
const TRIES_WITHOUT_AUDIO = 3;

export interface AlarmOptions {
  speaker: Speaker;
  clock: Clock;
  log: Logger;
  /** Used unless the user's config names another. */
  flagFile: string;
  config: () => UserConfig;
  repeat: boolean;
  onFlagRemoved: () => void;
}

/** One alarm, from its first sound until it is silenced or replaced. Its flag stays up after the last repeat. */
interface Ring {
  kind: AlarmKind;
  flag?: string;
  plays: number;
  heard: boolean;
  finished: boolean;
  cancelRepeat?: () => void;
  cancelPoll?: () => void;
}

export class Alarm {
  readonly #options: AlarmOptions;
  readonly #lastChime = new Map<ChimeKind, number>();
  #ring: Ring | undefined;
  /** Sounds take turns; the controller ends the one that is playing and drops those that wait. */
  readonly #queue = new Serial();
  #sounds = new AbortController();
  #closed = false;

  constructor(options: AlarmOptions) {
    this.#options = options;
  }

  /** Whether an alarm is sounding, or will again. */
  get ringing(): boolean {
    return this.#ring?.finished === false;
  }

  /** Starts an alarm in place of any other. Resolves after its first sound: false if no player worked. */
  async ring(kind: AlarmKind): Promise<boolean> {
    if (this.#closed) return true;
    this.#end();
    const ring: Ring = { kind, flag: this.#raiseFlag(), plays: 0, heard: false, finished: false };
    this.#ring = ring;
    this.#options.log.info({ kind, flag: ring.flag }, 'alarm started');
    this.#watchFlag(ring);
    return this.#sound(ring);
  }

  chime(kind: ChimeKind): void {
    const now = this.#options.clock.steady();
    if (this.ringing || now - (this.#lastChime.get(kind) ?? -Infinity) < CHIME_GAP_MS) return;
    this.#lastChime.set(kind, now);
    void this.#play(kind);
  }

  test(sound: Sound): Promise<boolean> {
    return this.#play(sound);
  }

  /** True if an alarm was ringing. */
  silence(): boolean {
    const { ringing } = this;
    const ring = this.#ring;
    if (ring) {
      this.#end();
      this.#options.log.info({ kind: ring.kind, plays: ring.plays }, 'alarm silenced');
    }
    // A daemon that was killed leaves its flag behind.
    this.#lowerFlag(this.#options.flagFile);
    return ringing;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#end();
    await this.#queue.idle;
  }

  async #sound(ring: Ring): Promise<boolean> {
    const { clock } = this.#options;
    // Timed from the start of the sound, so that repeats do not drift.
    const due = clock.steady() + REPEAT_MS[ring.kind];
    ring.plays++;
    const played = await this.#play(ring.kind);
    ring.heard ||= played;
    if (this.#ring === ring && this.#mayRepeat(ring)) {
      ring.cancelRepeat = clock.after(Math.max(0, due - clock.steady()), () => this.#repeat(ring));
    } else ring.finished = true;
    return played;
  }

  #repeat(ring: Ring): void {
    if (this.#endIfFlagGone(ring)) return;
    if (this.#mayRepeat(ring)) void this.#sound(ring);
    else ring.finished = true;
  }

  #mayRepeat({ flag, plays, heard }: Ring): boolean {
    if (!this.#options.repeat || !flag) return false;
    return plays <= (this.#settings()?.repeats ?? Infinity) && (heard || plays < TRIES_WITHOUT_AUDIO);
  }

  /** False only when a sound was wanted and no player made it: muted or cut short, there is no call for the bell. */
  #play(sound: Sound): Promise<boolean> {
    const { signal } = this.#sounds;
    return this.#queue
      .run(() => {
        const { mute, volume } = this.#options.config().alarm;
        return mute || this.#closed || signal.aborted || this.#options.speaker.play(sound, volume, signal);
      })
      .catch((err) => {
        this.#options.log.error({ err, sound }, 'could not play the sound');
        return false;
      });
  }

  #end(): void {
    const ring = this.#ring;
    this.#ring = undefined;
    this.#sounds.abort();
    this.#sounds = new AbortController();
    ring?.cancelRepeat?.();
    ring?.cancelPoll?.();
    if (ring?.flag) this.#lowerFlag(ring.flag);
  }

  #watchFlag(ring: Ring): void {
    if (!ring.flag) return;
    ring.cancelPoll = this.#options.clock.after(FLAG_POLL_MS, () => {
      if (!this.#endIfFlagGone(ring)) this.#watchFlag(ring);
    });
  }

  #endIfFlagGone({ flag }: Ring): boolean {
    if (!flag || isRaised(flag)) return false;
    this.silence();
    this.#options.onFlagRemoved();
    return true;
  }

  #raiseFlag(): string | undefined {
    const flag = this.#settings()?.flagFile ?? this.#options.flagFile;
    try {
      raiseFlag(flag);
      return flag;
    } catch (err) {
      this.#options.log.warn({ err, flag }, 'could not write the alarm flag; the alarm plays once');
      return undefined;
    }
  }

  #lowerFlag(flag: string): void {
    try {
      lowerFlag(flag);
    } catch (err) {
      this.#options.log.error({ err, flag }, 'could not remove the alarm flag');
    }
  }

  /** Read from timers too, where a config that cannot be read must not end the daemon. `#play` logs it. */
  #settings(): UserConfig['alarm'] | undefined {
    try {
      return this.#options.config().alarm;
    } catch {
      return undefined;
    }
  }
}
