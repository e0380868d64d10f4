import { alarmsSince, byUrgency } from '../../shared/goal/alarms.ts';
import { silence } from '../../shared/goal/lifecycle.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Commit, Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { Alarm } from './alarm.ts';
import type { Sound } from './patterns.ts';
import type { Speaker } from './speaker.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  speaker: Speaker;
}

/** After a restart, time for the message that started the daemon to silence the alarm first. */
const RESUME_AFTER_MS = 10_000;

/** Turns changes of state into sound. */
export class AlarmEffects {
  readonly #runtime: Runtime;
  readonly #store: Store;
  readonly #speaker: Speaker;
  readonly #alarm: Alarm;
  #cancelResume: (() => void) | undefined;
  #hasPlayer: boolean | undefined;
  #isProbed = false;
  #isBellDue = false;

  constructor({ runtime, store, speaker }: Parts) {
    const { clock, log, paths, env, bus, userConfig } = runtime;
    this.#runtime = runtime;
    this.#store = store;
    this.#speaker = speaker;
    this.#alarm = new Alarm({
      speaker,
      clock,
      log,
      config: userConfig,
      flagFile: paths.alarmFlag,
      repeat: !env.CI || /^(0|false)$/i.test(env.CI),
      onFlagRemoved: () => void store.updateQuietly(silence, { ...runtime.self, via: 'flag file' }),
    });
    bus.on('commit', (commit) => this.#follow(commit));
    const [alarm] = byUrgency(store.state.alarms);
    if (alarm) this.#cancelResume = clock.after(RESUME_AFTER_MS, () => this.#ring(alarm.kind));
  }

  get isRinging(): boolean {
    return this.#alarm.ringing;
  }

  /** True once for each alarm that no player is known to have sounded. */
  takeBell(): boolean {
    const isDue = this.#isBellDue && this.#store.state.alarms.length > 0;
    this.#isBellDue = false;
    return isDue;
  }

  play(sound: Sound): Promise<boolean> {
    return this.#alarm.test(sound);
  }

  async probe() {
    const probe = await this.#speaker.probe();
    this.#hasPlayer = probe.player !== null;
    return probe;
  }

  /** A setting that is not in effect could leave the user uncalled, so `status` says so. */
  problems(): string[] {
    return this.#runtime.userConfig().faults.map(({ message }) => `Part of your config is not in effect. ${message}`);
  }

  close(): Promise<void> {
    this.#cancelResume?.();
    return this.#alarm.close();
  }

  #ring(kind: string): void {
    this.#isBellDue = !this.#hasPlayer && !this.#runtime.userConfig().alarm.mute;
    void this.#alarm.ring(kind === 'achieved' ? 'achieved' : 'blocked').then((played) => {
      this.#isBellDue ||= !played && this.#hasPlayer === true;
      this.#hasPlayer = played;
    });
  }

  #follow({ before, state, entries }: Commit): void {
    const [alarm] = byUrgency(state.alarms);
    if (alarm !== byUrgency(before.alarms)[0] || alarmsSince(before, state).length > 0) {
      this.#cancelResume?.();
      if (alarm) this.#ring(alarm.kind);
      else this.#alarm.silence();
    }
    const hasStarted = (id: string | null) =>
      before.goals.some((goal) => goal.id === id && goal.start !== 'unknown' && !goal.run);
    const actions = entries.filter(({ goal_id }) => hasStarted(goal_id)).map(({ action }) => action);
    if (actions.includes('criterion regressed')) this.#alarm.chime('regressed');
    else if (actions.includes('criterion met')) this.#alarm.chime('met');
    // Known in advance, because the bell has to leave with the reply that ends the goal.
    if (
      !this.#isProbed &&
      state.sessions.length > 0 &&
      state.goals.some(isLive) &&
      !this.#runtime.userConfig().alarm.mute
    ) {
      this.#isProbed = true;
      this.probe().catch((err) => this.#runtime.log.error({ err }, 'the audio probe failed'));
    }
  }
}
