import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';
import { decode } from 'node-wav';
import { describe, expect, test } from 'vitest';
import { patternWav, silentWav } from '../../../daemon/alarm/patterns.ts';
import { createRig } from './rig.ts';
import { expectPattern, SPEC_PATTERNS } from './tones.ts';

const samplesOf = (wav) => decode(wav).channelData[0];
const peakOf = (wav) => samplesOf(wav).reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

describe('FR-006 sound patterns', () => {
  test.each(Object.keys(SPEC_PATTERNS))('%s has the pitches and lengths of the spec', (sound: any) => {
    expectPattern(samplesOf(patternWav(sound, 0.6)), sound);
  });

  test.each([0, 0.25, 1])('volume %d is the height of the wave', (volume) => {
    expect(peakOf(patternWav('met', volume))).toBeCloseTo(volume, 2);
  });

  test('the probe makes no sound', () => {
    expect(samplesOf(silentWav()).length).toBeGreaterThan(0);
    expect(peakOf(silentWav())).toBe(0);
  });
});

test.each([[[]], [['--no-deprecation']]])('a bundle makes sounds with no warning, under node %j', async (flags) => {
  const outfile = join(createRig().dir, 'bundle.cjs');
  const contents = `import { silentWav } from '../../../daemon/alarm/patterns.ts'; console.log(silentWav().toString('ascii', 0, 4));`;
  await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  const ran = spawnSync(process.execPath, [...flags, outfile], { encoding: 'utf8', env: {} });
  expect(ran).toMatchObject({ status: 0, stdout: 'RIFF\n', stderr: '' });
});
