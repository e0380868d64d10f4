import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import type { Driver } from './driver.ts';
import type { Turn } from './model.ts';
import type { openTerminal } from './terminal.ts';
import { CLAIM, FIX, openWorld, type World } from './world.ts';

type OpenTui = (world: World) => Promise<Awaited<ReturnType<typeof openTerminal>>>;

export const ask = (question: string): Turn[] => [{ shell: `goalctl block "${question}"` }, { say: 'I need you.' }];

export const awaitsAnswer = (world: World) =>
  eventually(async () => {
    const { goal, sessions } = await world.status();
    const workers = sessions.filter(({ ended }) => !ended);
    return goal.status === 'blocked' && workers.every(({ mid_turn, has_waiter }) => has_waiter && !mid_turn);
  });

/** What goald promises on a host that it can wake. `limit` ends a turn on a usage limit that resets in a moment. */
export function waking(driver: Driver, openTui: OpenTui, limit: () => Turn): void {
  test(`${driver.host} carries on after an answer from another terminal and after a limit, with no key pressed`, async () => {
    const world = await openWorld(driver);
    await world.setGoal();
    const { requests } = world.model;
    world.model.play(...ask('Round up or down?'));
    const terminal = await openTui(world);
    await terminal.enter('Get to work');
    await awaitsAnswer(world);

    const afterReset = [FIX, CLAIM];
    world.model.forever(({ text }) => (text.includes('the usage limit has reset') ? afterReset.shift() : limit()));
    await world.goalctl('daemon', 'stop');
    expect((await world.goalctl('answer', 'Yes, round down')).out).not.toContain('Send it a message');
    await eventually(async () => (await world.status()).goal.status === 'achieved');

    expect(requests[2].text).toContain('To «Round up or down?» the user answered «Yes, round down»');
    expect(requests.at(-1).text.split('the user has continued the goal')).toHaveLength(2);
    expect(afterReset).toEqual([]);
    expect((await world.status()).goal.ending.how).toBe('proven');
  });
}
