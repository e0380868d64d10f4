import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import type { Turn } from '../support/model.ts';
import { CLAIM, FIX } from '../support/world.ts';
import { print, withGoal } from './driver.ts';

const totalIs = (value: number): Turn => ({
  write: { path: 'total.js', content: `exports.total = () => ${value};\n` },
});

/** Fails as many tests as left.txt says. */
const COUNTDOWN = `const left = Number(require('node:fs').readFileSync('left.txt', 'utf8'));
console.log('# tests 12\\n# pass ' + (12 - left) + '\\n# fail ' + left);
process.exit(left);
`;

describe('every run ends', () => {
  test('a model that only talks is let go after three holds, with the alarm', async () => {
    const world = await withGoal();
    world.model.forever(CLAIM);
    await print(world, 'Get to work');

    expect(world.model.requests).toHaveLength(4);
    expect(await world.status()).toMatchObject({
      goal: { status: 'blocked', blocked_kind: 'no_progress' },
      alarm: { kind: 'blocked' },
    });
    await eventually(world.hasSounded);
  });

  test('a model that edits for ever ends at its budget of stops', async () => {
    const world = await withGoal({}, '--max-stops', '5');
    const { requests } = world.model;
    world.model.forever(() => (requests.length % 2 ? totalIs(100 + requests.length) : CLAIM));
    await print(world, 'Get to work');

    expect(requests).toHaveLength(12);
    expect((await world.status()).goal).toMatchObject({ status: 'blocked', blocked_kind: 'budget' });
  });

  test('a model that spends its tokens mid-turn is told to wrap up', async () => {
    const world = await withGoal({}, '--max-tokens', '1000');
    const { requests } = world.model;
    const isDone = (text: string) => text.includes('Start nothing new') || requests.length > 30;
    world.model.forever(({ text }) => (isDone(text) ? { say: 'Wrapped up.' } : totalIs(100 + requests.length)));
    await print(world, 'Get to work');

    expect(requests.at(-1).text).toContain('Start nothing new');
    expect((await world.status()).goal).toMatchObject({ status: 'blocked', blocked_kind: 'budget' });
  });
});

describe('progress is never cut short', () => {
  test("failures that fall at every stop are held past Claude Code's own cap of eight", async () => {
    const world = await withGoal({ files: { 'total.test.js': COUNTDOWN, 'left.txt': '12' } });
    for (let left = 11; left >= 0; left--) world.model.play({ write: { path: 'left.txt', content: `${left}` } }, CLAIM);
    await print(world, 'Get to work');

    expect(world.model.requests).toHaveLength(24);
    expect((await world.status()).goal).toMatchObject({ status: 'achieved', usage: { stops: 11 } });
  });

  test("goald's limit, not the host's cap, ends a run of holds with no tool call", async () => {
    const world = await withGoal({ config: { limits: { idleStops: 12, sameFailureStops: 12 } } });
    world.model.play(...Array(10).fill(CLAIM), FIX, CLAIM);
    await print(world, 'Get to work');

    expect((await world.status()).goal).toMatchObject({ status: 'achieved', usage: { stops: 10 } });
  });
});
