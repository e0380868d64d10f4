import { describe, expect, test } from 'vitest';
import { expectPattern, hearTones, SPEC_PATTERNS } from '../unit/alarm/tones.ts';
import { createStudio } from './studio.ts';

const { signal } = new AbortController();

describe('FR-006 recorded sound', () => {
  test.each([
    ['ffplay', 'recordPulse'],
    ['paplay', 'recordPulse'],
    ['mpv', 'recordPulse'],
    ['aplay', 'recordAlsa'],
  ])("%s probes in silence, then plays the spec's pitches and lengths", async (player, recorder) => {
    const studio = createStudio([player]);
    const take = await studio[recorder]();
    expect((await studio.speaker.probe()).player).toBe(player);
    expect(hearTones(await take())).toEqual([]);
    for (const sound of Object.keys(SPEC_PATTERNS)) {
      expect(await studio.speaker.play(sound as any, 0.6, signal)).toBe(true);
      expectPattern(await take(), sound);
    }
  });
});

describe('FR-013 falling through', () => {
  test('ffplay, which exits 0 with no device, gives way to paplay', async () => {
    const { speaker, recordPulse } = createStudio(['ffplay', 'paplay'], { SDL_AUDIODRIVER: 'alsa' });
    const take = await recordPulse();
    expect(await speaker.play('achieved', 0.6, signal)).toBe(true);
    expectPattern(await take(), 'achieved');
    expect(await speaker.probe()).toEqual({ player: 'paplay', failures: ['ffplay: audio open failed'] });
  });

  test('with ALSA and no sound server, paplay gives way to aplay', async () => {
    const { speaker, recordAlsa } = createStudio(['paplay', 'aplay']);
    const take = await recordAlsa();
    expect(await speaker.play('blocked', 0.6, signal)).toBe(true);
    expectPattern(await take(), 'blocked');
    expect(await speaker.probe()).toEqual({
      player: 'aplay',
      failures: ['ffplay: not installed', expect.stringMatching(/^paplay: exited 1/)],
    });
  });

  test('with a sound server and no ALSA device, aplay gives way to mpv', async () => {
    const { speaker, recordPulse } = createStudio(['aplay', 'mpv']);
    const take = await recordPulse();
    expect(await speaker.play('regressed', 0.6, signal)).toBe(true);
    expectPattern(await take(), 'regressed');
    expect((await speaker.probe()).player).toBe('mpv');
  });
});

describe('ERR-018 no device', () => {
  test('every real player is seen to fail, ffplay included', async () => {
    const { speaker } = createStudio(['ffplay', 'paplay', 'aplay', 'mpv']);
    expect(await speaker.play('achieved', 0.6, signal)).toBe(false);
    expect(await speaker.probe()).toEqual({
      player: null,
      failures: [
        expect.stringMatching(/^ffplay: (audio open failed|exited 1)/),
        expect.stringMatching(/^paplay: exited 1/),
        expect.stringMatching(/^aplay: exited 1/),
        expect.stringMatching(/^mpv: exited 2/),
        'afplay: not installed',
      ],
    });
  });
});
