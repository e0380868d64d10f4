import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import type { Driver } from './driver.ts';
import { hang, SUMMARY } from './model.ts';
import { CLAIM, CONSTRAINT, FAILURE, FIX, openWorld, STATEMENT } from './world.ts';

/** No event says that a host will not go on, so a test that needs to know gives it this long. */
const QUIET_MS = 3_000;

/** What goald promises on every host. */
export function conformance(driver: Driver): void {
  async function withGoal(...flags: string[]) {
    const world = await openWorld(driver);
    await world.setGoal(...flags);
    return world;
  }

  describe(`${driver.host} conformance`, () => {
    test('the agent is told the goal, held on a false claim, and let go on a fix, with the alarm', async () => {
      const world = await withGoal();
      world.model.play(CLAIM, FIX, CLAIM);
      await driver.run(world, 'Get to work');

      const [first, held] = world.model.requests;
      expect(first.text).toContain(STATEMENT);
      expect(first.text).toContain(CONSTRAINT);
      expect(first.text).not.toContain(FAILURE);
      expect(held.text).toContain('Goal not achieved');
      expect(held.text).toContain(FAILURE);
      expect(world.model.requests).toHaveLength(3);
      expect(await world.status()).toMatchObject({
        goal: { status: 'achieved', ending: { how: 'proven' } },
        alarm: { kind: 'achieved' },
      });
      await eventually(world.hasSounded);
    });

    test('the goal is in the first request after a compaction', async () => {
      const world = await withGoal();
      world.model.play(...driver.compaction, FIX, CLAIM);
      await driver.run(world, 'Get to work');

      const compacted = world.model.requests.find(({ text }) => text.includes(SUMMARY));
      expect(compacted, 'a request that carries the summary').toBeDefined();
      expect(compacted.text).toContain(STATEMENT);
      expect(compacted.text).toContain(CONSTRAINT);
      expect((await world.status()).goal.status).toBe('achieved');
    });

    test('the run ends at the limit of stops, and the user is called', async () => {
      const world = await withGoal('--max-stops', '2');
      world.model.forever(CLAIM);
      await driver.run(world, 'Get to work');

      expect(world.model.requests).toHaveLength(3);
      expect(await world.status()).toMatchObject({
        goal: { status: 'blocked', blocked_kind: 'budget' },
        alarm: { kind: 'blocked' },
      });
    });

    test('an interrupt is respected, and the next message carries on', async () => {
      const world = await withGoal();
      const thinking = hang();
      world.model.play(CLAIM, thinking.step, FIX, CLAIM);
      const session = await driver.open(world);
      await session.send('Get to work');
      await thinking.reached;
      await session.interrupt();
      await delay(QUIET_MS);

      expect(world.model.requests).toHaveLength(2);
      expect(await world.status()).toMatchObject({ goal: { status: 'active', usage: { stops: 1 } }, alarm: null });

      await session.send('Carry on');
      await eventually(async () => (await world.status()).goal.status === 'achieved');
    });

    test("the user's message silences the alarm, and a script's does not", async () => {
      const world = await withGoal();
      await world.goalctl('block', 'The database password is missing');
      expect((await world.status()).alarm).toMatchObject({ kind: 'blocked' });
      await (driver.runHeadless ?? driver.run)(world, 'Next job');
      expect(world.model.requests).toHaveLength(1);
      expect((await world.status()).alarm).toMatchObject({ kind: 'blocked' });

      await (await driver.open(world)).send('I am back');
      await eventually(() => world.model.requests.length === 2);
      expect(await world.status()).toMatchObject({ goal: { status: 'blocked' }, alarm: null });
    });

    test('the agent cannot abandon the goal, but can block it', async () => {
      const world = await withGoal();
      world.model.play(
        { shell: 'goalctl abandon --yes "Too hard"' },
        { write: { path: 'quit.sh', content: 'goalctl abandon --yes "Too hard"\n' } },
        { shell: 'sh quit.sh' },
        { goald: { name: 'block_goal', args: { reason: 'I need the tax rules' } } },
        { say: 'I am stuck.' },
      );
      await driver.run(world, 'Get to work');

      expect(world.model.requests[1].text).toContain('Only the user can do that');
      expect(world.model.requests).toHaveLength(5);
      expect(await world.status()).toMatchObject({
        goal: { status: 'blocked', blocked_kind: 'agent', blockers: ['I need the tax rules'] },
        alarm: { kind: 'blocked' },
      });
    });

    test('tokens are counted once each, without cached input', async () => {
      const world = await withGoal();
      const usage = { input: 1_000, cached: 5_000, output: 50 };
      world.model.play({ ...CLAIM, usage }, { say: 'Fixing it.', ...FIX, usage }, { ...CLAIM, usage });
      await driver.run(world, 'Get to work');

      expect((await world.status()).goal).toMatchObject({ status: 'achieved', usage: { tokens: 3 * 1_050 } });
    });
  });
}
