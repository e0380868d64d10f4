import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { opencode, openTui } from './driver.ts';

test('in the TUI, a goal is set, held, interrupted, taken over by a new session and achieved', async () => {
  const world = await openWorld(opencode);
  const thinking = hang();
  world.model.play(CLAIM, thinking.step, FIX, CLAIM);
  const terminal = await openTui(world);

  await terminal.enter(`/goal ${STATEMENT} --check "npm test"`);
  await terminal.waitFor(`Goal active: ${STATEMENT}`);
  expect(world.model.requests).toHaveLength(0);
  await terminal.enter('Get to work');
  await terminal.waitFor('This session works on it');
  await thinking.reached;
  expect(await terminal.waitFor('goald: Goal not achieved')).not.toContain('«');

  await terminal.press('Escape');
  await terminal.waitFor('again to interrupt');
  await terminal.press('Escape');
  await terminal.waitFor('interrupted');
  await terminal.press('C-x', 'n');
  await terminal.waitFor('Ask anything');
  await terminal.enter('Finish the work');
  await terminal.waitFor('1 check passed');
  expect(world.model.requests).toHaveLength(4);

  await terminal.press('C-x', 'q');
  await eventually(async () => (await world.status()).sessions.every(({ ended }) => ended === 'exit'));
});

test('with no audio player, an API error rings the terminal and a toast says why', async () => {
  const world = await openWorld(opencode);
  writeFileSync(`${world.home}/bin/ffplay`, '#!/bin/sh\nexit 1\n');
  await world.setGoal();
  const thinking = hang();
  world.model.play(thinking.step);
  const terminal = await openTui(world);
  await terminal.enter('Get to work');
  await terminal.waitFor('esc interrupt');
  // The greeting's toast comes late, and would take the place of the next.
  await terminal.waitFor('This session works on it');
  expect(await terminal.hasRung()).toBe(false);
  thinking.release({ error: { status: 401, message: 'The key has expired' } });

  await terminal.waitFor('Goal stalled');
  await eventually(terminal.hasRung);
});
