import { describe, expect, test } from 'vitest';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { hang, type ModelRequest, type Turn } from '../support/model.ts';
import { CLAIM, FIX } from '../support/world.ts';
import { openTui, withGoal } from './driver.ts';

const WAIT: Turn = { say: 'I am waiting.' };

const subagent = (name: string): Turn => ({
  tool: { name: 'Agent', args: { description: name, prompt: `You are helper ${name}`, run_in_background: true } },
});

const helperOf = ({ body }: ModelRequest) => /You are helper (\w+)/.exec(JSON.stringify(body.messages[0]))?.[1];

describe('waiting', () => {
  test('for the second of two subagents is no strike', async () => {
    const world = await withGoal();
    const helpers = { first: hang(), second: hang() };
    const main = [subagent('first'), subagent('second'), WAIT, WAIT, FIX, CLAIM];
    world.model.forever((request) => helpers[helperOf(request)]?.step(request) ?? main.shift() ?? CLAIM);
    const actions = () => world.history().flatMap(({ action }) => (/^(held|waiting)$/.test(action) ? action : []));
    await (await openTui(world)).enter('Get to work');

    await eventually(() => actions().length === 1);
    helpers.first.release({ say: 'The first is done.' });
    await eventually(() => actions().length === 2);
    helpers.second.release({ say: 'The second is done.' });
    await eventually(async () => (await world.status()).goal.status === 'achieved');
    expect(actions()).toEqual(['waiting', 'waiting']);
    expect((await world.status()).goal.usage.stops).toBe(2);
  });

  test('for a background command takes a snooze, and its notification silences no alarm', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    const build = { command: 'until [ -e "$HOME/built" ]; do sleep 0.1; done', run_in_background: true };
    const woken = hang();
    const snooze = { shell: 'goalctl snooze 10m "the build"' };
    world.model.play({ tool: { name: 'Bash', args: build } }, WAIT, snooze, WAIT, woken.step);
    await terminal.enter('Get to work');
    await eventually(async () => world.model.requests.length === 4 && !(await world.status()).sessions[0].mid_turn);
    expect(world.model.requests[2].text).toContain('If you are waiting for it, run: goalctl snooze');
    expect((await world.status()).goal).toMatchObject({ status: 'active', usage: { stops: 1 } });

    await world.goalctl('block', 'The build needs a licence');
    writeFiles(world.home, { built: '' });
    await woken.reached;
    expect((await world.status()).alarm).toMatchObject({ kind: 'blocked' });
  });
});
