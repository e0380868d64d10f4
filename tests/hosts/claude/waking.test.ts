import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { ask, awaitsAnswer, waking } from '../support/waking.ts';
import { API_KEY, CLAIM, FIX, type World } from '../support/world.ts';
import { claude, openTui, withGoal } from './driver.ts';

/** Only a subscription has a usage limit. */
function openSubscribed(world: World) {
  delete world.env.ANTHROPIC_API_KEY;
  world.env.CLAUDE_CODE_OAUTH_TOKEN = API_KEY;
  return openTui(world);
}

waking(claude, openSubscribed, () => ({
  error: {
    status: 429,
    message: 'Used up',
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': `${Math.ceil(Date.now() / 1_000) + 2}`,
    },
  },
}));

test("a dialog's question is in the call, and a window is woken once after /clear", async () => {
  const world = await withGoal({ config: { limits: { permissionWait: '1s' } } });
  const options = ['Up', 'Down'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Round which way?', header: 'Rounding', multiSelect: false, options }];
  world.model.play({ tool: { name: 'AskUserQuestion', args: { questions } } }, ...ask('Which currency?'));
  const terminal = await openTui(world);
  await terminal.enter('Get to work');
  const { alarm, idle } = await eventually(async () => world.status().then((status) => status.alarm && status));
  expect([alarm.reason, idle]).toEqual([expect.stringContaining('Round which way? (Up / Down)'), 'in_dialog']);
  await terminal.press('Enter');
  await awaitsAnswer(world);

  await terminal.enter('/clear');
  await terminal.waitFor('SessionStart:clear');
  await awaitsAnswer(world);
  world.model.play(FIX, { shell: 'cat total.js' }, FIX, CLAIM);
  await world.goalctl('unblock', 'Euros');
  await terminal.waitFor('Goal achieved');
  const { requests } = world.model;
  expect(requests[3].text).toContain('the user answered «Euros»');
  expect(requests.at(-1).text.split('the user has continued the goal')).toHaveLength(2);
});
