import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLAIM, FIX, openWorld } from '../support/world.ts';
import { OPENCODE, opencode } from './driver.ts';

const MANUAL = readFileSync(new URL('../../../docs/hosts/opencode.md', import.meta.url), 'utf8');

test("the manual's headless recipe works until the goal is proven", async () => {
  const world = await openWorld(opencode);
  symlinkSync(OPENCODE, `${world.home}/bin/opencode`);
  const [, recipe] = /## Without a terminal[\s\S]*?```sh\n([\s\S]*?)```/.exec(MANUAL);
  world.model.play(CLAIM, CLAIM, FIX, CLAIM);
  const { code, out, err } = await world.exec(['sh', '-c', recipe]);

  expect(code, out + err).toBe(0);
  expect(world.model.requests).toHaveLength(4);
  expect((await world.status()).goal).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
});

test('a plain `opencode run` gets its verdict, and the user is called if that is not achieved', async () => {
  const world = await openWorld(opencode);
  await world.setGoal();
  world.model.play(CLAIM, FIX, CLAIM);
  expect((await world.exec([OPENCODE, 'run', 'Get to work'])).err).toContain('cannot be kept going');
  expect(await world.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });

  expect((await world.exec([OPENCODE, 'run', 'Try again'])).err).toContain('Goal achieved');
  expect(world.model.requests).toHaveLength(3);
});
