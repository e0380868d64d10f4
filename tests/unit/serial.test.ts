import { expect, test } from 'vitest';
import { coalesce, Serial } from '../../shared/serial.ts';

const turn = () => new Promise((resolve) => setImmediate(resolve));

test('work runs in the order given, and a failure does not stop the next', async () => {
  const serial = new Serial();
  const ended: string[] = [];
  const first = serial.run(async () => {
    await turn();
    ended.push('first');
    throw new Error('failed');
  });
  serial.run(() => ended.push('second'));
  await serial.idle;
  expect(ended).toEqual(['first', 'second']);
  await expect(first).rejects.toThrow('failed');
});

test('callers that arrive during a run share the next one', async () => {
  let runs = 0;
  const during: Promise<number>[] = [];
  const run: () => Promise<number> = coalesce(async () => {
    const number = ++runs;
    if (number === 1) during.push(run(), run());
    await turn();
    return number;
  });
  expect(await run()).toBe(1);
  expect(await Promise.all(during)).toEqual([2, 2]);
});
