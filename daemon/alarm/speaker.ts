import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { messageOf } from '../../shared/errors.ts';
import { type Clock, systemClock } from '../runtime/clock.ts';
import type { Sound } from './patterns.ts';
import { explain, runProgram } from './program.ts';

export interface Probe {
  player: string | null;
  /** Why each player before it was passed over, as "name: reason". */
  failures: string[];
}

export interface Speaker {
  /** False when no player worked. A sound cut short by the signal is not a failure. */
  play(sound: Sound, volume: number, signal: AbortSignal): Promise<boolean>;
  /** Finds a player by playing silence. One that works is remembered; with none, each call looks again. */
  probe(): Promise<Probe>;
}

export interface SpeakerOptions {
  env: NodeJS.ProcessEnv;
  /** A private folder for the sound files. It is made again if it has been deleted. */
  folder: string;
  log: Logger;
  clock?: Clock;
}

interface Player {
  name: string;
  args: string[];
  /** What a player that always exits 0 prints when it made no sound. */
  complaint?: RegExp;
}

const PLAYERS: readonly Player[] = [
  {
    name: 'ffplay',
    args: ['-nodisp', '-autoexit', '-loglevel', 'error'],
    complaint: /audio open failed|Failed to open file/,
  },
  { name: 'paplay', args: [] },
  { name: 'aplay', args: ['-q'] },
  // The user's mpv.conf may loop a file, or stay open at its end.
  { name: 'mpv', args: ['--no-config', '--no-video', '--no-terminal'] },
  { name: 'afplay', args: [] },
];

/** The longest pattern lasts a second; the rest is for a busy machine and a device that has to wake. */
const PLAY_LIMIT_MS = 8000;

export function createSpeaker({ env, folder, log, clock = systemClock }: SpeakerOptions): Speaker {
  let known: Probe | undefined;

  /** Gives the reason when the player made no sound. */
  async function playWith(player: Player, wav: Buffer, signal: AbortSignal): Promise<string | undefined> {
    const file = join(folder, `${randomUUID()}.wav`);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(file, wav, { flag: 'wx', mode: 0o600 });
      const argv = [player.name, ...player.args, file];
      const result = await runProgram(argv, { env, clock, signal, limitMs: PLAY_LIMIT_MS });
      return explain(result) ?? player.complaint?.exec(result.stderr)?.[0];
    } catch (error) {
      return `could not write the sound (${messageOf(error)})`;
    } finally {
      await rm(file, { force: true }).catch(() => {});
    }
  }

  /** Tries the remembered player and then the others, until one works. */
  async function playWithAny(wav: Buffer, signal: AbortSignal): Promise<Probe> {
    const isKnown = (player: Player) => Number(player.name === known?.player);
    const failures: string[] = [];
    for (const player of PLAYERS.toSorted((a, b) => isKnown(b) - isKnown(a))) {
      const failure = await playWith(player, wav, signal);
      if (signal.aborted) return { player: null, failures };
      if (!failure) return remember({ player: player.name, failures });
      if (isKnown(player)) log.error({ player: player.name, failure }, 'audio player failed');
      failures.push(`${player.name}: ${failure}`);
    }
    return remember({ player: null, failures });
  }

  function remember(found: Probe): Probe {
    if (found.player === known?.player) return found;
    known = found;
    if (found.player) log.info(found, 'audio player chosen');
    else log.warn({ failures: found.failures }, 'no audio player works; only the terminal bell is left');
    return found;
  }

  async function probe(signal: AbortSignal): Promise<Probe> {
    if (known?.player) return known;
    const { silentWav } = await import('./patterns.ts');
    return playWithAny(silentWav(), signal);
  }

  return {
    probe: () => probe(new AbortController().signal),
    async play(sound, volume, signal) {
      if (!(await probe(signal)).player) return signal.aborted;
      const { patternWav } = await import('./patterns.ts');
      const { player } = await playWithAny(patternWav(sound, volume), signal);
      return player !== null || signal.aborted;
    },
  };
}
