import { once } from 'node:events';
import { existsSync, lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { Alarm } from '../../../daemon/alarm/alarm.ts';
import { userConfigSchema } from '../../../shared/project/user-config.ts';
import { createRig } from './rig.ts';

function setUp(settings: any = {}, options = {}) {
  const rig = createRig();
  const played: string[] = [];
  const speaker: any = {
    play: vi.fn(async (sound) => {
      played.push(`${sound}@${rig.clock.steady() / 1000}`);
      return true;
    }),
  };
  const flagFile = join(rig.dir, 'flag');
  const onFlagRemoved = vi.fn();
  const config = () => userConfigSchema.parse({ alarm: settings });
  const alarm = new Alarm({ ...rig, speaker, flagFile, config, repeat: true, onFlagRemoved, ...options });
  /** Starts an alarm whose first sound lasts until it is cut short. */
  async function ringAndHold() {
    speaker.play.mockImplementationOnce((_sound, _volume, signal) => once(signal, 'abort').then(() => true));
    const first = alarm.ring('achieved');
    await setImmediate();
    return { first, signal: speaker.play.mock.lastCall[2] };
  }
  const pass = (seconds: number) => rig.clock.advance(seconds * 1000);
  return { ...rig, alarm, speaker, played, settings, flagFile, onFlagRemoved, ringAndHold, pass };
}

describe('FR-006 repeating', () => {
  test.each([
    ['achieved', [0, 30, 60, 90, 120]],
    ['blocked', [0, 60, 120]],
  ] as const)('%s sounds at %j seconds', async (kind, times) => {
    const { alarm, pass, played, flagFile } = setUp();
    expect(await alarm.ring(kind)).toBe(true);
    await pass(125);
    expect(played).toEqual(times.map((time) => `${kind}@${time}`));
    expect(alarm.ringing).toBe(true);
    expect(lstatSync(flagFile).mode & 0o777).toBe(0o600);
  });

  test('a new alarm replaces the old, even in mid-sound', async () => {
    const { alarm, pass, played, ringAndHold, onFlagRemoved } = setUp();
    const { signal } = await ringAndHold();
    await alarm.ring('blocked');
    await pass(100);
    expect(signal.aborted).toBe(true);
    expect(played).toEqual(['blocked@0', 'blocked@60']);
    expect(onFlagRemoved).not.toHaveBeenCalled();
  });

  test.each([0, 2])('repeats: %d caps the repeats, and the flag stays until it is silenced', async (repeats) => {
    const { alarm, pass, played, flagFile } = setUp({ repeats });
    await alarm.ring('achieved');
    await pass(30 * repeats);
    expect(alarm.ringing).toBe(false);
    await pass(100);
    expect(played).toHaveLength(1 + repeats);
    expect(existsSync(flagFile)).toBe(true);
    expect(alarm.silence()).toBe(false);
    expect(existsSync(flagFile)).toBe(false);
  });

  test('with repeating off, as in CI, it sounds once', async () => {
    const { alarm, pass, played } = setUp({ repeats: 5 }, { repeat: false });
    await alarm.ring('achieved');
    await pass(100);
    expect(played).toEqual(['achieved@0']);
    expect(alarm.ringing).toBe(false);
  });

  test('changed settings apply to an alarm that is ringing', async () => {
    const { alarm, pass, speaker, settings } = setUp();
    await alarm.ring('achieved');
    settings.volume = 0.2;
    await pass(30);
    settings.repeats = 0;
    await pass(100);
    expect(speaker.play.mock.calls.map(([, volume]) => volume)).toEqual([0.6, 0.2]);
  });

  test('muted, nothing plays and no bell is asked for, but the alarm goes on', async () => {
    const { alarm, pass, played, settings, flagFile } = setUp({ mute: true });
    alarm.chime('met');
    expect([await alarm.test('met'), await alarm.ring('achieved')]).toEqual([true, true]);
    await pass(45);
    expect(existsSync(flagFile)).toBe(true);
    settings.mute = false;
    await pass(15);
    expect(played).toEqual(['achieved@60']);
  });
});

describe('ERR-013 silencing', () => {
  test('it ends the player, removes the flag, is logged and lasts', async () => {
    const { alarm, pass, played, flagFile, logged, ringAndHold, onFlagRemoved } = setUp();
    const { first, signal } = await ringAndHold();
    expect([alarm.silence(), alarm.silence()]).toEqual([true, false]);
    expect(signal.aborted).toBe(true);
    await first;
    await pass(100);
    expect(played).toEqual([]);
    expect(existsSync(flagFile)).toBe(false);
    expect(logged.at(-1)).toMatchObject({ msg: 'alarm silenced', kind: 'achieved' });
    expect(onFlagRemoved).not.toHaveBeenCalled();
  });

  test.each([5, 29.5])('removing the flag after %d s silences it within a second, and is reported once', async (at) => {
    const { alarm, pass, played, flagFile, onFlagRemoved } = setUp();
    await alarm.ring('achieved');
    await pass(at);
    rmSync(flagFile);
    await pass(1);
    expect(alarm.ringing).toBe(false);
    await pass(100);
    expect(played).toEqual(['achieved@0']);
    expect(onFlagRemoved).toHaveBeenCalledOnce();
  });

  test("silencing one project leaves another's alarm ringing", async () => {
    const [one, other] = [setUp(), setUp()];
    await Promise.all([one.alarm.ring('achieved'), other.alarm.ring('achieved')]);
    one.alarm.silence();
    await other.pass(30);
    expect(other.played).toHaveLength(2);
  });

  test('it removes the flag that a killed daemon left', () => {
    const { alarm, flagFile } = setUp();
    writeFileSync(flagFile, '');
    expect(alarm.silence()).toBe(false);
    expect(existsSync(flagFile)).toBe(false);
  });

  test('after close, nothing sounds and no flag is left', async () => {
    const { alarm, pass, played, flagFile, ringAndHold } = setUp();
    const { signal } = await ringAndHold();
    await alarm.close();
    await alarm.ring('blocked');
    alarm.chime('met');
    await pass(100);
    expect(signal.aborted).toBe(true);
    expect(played).toEqual([]);
    expect(existsSync(flagFile)).toBe(false);
  });
});

describe('ERR-012 the flag file', () => {
  test('alarm.flagFile moves it, and the one raised is the one removed', async () => {
    const { alarm, settings, dir, flagFile } = setUp();
    const chosen = join(dir, 'new folder', 'alarm-active');
    settings.flagFile = chosen;
    await alarm.ring('blocked');
    expect([existsSync(chosen), existsSync(flagFile)]).toEqual([true, false]);
    settings.flagFile = undefined;
    alarm.silence();
    expect(existsSync(chosen)).toBe(false);
  });

  test('a flag left from before is taken over', async () => {
    const { alarm, flagFile } = setUp();
    writeFileSync(flagFile, '');
    await alarm.ring('blocked');
    expect(alarm.ringing).toBe(true);
  });

  test("with the user's own file in its place, the alarm plays once and the file is kept", async () => {
    const { alarm, pass, played, flagFile, logged } = setUp();
    writeFileSync(flagFile, 'notes');
    await alarm.ring('achieved');
    await pass(100);
    alarm.silence();
    expect(played).toEqual(['achieved@0']);
    expect(readFileSync(flagFile, 'utf8')).toBe('notes');
    expect(logged[0]).toMatchObject({ level: 40, flag: flagFile });
  });

  test.each([true, false])('a symbolic link is not followed (its target exists: %s)', async (exists) => {
    const { alarm, dir, flagFile } = setUp();
    const target = join(dir, 'target');
    if (exists) writeFileSync(target, '');
    symlinkSync(target, flagFile);
    await alarm.ring('achieved');
    expect(alarm.ringing).toBe(false);
    alarm.silence();
    expect(existsSync(target)).toBe(exists);
    expect(lstatSync(flagFile).isSymbolicLink()).toBe(true);
  });
});

describe('ERR-004 no audio', () => {
  test('an alarm that no player ever sounded is given up after three tries', async () => {
    const { alarm, pass, speaker } = setUp();
    speaker.play.mockResolvedValue(false);
    expect(await alarm.ring('achieved')).toBe(false);
    await pass(300);
    expect(speaker.play).toHaveBeenCalledTimes(3);
    expect(alarm.ringing).toBe(false);
  });

  test('an alarm that was heard outlasts a speaker that is away for a while', async () => {
    const { alarm, pass, speaker } = setUp();
    await alarm.ring('achieved');
    speaker.play.mockResolvedValue(false);
    await pass(300);
    expect(alarm.ringing).toBe(true);
  });
});

describe('ERR-011 faults', () => {
  test('a speaker that throws is logged, and the next repeat still plays', async () => {
    const { alarm, pass, played, speaker, logged } = setUp();
    speaker.play.mockRejectedValueOnce(new Error('no memory'));
    expect(await alarm.ring('achieved')).toBe(false);
    expect(logged.at(-1)).toMatchObject({ level: 50, err: { message: 'no memory' } });
    await pass(30);
    expect(played).toEqual(['achieved@30']);
  });

  test('a config that cannot be read asks for the bell', async () => {
    const { alarm } = setUp({ volume: 'loud' });
    expect(await alarm.ring('blocked')).toBe(false);
  });
});

describe('chimes', () => {
  test('ten criteria turning green make one sound, which does not hide a regression', async () => {
    const { alarm, pass, played } = setUp();
    const chime = (kind) => {
      alarm.chime(kind);
      return setImmediate();
    };
    for (let i = 0; i < 10; i++) {
      await chime('met');
      await pass(2);
    }
    await chime('regressed');
    await pass(10);
    await chime('met');
    expect(played).toEqual(['met@0', 'regressed@20', 'met@30']);
  });

  test('an alarm takes the place of the chime for its last criterion, and no chime sounds over it', async () => {
    const { alarm, played } = setUp();
    alarm.chime('met');
    await alarm.ring('achieved');
    alarm.chime('regressed');
    await setImmediate();
    expect(played).toEqual(['achieved@0']);
  });
});

test('a test plays once, raises no flag and says whether a player worked', async () => {
  const { alarm, pass, played, speaker, flagFile } = setUp();
  expect(await alarm.test('blocked')).toBe(true);
  await pass(100);
  expect(played).toEqual(['blocked@0']);
  expect(existsSync(flagFile)).toBe(false);
  speaker.play.mockResolvedValue(false);
  expect(await alarm.test('met')).toBe(false);
});
