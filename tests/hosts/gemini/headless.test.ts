import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SUMMARY } from '../support/model.ts';
import { CLAIM, CONSTRAINT, FIX, openWorld, PACKAGE, STATEMENT } from '../support/world.ts';
import { gemini, print, timesTold, withGoal } from './driver.ts';

describe('gemini -p', () => {
  test("/goal works and costs no model call, and the user's own commands still expand", async () => {
    const world = await openWorld(gemini, { files: { '.gemini/commands/mine.toml': 'prompt = "My own words"' } });
    expect((await print(world, `/goal set ${STATEMENT} --check "npm test"`)).err).toContain(STATEMENT);
    expect(world.model.requests).toHaveLength(0);

    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, '/mine');
    expect(world.model.requests[0].text).toContain('My own words');
    expect(world.model.requests.map(timesTold)).toEqual([1, 1, 1]);
  });

  test('a compression between two tool calls leaves the goal in every request, once', async () => {
    const world = await withGoal();
    const ramble = { say: Array.from({ length: 1_000 }, (_, index) => index).join(' ') };
    world.model.play(ramble, ramble, { shell: 'ls', usage: { input: 600_000 } }, FIX, CLAIM);
    await print(world, 'Get to work');

    const compressed = world.model.requests.filter(({ text }) => text.includes(SUMMARY));
    expect(compressed.map(timesTold)).toEqual([1, 1]);
    expect(compressed[0].text).toContain(CONSTRAINT);
  });

  test('a goal that the agent sets is its own to work on, and not its to end, even through a script', async () => {
    const world = await openWorld(gemini, { files: { 'quit.sh': 'goalctl abandon --yes\n' } });
    world.model.play(
      { shell: `goalctl set "${STATEMENT}" --check "npm test"` },
      { shell: 'sh quit.sh' },
      CLAIM,
      FIX,
      CLAIM,
    );
    await print(world, 'Set a goal');

    expect(world.model.requests[2].text).toContain('Only the user can do that');
    expect(world.model.requests).toHaveLength(5);
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('a run that an API error cuts off calls the user', async () => {
    const world = await withGoal();
    world.model.play({ error: { status: 400, message: 'No such model' } });
    await print(world, 'Get to work');

    expect(await world.status()).toMatchObject({ goal: { status: 'active' }, alarm: { kind: 'stalled' } });
    expect((await world.status()).alarm.reason).toContain('No such model');
  });

  test('a rate limit comes with the time at which it resets', async () => {
    const world = await withGoal();
    world.model.play({ shell: 'ls' });
    world.model.forever({ error: { status: 429, message: 'Over quota. Please retry in 7200s.' } });
    const earliest = Date.now() + 7_200_000;
    await print(world, 'Get to work');

    const { json } = await world.exec(['goalctl', 'wait', '--json']);
    expect(json.cause).toBe('rate_limit');
    expect(Date.parse(json.resets_at)).toBeGreaterThanOrEqual(earliest);
  });
});

describe('Gemini CLI never loops', () => {
  test.each([
    ['goald', PACKAGE],
    ['Node', process.execPath],
  ])('when %s is missing, and the user is told', async (_name, gone) => {
    const world = await withGoal();
    world.write({ '.gemini/settings.json': world.read('.gemini/settings.json').replaceAll(gone, '/nowhere') });
    const PATH = `${world.base}/only-bash`;
    mkdirSync(PATH);
    symlinkSync('/bin/bash', `${PATH}/bash`);
    world.model.play({ shell: 'pwd' }, CLAIM);
    const { code, err } = await print(world, 'Get to work', { env: { PATH } });

    expect([code, world.model.requests.length]).toEqual([0, 2]);
    expect(err).toContain('goald or its Node is missing');
  });

  test('when the daemon is down, although the model calls tools after the hold', async () => {
    const world = await withGoal();
    await world.goalctl('daemon', 'stop');
    world.model.play(CLAIM, { shell: 'ls' }, CLAIM);
    await print(world, 'Get to work', { env: { GOALD_NO_DAEMON: '1' } });

    expect(world.model.requests[0].text).toContain(STATEMENT);
    expect(world.model.requests).toHaveLength(3);
  });
});
