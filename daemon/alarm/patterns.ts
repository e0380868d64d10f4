import { encode } from 'node-wav';

export type Sound = 'achieved' | 'blocked' | 'met' | 'regressed';

type Tone = readonly [hertz: number, seconds: number];

const PATTERNS: Record<Sound, readonly Tone[]> = {
  achieved: [
    [600, 0.2],
    [800, 0.2],
    [1000, 0.3],
  ],
  blocked: [
    [300, 0.3],
    [300, 0.3],
  ],
  met: [[800, 0.2]],
  regressed: [
    [500, 0.2],
    [300, 0.3],
  ],
};

const RATE = 44_100;
/** Around every tone: it parts two of one pitch, and is what a player loses when it clips the start or the end. */
const REST_SECONDS = 0.06;
/** A tone that starts or stops at full height clicks. */
const FADE_SECONDS = 0.005;

const samplesIn = (seconds: number) => Math.round(seconds * RATE);

export function patternWav(sound: Sound, volume: number): Buffer {
  const tones = PATTERNS[sound];
  const rest = samplesIn(REST_SECONDS);
  const fade = samplesIn(FADE_SECONDS);
  const samples = new Float32Array(tones.reduce((sum, [, seconds]) => sum + samplesIn(seconds) + rest, rest));
  let start = rest;
  for (const [hertz, seconds] of tones) {
    const length = samplesIn(seconds);
    for (let i = 0; i < length; i++) {
      const height = volume * Math.min(1, i / fade, (length - i) / fade);
      samples[start + i] = height * Math.sin((2 * Math.PI * hertz * i) / RATE);
    }
    start += length + rest;
  }
  return toWav(samples);
}

export const silentWav = (): Buffer => toWav(new Float32Array(samplesIn(0.05)));

function toWav(samples: Float32Array): Buffer {
  // node-wav calls Buffer(), which Node warns of once it is bundled.
  // Reflect, since --no-deprecation makes this read-only.
  const before = process.noDeprecation;
  Reflect.set(process, 'noDeprecation', true);
  try {
    return encode([samples], { sampleRate: RATE, bitDepth: 16 });
  } finally {
    Reflect.set(process, 'noDeprecation', before);
  }
}
