import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { API_KEY, CLAIM, CONSTRAINT, FAILURE, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { claude, openTui, print, withGoal } from './driver.ts';

describe('what a session is told', () => {
  test('with no goal, the agent hears so and no daemon starts', async () => {
    const world = await openWorld(claude);
    world.model.play({ shell: 'ls' }, { say: 'Three files.' });
    await print(world, 'What is here?');

    expect(world.model.requests).toHaveLength(2);
    expect(world.model.requests[0].text).toContain('No active goal');
    expect((await world.status()).daemon.running).toBe(false);
  });

  test('the goal is in the first request after the host and the daemon restart', async () => {
    const world = await withGoal();
    world.model.play({ shell: 'ls' });
    await print(world, 'Get to work', ['--max-turns', '1']);
    await world.goalctl('daemon', 'stop');

    const before = world.model.requests.length;
    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, 'Carry on');
    const [first, held] = world.model.requests.slice(before);
    expect(first.text).toContain(STATEMENT);
    expect(first.text).toContain(CONSTRAINT);
    expect(held.text).toContain(FAILURE);
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('a session started in a subfolder is held too', async () => {
    const world = await withGoal({ files: { 'docs/notes.md': 'Notes\n' } });
    world.model.play(CLAIM, FIX, CLAIM);
    await print(world, 'Get to work', ['--add-dir', world.root], { cwd: `${world.root}/docs` });

    expect(world.model.requests[1].text).toContain(FAILURE);
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('a second session that asks a question is not held', async () => {
    const world = await withGoal();
    const thinking = hang();
    world.model.play(thinking.step, { say: 'It adds two numbers.' }, CLAIM);
    const worker = print(world, 'Get to work');
    await thinking.reached;

    const { out } = await print(world, 'What does total do?');
    expect(out).toContain('It adds two numbers.');
    expect(world.model.requests).toHaveLength(2);
    expect(world.model.requests[1].text).toContain('Another session works on this goal');
    expect((await world.status()).goal).toMatchObject({ status: 'active', usage: { stops: 0 } });

    thinking.release(FIX);
    await worker;
    expect((await world.status()).goal.status).toBe('achieved');
  });
});

describe('an API error is no strike, and calls the user', () => {
  const error = { status: 400, message: 'Your credit is used up' };

  test('with its text', async () => {
    const world = await withGoal();
    world.model.forever({ error });
    await (await openTui(world)).enter('Get to work');
    await eventually(async () => (await world.status()).alarm);

    const { goal, alarm } = await world.status();
    expect(goal).toMatchObject({ status: 'active', usage: { stops: 0 } });
    expect(alarm).toMatchObject({ kind: 'stalled', reason: expect.stringContaining(error.message) });
  });

  test('under -p, which exits before its StopFailure hook has run, every rate limit is told as one', async () => {
    const world = await withGoal({ env: { CLAUDE_CODE_MAX_RETRIES: '0' } });
    world.model.forever({ error: { status: 429, message: 'Slow down' } });
    for (let runs = 0; runs < 6; runs++) {
      await print(world, 'Get to work');
      const { code, json } = await world.exec(['goalctl', 'wait', '--json']);
      expect([code, json.cause, json.reason]).toEqual([1, 'rate_limit', expect.stringContaining('Slow down')]);
    }

    const calls = world.history().filter(({ action }) => action === 'stalled' || action === 'silenced');
    expect(calls.map(({ note }) => note)).toEqual(Array(6).fill(expect.stringContaining('ended on a rate limit')));
    expect((await world.status()).goal).toMatchObject({ status: 'active', usage: { stops: 0 } });
  });

  test("a subscription's usage limit comes with the time at which it resets", async () => {
    const world = await withGoal();
    const resetsAt = Math.round(Date.now() / 1000) + 7_200;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': `${resetsAt}`,
    };
    world.model.forever({ error: { status: 429, message: 'Used up', headers } });
    await print(world, 'Get to work', [], { env: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: API_KEY } });

    const { json } = await world.exec(['goalctl', 'wait', '--json']);
    expect(json).toMatchObject({ cause: 'rate_limit', resets_at: new Date(resetsAt * 1000).toISOString() });
  });
});
