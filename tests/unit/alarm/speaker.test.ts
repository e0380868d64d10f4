import { spawn } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { patternWav, silentWav } from '../../../daemon/alarm/patterns.ts';
import { createSpeaker } from '../../../daemon/alarm/speaker.ts';
import { createRig, HANG, hasEnded, until } from './rig.ts';

const KEEP_SOUND = 'for file; do :; done; /bin/cp "$file" "$OUT/heard.wav"';

function setUp() {
  const rig = createRig();
  const folder = join(rig.dir, 'sound files');
  const speaker = createSpeaker({ ...rig, folder });
  const stop = new AbortController();
  const heard = (wav: Buffer) => readFileSync(join(rig.dir, 'heard.wav')).equals(wav);
  return { ...rig, folder, speaker, stop, heard, play: () => speaker.play('met', 0.5, stop.signal) };
}

describe('FR-013 finding a player', () => {
  test('players are tried in order', async () => {
    const { install, speaker, calls } = setUp();
    for (const name of ['mpv', 'aplay', 'paplay', 'ffplay']) install(name, 'exit 1');
    install('afplay');
    expect((await speaker.probe()).player).toBe('afplay');
    expect(calls()).toEqual(['ffplay', 'paplay', 'aplay', 'mpv', 'afplay']);
  });

  test('the probe is silent and happens once', async () => {
    const { install, speaker, play, calls, heard } = setUp();
    install('ffplay', 'exit 1');
    install('aplay', KEEP_SOUND);
    await speaker.probe();
    expect(heard(silentWav())).toBe(true);
    expect(await play()).toBe(true);
    expect(heard(patternWav('met', 0.5))).toBe(true);
    expect(await speaker.probe()).toEqual({ player: 'aplay', failures: ['ffplay: exited 1', 'paplay: not installed'] });
    expect(calls()).toEqual(['ffplay', 'aplay', 'aplay']);
  });

  test('ffplay has failed when it says so, though it exits 0', async () => {
    const { install, speaker } = setUp();
    install('ffplay', 'echo "No more combinations to try, audio open failed" >&2');
    install('paplay', 'echo "a harmless warning" >&2');
    expect(await speaker.probe()).toEqual({ player: 'paplay', failures: ['ffplay: audio open failed'] });
  });

  test('a player that stops working gives way to the next, which is then kept', async () => {
    const { install, speaker, play, calls } = setUp();
    install('paplay');
    install('mpv');
    await speaker.probe();
    install('paplay', 'exit 1');
    expect([await play(), await play()]).toEqual([true, true]);
    expect(calls()).toEqual(['paplay', 'paplay', 'mpv', 'mpv']);
  });

  test('a hung player is killed with its children, and the next is tried', async () => {
    const { install, speaker, hung, clock } = setUp();
    install('ffplay', HANG);
    install('paplay');
    const probing = speaker.probe();
    const pid = await hung();
    await clock.advance(8000);
    expect(await probing).toEqual({ player: 'paplay', failures: ['ffplay: killed after 8 s'] });
    await until(() => hasEnded(pid));
  });
});

describe('ERR-004 and ERR-018 no player works', () => {
  test('play gives false, and every failure is logged once', async () => {
    const { install, play, logged } = setUp();
    install('paplay', 'echo "Connection refused" >&2; exit 1');
    expect([await play(), await play()]).toEqual([false, false]);
    const failures = ['ffplay', 'paplay', 'aplay', 'mpv', 'afplay'].map((name) =>
      name === 'paplay' ? 'paplay: exited 1: Connection refused' : `${name}: not installed`,
    );
    expect(logged).toMatchObject([{ level: 40, failures }]);
  });

  test('a player installed later is found with no restart', async () => {
    const { install, play } = setUp();
    expect(await play()).toBe(false);
    install('mpv');
    expect(await play()).toBe(true);
  });
});

describe('ERR-011 a player cannot be started', () => {
  test('the error is logged and play gives false', async () => {
    const { install, speaker, play, bin, logged } = setUp();
    install('aplay');
    await speaker.probe();
    chmodSync(join(bin, 'aplay'), 0o644);
    expect(await play()).toBe(false);
    expect(logged).toContainEqual(expect.objectContaining({ level: 50, failure: 'could not start (EACCES)' }));
  });

  test('a folder that cannot be written is named as the cause', async () => {
    const { install, speaker, folder } = setUp();
    install('ffplay');
    writeFileSync(folder, '');
    expect((await speaker.probe()).failures[0]).toMatch(/^ffplay: could not write the sound .*sound files/);
  });
});

describe('ERR-013 a sound is cut short', () => {
  test('the player is killed, no other is tried, and it stays the chosen one', async () => {
    const { install, speaker, play, hung, stop, calls } = setUp();
    install('ffplay');
    install('paplay');
    await speaker.probe();
    install('ffplay', HANG);
    const playing = play();
    const pid = await hung();
    stop.abort();
    expect(await playing).toBe(true);
    await until(() => hasEnded(pid));
    expect((await speaker.probe()).player).toBe('ffplay');
    expect(calls()).toEqual(['ffplay', 'ffplay']);
  });

  test('a probe that the sound was waiting for is killed too', async () => {
    const { install, play, hung, stop, logged } = setUp();
    install('ffplay', HANG);
    const playing = play();
    const pid = await hung();
    stop.abort();
    expect(await playing).toBe(true);
    await until(() => hasEnded(pid));
    expect(logged).toEqual([]);
  });
});

test('a deleted folder is made again, and no sound file is left in it', async () => {
  const { install, play, folder } = setUp();
  install('aplay', KEEP_SOUND);
  await play();
  rmSync(folder, { recursive: true });
  expect(await play()).toBe(true);
  expect(readdirSync(folder)).toEqual([]);
});

test('a hung probe does not outlive the process that started it', async () => {
  const { install, hung, dir, env } = setUp();
  install('ffplay', HANG);
  const outfile = join(dir, 'daemon.cjs');
  const contents = `
    import { createSpeaker } from '../../../daemon/alarm/speaker.ts';
    createSpeaker({ env: process.env, folder: process.env.OUT, log: console }).probe();
    process.stdin.resume().on('end', () => process.exit());`;
  await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  const daemon = spawn(process.execPath, [outfile], { env });
  const pid = await hung();
  expect(hasEnded(pid)).toBe(false);
  daemon.stdin.end();
  await until(() => hasEnded(pid));
});
