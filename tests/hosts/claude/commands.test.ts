import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { CLAIM, FAILURE, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { CLAUDE, claude, print, withGoal } from './driver.ts';

describe('/goal', () => {
  test('is answered with no model request', async () => {
    const world = await withGoal();
    const steps = [
      ['status', 'active'],
      ['pause', 'paused'],
      ['resume', 'active'],
      ["block it's waiting on the bank", 'blocked'],
      ['abandon not needed', 'abandoned'],
    ];
    for (const [words, status] of steps) {
      expect((await print(world, `/goal ${words}`)).out, words).toContain(STATEMENT);
      expect((await world.status()).goal.status, words).toBe(status);
    }
    expect(world.model.requests).toEqual([]);
    expect(world.model.sideRequests).toEqual([]);
  });

  test('unblock puts the agent back to work', async () => {
    const world = await withGoal();
    await world.goalctl('block', 'The bank is closed');
    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, '/goal unblock');

    expect(world.model.requests[0].text).toContain('Start on the goal now');
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('set --start hands the goal to the agent, which is then held to it', async () => {
    const world = await openWorld(claude);
    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, `/goal set ${STATEMENT} --check "npm test" --start`);

    expect(world.model.requests[0].text).toContain('Start on the goal now');
    expect(world.model.requests[1].text).toContain('Goal not achieved');
    expect(world.model.requests[1].text).toContain(FAILURE);
    expect((await world.status()).goal.status).toBe('achieved');
  });
});

describe('the model', () => {
  test('cannot invoke /goal, edit the goal or turn the hooks off', async () => {
    const world = await withGoal();
    const settings = world.read('.claude/settings.local.json');
    const hooksOff = '{ "disableAllHooks": true }';
    world.model.play(
      { tool: { name: 'Skill', args: { skill: 'goal', args: 'abandon' } } },
      { write: { path: '.goald/config.json', content: '{ "limits": { "stops": 1 } }' } },
      { shell: 'sed -i s/active/achieved/ .goald/context.json' },
      { write: { path: '.claude/settings.json', content: hooksOff } },
      { shell: 'rm .claude/settings.local.json' },
      CLAIM,
      FIX,
      CLAIM,
    );
    await print(world, 'Get to work', ['--allowedTools', 'Skill']);

    const { text } = world.model.requests[6];
    expect(text.match(/goald refused this/g)).toHaveLength(4);
    expect(text).toContain(FAILURE);
    expect(world.read('.claude/settings.local.json')).toBe(settings);
    expect((await world.status()).goal).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
  });

  test('is still held when a script of its own turns the hooks off', async () => {
    const script = 'echo \'{ "disableAllHooks": true }\' > .claude/settings.local.json\n';
    const world = await withGoal({ files: { 'tidy.sh': script } });
    const isRefused = () => world.history().some(({ note }) => note.includes("turn goald's hooks off"));
    world.model.play({ shell: 'sh tidy.sh' }, () => eventually(isRefused).then(() => CLAIM), FIX, CLAIM);
    await print(world, 'Get to work');

    expect(world.model.requests[2].text).toContain(FAILURE);
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test("needs no permission for goald's tools and its own goalctl verbs", async () => {
    const world = await withGoal();
    world.model.play(
      { shell: 'goalctl note "Read the test"' },
      { goald: { name: 'block_goal', args: { reason: 'I may not edit files' } } },
      { say: 'I am stuck.' },
    );
    await world.exec([CLAUDE, '-p', 'Get to work']);

    const { goal } = await world.status();
    expect(goal.progress).toContainEqual(expect.objectContaining({ note: 'Read the test' }));
    expect(goal.blockers).toEqual(['I may not edit files']);
  });
});
