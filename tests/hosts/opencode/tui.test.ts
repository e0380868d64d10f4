import { expect, test } from 'vitest';
import { hang } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { opencode, openTui } from './driver.ts';

test('in the TUI, a goal is set, held, interrupted, taken over by a new session and achieved', async () => {
  const world = await openWorld(opencode);
  const thinking = hang();
  world.model.play(CLAIM, thinking.step, FIX, CLAIM);
  const terminal = await openTui(world);

  await terminal.enter(`/goal ${STATEMENT} --check "npm test"`);
  console.log(await terminal.waitFor('/goal start'));
  await terminal.enter('/goal start now');
  await new Promise(r=>setTimeout(r,1500));
  console.log(await terminal.screen());
  await terminal.enter('Get to work');
  await thinking.reached;
  const held = await terminal.waitFor('Goal not achieved');
  console.log(held);
  expect(held).not.toContain('<data>');

  await terminal.press('Escape');
  await terminal.waitFor('again to interrupt');
  await terminal.press('Escape');
  await terminal.waitFor('interrupted');
  await terminal.press('C-x', 'n');
  await terminal.waitFor('Ask anything');
  await terminal.enter('Finish the work');
  console.log(await terminal.waitFor('Goal achieved'));
  await new Promise(r=>setTimeout(r,1500));
  console.log(await terminal.screen());
  expect(world.model.requests).toHaveLength(4);
  await terminal.press('C-x', 'q');
  console.log(await terminal.waitFor('Pane is dead'));
  console.log((await world.status()).sessions);
});
