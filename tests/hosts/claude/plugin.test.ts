import { describe, expect, test } from 'vitest';
import { CLAIM, FAILURE, FIX, PACKAGE, STATEMENT, type World } from '../support/world.ts';
import { CLAUDE, print, withGoal } from './driver.ts';

async function plugin(world: World, ...args: string[]) {
  const { code, out, err } = await world.exec([CLAUDE, 'plugin', ...args]);
  expect(code, out + err).toBe(0);
  return out + err;
}

async function withPlugin() {
  const world = await withGoal({ init: false });
  await plugin(world, 'marketplace', 'add', PACKAGE);
  await plugin(world, 'install', 'goald@goald');
  return world;
}

describe('the plugin', () => {
  test('passes `claude plugin validate`', async () => {
    const world = await withGoal({ init: false });
    for (const path of [PACKAGE, `${PACKAGE}/.claude-plugin/plugin.json`]) {
      const said = await plugin(world, 'validate', path);
      expect(said).toContain('Validation passed');
    }
  });

  test('answers /goald:goal, offers the tools and holds a session, with no init', async () => {
    const world = await withPlugin();
    expect((await print(world, '/goald:goal status')).out).toContain(`Goal active: ${STATEMENT}`);
    expect((await print(world, '/goald:goal help')).out).toContain('/goald:goal set');
    expect(world.model.requests).toEqual([]);

    const name = 'mcp__plugin_goald_goald__update_progress';
    world.model.play(CLAIM, { tool: { name, args: { note: 'The sign is wrong' } } }, FIX, CLAIM);
    await print(world, 'Get to work', ['--allowedTools', name]);

    expect(world.model.requests[0].text).toContain(STATEMENT);
    expect(world.model.requests[1].text).toContain(FAILURE);
    const { goal } = await world.status();
    expect(goal.progress).toContainEqual(expect.objectContaining({ note: 'The sign is wrong' }));
    expect(goal.status).toBe('achieved');
  });

  test('beside init, tells and holds the agent only once', async () => {
    const world = await withPlugin();
    await world.goalctl('init', '--host', 'claude');
    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, 'Get to work');

    const { text } = world.model.requests[1];
    expect(text.match(/## Active Goal|Goal not achieved/g)).toHaveLength(2);
    expect((await world.status()).goal).toMatchObject({ status: 'achieved', usage: { stops: 1 } });
  });
});
