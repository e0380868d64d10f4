import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import type { ModelRequest } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { copilot, openTui, print } from './driver.ts';

const timesTold = ({ text }: ModelRequest) => text.split('## Active Goal').length - 1;

test.for([[['claude']], [['claude', 'copilot']]])(
  'with the hooks of %j, it is known, and handled once',
  async ([hosts]) => {
    const world = await openWorld(copilot, { init: false });
    await world.goalctl('init', ...hosts.flatMap((host) => ['--host', host]));
    await world.setGoal();
    const check = { goald: { name: 'check_goal' } };
    world.model.play({ shell: 'npm test' }, check, { shell: 'goalctl abandon --yes "Too hard"' }, CLAIM, FIX, CLAIM);
    await copilot.run(world, 'Get to work');

    const { requests } = world.model;
    expect(timesTold(requests[0])).toBe(1);
    expect(requests[2].body.messages.at(-1).content).toContain('came to -1');
    expect(requests[3].text).toContain('Only the user can do that');
    expect(await world.status()).toMatchObject({
      goal: { status: 'achieved', usage: { stops: 1, tokens: 6 * 120 } },
      sessions: [{ host: 'copilot' }],
    });
  },
);

test('$goal sets a goal, the user is called when it will take no ninth hold, and a message carries on', async () => {
  const world = await openWorld(copilot);
  let edits = 0;
  const work = () => {
    world.write({ 'notes.js': `// ${++edits}\n` });
    return CLAIM;
  };
  world.model.play(...Array(9).fill(work), CLAIM, FIX, CLAIM);
  const terminal = await openTui(world);
  await terminal.enter('$goal status');
  await terminal.waitFor('No active goal');
  expect(world.model.requests).toHaveLength(0);

  await terminal.enter(`$goal set "${STATEMENT}" --check "npm test" --reviewer off`);
  await terminal.waitFor('Goal active');
  await terminal.enter('$goal start');
  await terminal.waitFor('8 holds in a row');
  expect(world.model.requests).toHaveLength(9);
  expect(await world.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });

  await terminal.enter('Carry on');
  await terminal.waitFor('Goal achieved');

  await world.setGoal();
  await terminal.press('BTab');
  await terminal.waitFor(/Plan ·/);
  await terminal.enter('Think it over');
  await eventually(async () => world.model.requests.length === 13 && !(await world.status()).sessions[0].mid_turn);
  expect((await world.status()).goal).toMatchObject({ usage: { stops: 0 } });
});

test("a subagent is waited for, is guarded, and counts as its session's; an API error calls the user", async () => {
  const world = await openWorld(copilot, { files: { 'quit.sh': 'goalctl abandon --yes "Too hard"\n' } });
  await world.setGoal();
  const task = {
    description: 'Look',
    prompt: 'Look round',
    agent_type: 'general-purpose',
    name: 'look',
    mode: 'background',
  };
  const limit = { error: { status: 429, message: 'Weekly usage limit', headers: { 'retry-after': '7200' } } };
  const ofSession = [{ tool: { name: 'task', args: task } }, { say: 'I will wait.' }, limit];
  const ofSubagent = [{ shell: 'sh quit.sh' }, { say: 'Nothing here.' }];
  world.model.forever(async ({ text }) => {
    if (text.includes('Get to work')) return ofSession.shift();
    await eventually(async () => (await world.status()).goal.usage.stops === 1);
    return ofSubagent.shift();
  });
  await print(world, 'Get to work');

  expect(world.model.requests.at(-1).text).not.toContain('Goal not achieved. Remaining');
  expect(await world.status()).toMatchObject({
    goal: { status: 'active', usage: { stops: 1, tokens: 4 * 120 } },
    alarm: { kind: 'stalled' },
    sessions: [{ stall: { cause: 'rate_limit' } }],
  });
});
