import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { afterBurst, coalesceBursts } from '../../shared/burst.ts';

test('a burst of calls shares one run, and a call made during that run gets a later one', async () => {
  let runs = 0;
  let duringRun: Promise<number> | undefined;
  const look = coalesceBursts(async () => {
    duringRun ??= look();
    return ++runs;
  });
  const nextTurn = setImmediate().then(look);
  expect(await Promise.all([look(), look(), nextTurn])).toEqual([1, 1, 1]);
  expect(await duringRun).toBe(2);
});

test('a failed run fails all who shared it, and not the next', async () => {
  let runs = 0;
  const look = coalesceBursts(async () => (++runs === 1 ? Promise.reject(new Error('no')) : runs));
  expect((await Promise.allSettled([look(), look()])).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(await look()).toBe(2);
});

test('a burst that never ends does not put the work off for ever', async () => {
  let count = 0;
  await new Promise<void>((resolve) => afterBurst(() => count++, resolve));
  expect(count).toBeLessThan(20);
});
