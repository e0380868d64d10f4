import { describe, expect, test } from 'vitest';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { hang, SUMMARY } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { gemini, openTui, timesTold, withGoal } from './driver.ts';

/** Gemini CLI refuses a slash command until the turn's last hook has returned. */
const hasTurnEnded = (screen: string) => !screen.includes('esc to cancel');

describe("Gemini CLI's terminal", () => {
  test('/goal drafts with the agent, shows the draft, and works on it once approved; with no audio, the bell rings', async () => {
    const world = await openWorld(gemini);
    writeFiles(world.home, { 'bin/ffplay': '#!/bin/sh\nexit 1\n' });
    const terminal = await openTui(world);
    const criteria = [{ description: 'The tests pass', verify_command: 'npm test' }];
    world.model.play(
      { goald: { name: 'propose_goal', args: { statement: STATEMENT, criteria } } },
      { say: 'Over to you.' },
    );
    await terminal.enter('/goal make the totals add up');
    expect(await terminal.waitFor('Over to you.')).toContain('runs: npm test');

    world.model.play(CLAIM, FIX, CLAIM);
    await terminal.waitUntil(hasTurnEnded);
    await terminal.enter('/goal approve');
    await terminal.waitFor(`Goal achieved: ${STATEMENT}`);
    expect(world.model.requests).toHaveLength(5);
    await eventually(terminal.hasRung);
  });

  test('the goal is told again after /clear, after Escape takes the turn back, and after /compress', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    await terminal.waitFor('This session works on it');
    await terminal.enter('/clear');
    await terminal.waitUntil((screen) => !screen.includes('project-level hooks') && screen.includes('works on it'));

    const thinking = hang();
    const block = { goald: { name: 'block_goal', args: { reason: 'I need a rest' } } };
    const ramble = { say: Array.from({ length: 500 }, (_, index) => index).join(' '), usage: { input: 50_000 } };
    world.model.play(ramble, thinking.step, ramble, ramble, block, ramble, FIX, CLAIM);
    await terminal.enter('Get to work');
    await thinking.reached;
    await terminal.press('Escape');
    await terminal.waitFor('Request cancelled');
    await eventually(async () => (await world.status()).sessions.every(({ mid_turn }: any) => !mid_turn));
    await terminal.enter('Try again');
    await terminal.waitFor('Goal blocked: I need a rest');
    await world.goalctl('unblock');
    await terminal.waitUntil(hasTurnEnded);
    await terminal.enter('/compress');
    await terminal.waitFor(/compressed/i);
    await terminal.enter('Carry on');
    await eventually(() => world.model.requests.length === 8);

    expect(world.model.requests.at(-1).text).toContain(SUMMARY);
    expect(world.model.requests.map(timesTold)).toEqual(Array(8).fill(1));
  });

  test('the user is called for a waiting approval, and for an API error, which is not held', async () => {
    const world = await withGoal({ config: { limits: { permissionWait: '1s' } } });
    const terminal = await openTui(world, []);
    const calledFor = (cause: string) => eventually(async () => (await world.status()).alarm?.reason.includes(cause));
    world.model.play(
      { goald: { name: 'check_goal' } },
      { shell: 'touch notes' },
      { error: { status: 400, message: 'No quota' } },
    );
    await terminal.enter('Get to work');
    await calledFor('Confirm Shell Command');

    await terminal.waitFor('Allow once');
    await terminal.press('Enter');
    await calledFor('No quota');
    expect(world.model.requests).toHaveLength(3);
    expect((await world.status()).goal).toMatchObject({ status: 'active', usage: { stops: 0 } });
  });
});
