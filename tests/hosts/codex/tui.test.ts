import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { CLAIM, FIX, STATEMENT, type World } from '../support/world.ts';
import { CODEX, configure, openCodex, openTui, PROMPT, withGoal } from './driver.ts';

const alarmOf = (world: World) => eventually(async () => (await world.status()).alarm);
const workerOf = async (world: World) => (await world.status()).sessions.find(({ role }: any) => role === 'worker');

describe("Codex's terminal", () => {
  test('a new user trusts twice as init says, drafts a goal with $goal, and starts it in the dialog', async () => {
    const world = await openCodex({ init: false });
    configure(world, { trusted: false });
    const { out } = await world.goalctl('init', '--host', 'codex');
    const terminal = await world.terminal([CODEX]);
    for (const [choice, keys] of [
      ['Trust and continue', ['Enter']],
      ['Trust all and continue', ['Down', 'Enter']],
    ] as const) {
      expect(out).toContain(choice);
      await terminal.waitFor(choice);
      for (const key of keys) await terminal.pressUntilTaken(key);
    }
    await terminal.waitFor(PROMPT);

    const criteria = [{ description: 'The tests pass', verify_command: 'npm test' }];
    world.model.play({ goald: { name: 'propose_goal', args: { statement: STATEMENT, criteria } } }, CLAIM, FIX, CLAIM);
    await terminal.enter('$goal make the totals add up');
    for (const field of ['Field 1/2', 'Field 2/2']) {
      expect(await terminal.waitFor(field)).toContain('runs: npm test');
      await terminal.press('Enter');
    }
    expect(await terminal.waitFor(`Goal achieved: ${STATEMENT}`)).not.toContain('$goal approve');
    expect(world.model.requests).toHaveLength(4);

    const many = Array.from({ length: 30 }, (_, index) => ({
      description: 'More',
      verify_command: `npm run t${index}`,
    }));
    world.model.play({ goald: { name: 'propose_goal', args: { statement: 'Too tall for a dialog', criteria: many } } });
    await terminal.enter('Propose the next one');
    expect(await terminal.waitFor('$goal approve')).toContain('runs: npm run t29');
  });

  test('$goal is answered when typed, and not when queued; plan mode is not held; /clear keeps the goal', async () => {
    const world = await withGoal();
    const terminal = await openTui(world);
    await terminal.enter('$goal status');
    await terminal.waitFor('Blocked by hook');
    await world.exec([CODEX, 'queue', '--thread', (await workerOf(world)).id, '--message', '$goal abandon']);
    await terminal.waitFor('only when a person types it');
    expect(world.model.requests).toHaveLength(0);

    world.model.play({ say: 'Here is my plan.' });
    await terminal.press('BTab');
    await terminal.waitFor('Plan mode');
    await terminal.enter('How would you do it?');
    await terminal.waitFor(/Here is my plan[\s\S]*Worked for/);
    expect(world.model.requests.map(({ text }) => text.includes(STATEMENT))).toEqual([true]);

    await terminal.press('BTab');
    await terminal.enter('/clear');
    await terminal.waitUntil((screen) => !screen.includes('Here is my plan') && PROMPT.test(screen));
    world.model.play(CLAIM, FIX, CLAIM);
    await terminal.enter('Get to work');
    await terminal.waitFor('Goal achieved');
    expect(world.model.requests).toHaveLength(4);
  });

  test('the user is called for a waiting approval, a failed turn, and a dead server', async () => {
    const world = await withGoal({ config: { limits: { permissionWait: '1s' } } });
    const terminal = await openTui(world);
    const args = { cmd: 'touch ../outside', sandbox_permissions: 'require_escalated', justification: 'May I?' };
    const thinking = hang();
    world.model.play(
      { tool: { name: 'exec_command', args } },
      { error: { status: 400, message: 'No quota' } },
      thinking.step,
    );
    await terminal.enter('Get to work');
    expect((await alarmOf(world)).reason).toContain('permission prompt');

    await terminal.waitFor('May I?');
    await terminal.press('Enter');
    await eventually(async () => (await world.status()).alarm?.reason.includes('No quota'));

    await terminal.enter('Try again');
    await thinking.reached;
    expect((await world.status()).alarm).toBeNull();
    // The server that this test's own Codex started.
    process.kill((await workerOf(world)).pid, 'SIGKILL');
    expect((await alarmOf(world)).reason).toContain('process died');
  });
});
