import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createSpeaker } from '../../daemon/alarm/speaker.ts';
import { createRig, until } from '../unit/alarm/rig.ts';
import { RATE } from '../unit/alarm/tones.ts';

/** Gives the samples recorded since it was last called. */
export type Recorder = () => Promise<Float32Array>;

const toSamples = (raw: Buffer) =>
  Float32Array.from({ length: raw.length >> 1 }, (_, index) => raw.readInt16LE(2 * index) / 32_768);

function locate(program: string) {
  try {
    return execFileSync('/bin/sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();
  } catch {
    throw new Error(`${program} is not installed. Run .ci/audio, which installs it.`);
  }
}

/** The real speaker with the named real players, cut off from the machine's own sound until a recorder is set up. */
export function createStudio(players: string[], variables = {}) {
  const { dir, bin, log } = createRig();
  for (const player of players) symlinkSync(locate(player), join(bin, player));
  const socket = join(dir, 'pulse.sock');
  const env = {
    PATH: bin,
    HOME: dir,
    XDG_RUNTIME_DIR: dir,
    PULSE_SERVER: `unix:${socket}`,
    ALSA_CONFIG_PATH: join(dir, 'alsa.conf'),
    JACK_DEFAULT_SERVER: 'goald-test',
    AUDIODEVICE: join(dir, 'no-device'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(dir, 'no-bus')}`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(dir, 'no-bus')}`,
    ...variables,
  };
  writeFileSync(env.ALSA_CONFIG_PATH, '');

  function start(program: string, args: string[]) {
    const child = spawn(locate(program), args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    const closed = once(child, 'close');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await closed;
    });
    return child;
  }

  /** A sound server that plays in real time, so a player that quits early loses the end of its sound. */
  async function recordPulse(): Promise<Recorder> {
    start('pulseaudio', [
      ...['-n', '--daemonize=no', '--exit-idle-time=-1', '--use-pid-file=no', '--disable-shm=yes'],
      ...['-L', `module-null-sink sink_name=rec rate=${RATE} channels=1 norewinds=1`],
      ...['-L', `module-native-protocol-unix socket=${socket} auth-anonymous=1`],
    ]);
    await until(() => existsSync(socket));
    const format = ['--format=s16le', `--rate=${RATE}`, '--channels=1', '--latency-msec=100'];
    let raw = Buffer.alloc(0);
    start('parec', ['-d', 'rec.monitor', ...format]).stdout.on('data', (chunk) => {
      raw = Buffer.concat([raw, chunk]);
    });
    let taken = 0;
    const take = async () => {
      // Half a second more of the recording lets what the server still holds come through.
      const end = 2 * (raw.length >> 1) + RATE;
      await until(() => raw.length >= end);
      const samples = toSamples(raw.subarray(taken, end));
      taken = end;
      return samples;
    };
    await take();
    return take;
  }

  /** An ALSA device that is a file, written anew by each player that opens it. */
  async function recordAlsa(): Promise<Recorder> {
    const file = join(dir, 'alsa.raw');
    writeFileSync(
      env.ALSA_CONFIG_PATH,
      `pcm.!default { type file; slave.pcm { type null }; file "${file}"; format "raw" }`,
    );
    return async () => toSamples(readFileSync(file));
  }

  return { speaker: createSpeaker({ env, folder: join(dir, 'sounds'), log }), recordPulse, recordAlsa };
}
