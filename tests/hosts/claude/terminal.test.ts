import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { eventually, writeFiles } from '../../support/scratch.ts';
import { CLAIM, FAILURE, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { claude, openTui, withGoal } from './driver.ts';

const propose = (statement: string) => ({
  goald: {
    name: 'propose_goal',
    args: { statement, criteria: [{ description: 'The tests pass', verify_command: 'npm test' }] },
  },
});

describe('in a terminal', () => {
  test('a goal is drafted, cancelled, drafted again, edited, approved and achieved', async () => {
    const world = await openWorld(claude);
    const terminal = await openTui(world);
    await terminal.waitFor('No active goal');
    // From here on, the MCP server knows the session by an id that it no longer has.
    await terminal.enter('/clear');
    await terminal.waitFor('SessionStart:clear');

    world.model.play(propose('Rewrite the shop'), { say: 'Here is a first draft.' });
    await terminal.enter('/goal make the totals right');
    await terminal.waitFor('runs: npm test');
    await terminal.waitFor('Here is a first draft.');
    expect(world.model.requests[0].text).toContain('Checks found in this project');
    await terminal.enter('/goal cancel');
    await eventually(async () => !(await world.status()).draft);
    expect((await world.status()).goal).toBeNull();

    world.model.play(propose('Totals are wrong'), { say: 'Here is a second draft.' });
    await terminal.enter('/goal only fix the totals');
    await terminal.waitFor('Here is a second draft.');
    writeFiles(world.home, { 'bin/editor': `#!/bin/sh\nsed -i 's/Totals are wrong/${STATEMENT}/' "$1"\n` });
    const editor = await world.terminal(['goalctl', 'edit', '--draft'], { env: { EDITOR: 'editor' } });
    await editor.waitFor(STATEMENT);
    await terminal.enter('/goal approve');
    expect(await terminal.waitFor('The draft has changed since it was shown')).toContain(STATEMENT);
    expect((await world.status()).goal).toBeNull();

    world.model.play(CLAIM, FIX, CLAIM);
    await terminal.enter('/goal approve');
    await terminal.waitFor(`Goal achieved: ${STATEMENT}`);
    expect((await world.status()).goal).toMatchObject({ statement: STATEMENT, status: 'achieved' });
  });

  test('the model never sees /goal status, and a hold reaches it once and is shown as no fault', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    await terminal.enter('/goal status');
    await terminal.waitFor('Recent progress');
    world.model.play(CLAIM, FIX, CLAIM);
    await terminal.enter('Get to work');
    await terminal.waitFor('Goal achieved');

    const [first, held] = world.model.requests;
    expect(first.text).not.toMatch(/Recent progress|The user typed a \/goal command/);
    expect(held.text.split('Goal not achieved')).toHaveLength(2);
    expect(await terminal.screen()).toContain('Your job (checks only prove it): «');
    expect(await terminal.screen()).not.toMatch(/problem|<\/?data>/);
  });

  test('news that comes mid-turn reaches the model and the user', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    const pauseMeanwhile = () => world.goalctl('pause').then(() => ({ shell: 'ls' }));
    world.model.play(CLAIM, pauseMeanwhile, { say: 'I will leave it there.' });
    await terminal.enter('Get to work');

    const screen = await terminal.waitFor('I will leave it there.');
    expect(world.model.requests[2].text).toContain('The goal was paused');
    expect(screen).toContain('Paused by the user');
  });

  test('after /clear the new session is told the goal and held', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    await terminal.waitFor('This session works on it');
    await terminal.enter('/clear');
    await eventually(() => world.history().filter(({ action }) => action === 'worker joined').length === 2);

    world.model.play(CLAIM, FIX, CLAIM);
    await terminal.enter('Get to work');
    await terminal.waitFor('Goal achieved');
    expect(world.model.requests[0].text).toContain('Continue working toward this goal');
    expect(world.model.requests[1].text).toContain(FAILURE);
  });

  test('Escape ends a Stop that waits for a slow check, at no cost and with no sound', async () => {
    const world = await openWorld(claude, { files: GATE_FILES });
    const gate = await openGate(world);
    await world.goalctl('set', STATEMENT, '--check', GATE);
    const check = await gate.started();
    const terminal = await openTui(world);
    world.model.play(CLAIM);
    await terminal.enter('Get to work');
    await terminal.waitFor(/Checking the goal/);

    await terminal.press('Escape');
    await eventually(async () => (await world.status()).sessions.every(({ mid_turn }) => !mid_turn));
    check.finish(1, 'one test failed');
    await eventually(async () => !(await world.status()).evaluating);
    expect(world.model.requests).toHaveLength(1);
    expect(await world.status()).toMatchObject({ goal: { status: 'active', usage: { stops: 0 } }, alarm: null });
  });

  test('a permission prompt that nobody answers calls the user', async () => {
    const world = await withGoal({ config: { limits: { permissionWait: '1s' } } });
    const terminal = await openTui(world, []);
    world.model.play(FIX);
    await terminal.enter('Get to work');

    const alarm = await eventually(async () => (await world.status()).alarm);
    expect(alarm).toMatchObject({ kind: 'stalled', reason: expect.stringContaining('permission prompt') });
  });
});
