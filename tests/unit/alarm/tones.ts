import { expect } from 'vitest';

export const RATE = 44_100;

/** The spec's patterns, as [hertz, milliseconds]. */
export const SPEC_PATTERNS = {
  achieved: [
    [600, 200],
    [800, 200],
    [1000, 300],
  ],
  blocked: [
    [300, 300],
    [300, 300],
  ],
  met: [[800, 200]],
  regressed: [
    [500, 200],
    [300, 300],
  ],
};

const QUIET = 0.02;
const SHORTEST_REST = 0.02 * RATE;

/** Splits mono samples at their rests, and measures each tone's pitch by its rising edges. */
export function hearTones(samples: ArrayLike<number>) {
  const tones: { start: number; end: number; rises: number[] }[] = [];
  let wasLow = false;
  for (let i = 0; i < samples.length; i++) {
    if (Math.abs(samples[i]) < QUIET) continue;
    if (i - (tones.at(-1)?.end ?? -Infinity) > SHORTEST_REST) {
      tones.push({ start: i, end: i, rises: [] });
      wasLow = false;
    }
    const tone = tones[tones.length - 1];
    tone.end = i;
    if (wasLow && samples[i] > 0) tone.rises.push(i);
    wasLow = samples[i] < 0;
  }
  return tones.map(({ start, end, rises }) => ({
    hertz: ((rises.length - 1) * RATE) / (rises[rises.length - 1] - rises[0]),
    ms: ((end - start) * 1000) / RATE,
  }));
}

/** Pitches within 1%, lengths within 10 ms. */
export function expectPattern(samples: ArrayLike<number>, sound: string) {
  const heard = hearTones(samples);
  const message = `heard ${JSON.stringify(heard)}`;
  expect(heard, message).toHaveLength(SPEC_PATTERNS[sound].length);
  for (const [index, [hertz, ms]] of SPEC_PATTERNS[sound].entries()) {
    expect(Math.abs(heard[index].hertz - hertz), message).toBeLessThan(hertz / 100);
    expect(Math.abs(heard[index].ms - ms), message).toBeLessThan(10);
  }
}
