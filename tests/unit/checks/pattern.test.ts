import { expect, test } from 'vitest';
import { Output } from '../../../daemon/checks/output.ts';
import { matchPattern, searchFor } from '../../../daemon/checks/pattern.ts';

test.each([
  ['1.5e+03', 1500],
  ['2E-2', 0.02],
  ['.5', 0.5],
  ['−3', -3],
  ['1,200', 1200],
  ['1,200,300.5', 1200300.5],
  ['1_200', 1200],
  ['87,5%', 87.5],
  ['0,125', 0.125],
  ['1.200,5', 1200.5],
  ['1,2,3', 1],
  ['0x1f', 31],
  ['12ms', 12],
  ['3errors', 3],
  ['1e999', undefined],
])('%s is read as %s', (written, value) => expect(matchPattern('n (\\S+)', `n ${written}`)?.value).toBe(value));

test.each(['n ([\\d.]+)', 'n (\\d+)'])('%s does not lose the exponent', (pattern) =>
  expect(matchPattern(pattern, 'n 1.5e+03 ms')).toEqual({ value: 1500 }),
);

test.each(['noise\n', 'x'])('a match is kept wherever it lies among %j', (filler) => {
  const pattern = 'first\\nscore (\\d+)';
  const noise = (length: number) => filler.repeat(length / filler.length);
  for (const before of [0, 262_134, 262_140, 1_000_000, 1_048_570, 2_200_000, 4_000_000]) {
    const bytes = Buffer.from(`${noise(before)}first\nscore 95\n${noise(4_000_000 - before)}`);
    const output = new Output([searchFor(pattern)]);
    for (let at = 0; at < bytes.length; at += 65_536) output.add(bytes.subarray(at, at + 65_536));
    const text = output.text();
    expect([before, matchPattern(pattern, text), text.match(/score/g)?.length]).toEqual([before, { value: 95 }, 1]);
    expect(text.length).toBeLessThan(2_500_000);
  }
});
