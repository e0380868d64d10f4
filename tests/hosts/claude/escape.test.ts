import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { openTui, withGoal } from './driver.ts';

test.each([
  ['before the first word', []],
  ['after a tool call', [{ shell: 'ls' }]],
])('Escape %s is seen for an interrupt, though Claude Code has no hook for it', async (_when, before) => {
  const world = await withGoal();
  const thinking = hang();
  world.model.play(...before, thinking.step);
  const terminal = await openTui(world);
  await terminal.enter('Get to work');
  await thinking.reached;
  await terminal.press('Escape');

  await eventually(async () => (await world.status()).sessions.every(({ mid_turn }) => !mid_turn));
  expect(await world.status()).toMatchObject({ goal: { status: 'active' }, alarm: null });
});
