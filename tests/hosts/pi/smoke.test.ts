import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { eventually, isAlive } from '../../support/scratch.ts';
import { hang, SUMMARY, type Turn } from '../support/model.ts';
import { CLAIM, openWorld, STATEMENT } from '../support/world.ts';
import { openTui, pi, propose, systemPrompt } from './driver.ts';

/** Lets the agent stop while the goal stays active, so that a test can count the turns that it starts. */
const rest = (say: string): Turn[] => [
  { goald: { name: 'snooze_goal', args: { duration: '10m', reason: 'waiting' } } },
  { say },
];
const times = (text: string, part: string) => text.split(part).length - 1;

const DOCS = {
  'docs/prd.md':
    '# Objective\nInvoices show a total\n\n# Acceptance criteria\n- The total is printed\n\n# Constraints\n- No new dependency\n',
  'docs/tax.md':
    '# Objective\nTax is handled\n\n# Acceptance criteria\n- The total is printed\n- Tax is listed\n\n# Constraints\n- Round half up\n',
};

describe("Pi's terminal", () => {
  test('a goal is drafted, cancelled, edited, started, steered and cleared', async () => {
    const world = await openWorld(pi);
    const { requests } = world.model;
    const terminal = await openTui(world);

    await terminal.type('/goal pa');
    await terminal.waitFor(/→ pause +Let the agent stop/);
    await terminal.press('C-c');
    await terminal.enter('/goal');
    await terminal.waitFor('draft a goal with the agent');
    expect(requests).toHaveLength(0);
    expect((await world.status()).daemon.running).toBe(false);

    world.model.play(propose('A first try'), { say: 'Dropped, then.' });
    await terminal.command('/goal Ship a verified total', 'runs: npm test');
    expect(requests[0].text).toMatch(/Ship a verified total[\s\S]*propose_goal/);
    await terminal.choose('Cancel');
    await terminal.waitFor('Dropped, then.');
    await terminal.idle();
    expect(await world.status()).toMatchObject({ goal: null, draft: null });

    world.model.play(propose(STATEMENT), ...rest('First rest.'));
    await terminal.enter('/goal Ship a verified total');
    await terminal.choose('Edit');
    await terminal.waitFor('enter submit');
    await terminal.press(...Array(40).fill('Up'));
    const [markdown] = /<!--[\s\S]*Totals add up correctly[\s\S]*- \[c1] /.exec(await terminal.waitFor('<!--'));
    await terminal.press(...Array(times(markdown, '\n')).fill('Down'), 'C-a', ...Array('- [c1] '.length).fill('Right'));
    await terminal.type('All ');
    await terminal.waitFor('All Tests pass');
    await terminal.press('Enter');
    await terminal.waitFor('c1 All Tests pass');
    await terminal.choose('Start');
    await terminal.waitFor('First rest.');
    await terminal.idle();
    await terminal.widgetShows('failing: All Tests pass');
    expect(requests).toHaveLength(5);
    expect(times(requests[3].text, 'Start on the goal now')).toBe(1);
    expect(systemPrompt(requests[3])).toContain('All Tests pass');
    expect(world.history().find(({ action }) => action === 'set').actor).toMatchObject({ via: 'dialog' });
    expect(await terminal.screen()).not.toContain('/goal approve');

    world.model.play(...rest('Second rest.'));
    await terminal.command('/goal start', 'Second rest.');
    await terminal.idle();
    expect(times(requests[5].text, 'Start on the goal now')).toBe(2);
    await terminal.command('/goal status', /\[ \] All Tests pass \(c1\)[\s\S]*Recent progress/);
    await terminal.command('/goal edit', '- tokens:');
    await terminal.press('BSpace');
    await terminal.type(' 50000');
    await terminal.waitFor('50000');
    await terminal.press('Enter');
    await terminal.waitFor('The goal is saved');
    expect((await world.status()).goal.limits.tokens).toBe(50_000);
    await terminal.enter('/goal pause');
    await terminal.widgetShows('Goal paused');
    world.model.play(...rest('Third rest.'));
    await terminal.command('/goal resume --start', 'Third rest.');
    await terminal.idle();
    await terminal.widgetShows('Goal active');
    await terminal.enter('/goal complete --yes');
    await terminal.widgetShows('Goal achieved (overridden)');
    await terminal.command('/goal clear --yes', 'Goal cleared');
    await terminal.widgetGoes();
    expect(requests).toHaveLength(9);
  });

  test('documents are imported and merged, and the goal outlasts /compact, /reload and a restart', async () => {
    const world = await openWorld(pi, { files: DOCS });
    const { requests } = world.model;
    const terminal = await openTui(world);
    const STATUS = /The total is printed[\s\S]*Tax is listed[\s\S]*Round half up[\s\S]*docs\/prd.md\s+docs\/tax.md/;

    await terminal.command('/goal import docs/prd.md', /Invoices show a total[\s\S]*Make this the goal\?/);
    await terminal.choose('Yes');
    await terminal.widgetShows('0/1 met');
    await terminal.command('/goal import docs/tax.md', 'Merge this into "Invoices show a total"?');
    await terminal.choose('Yes');
    await terminal.widgetShows('0/2 met');
    await terminal.command('/goal status', STATUS);

    world.model.play(...rest('Before the summary.'), ...rest('After the summary.'));
    await terminal.command('Get to work', 'Before the summary.');
    await terminal.idle();
    await terminal.command('/compact', /Compacted from/);
    await terminal.command('/goal status', STATUS);
    await terminal.command('Carry on', 'After the summary.');
    expect(world.model.sideRequests.length).toBeGreaterThan(0);
    expect(requests[2].text).toContain(SUMMARY);
    expect(requests[2].text).toMatch(/Goal status \(automatic, from goald\): \[ \] c1 «.+» \[ \] c2 «/);
    expect(systemPrompt(requests[2])).toBe(systemPrompt(requests[0]));
    expect(systemPrompt(requests[2])).toMatch(/Invoices show a total[\s\S]*Tax is listed[\s\S]*docs\/prd.md/);

    await terminal.idle();
    await terminal.command('/reload', 'Reloaded');
    await terminal.widgetShows('Invoices show a total');
    const [{ pid }] = (await world.status()).sessions;
    await terminal.press('C-d');
    await eventually(() => !isAlive(pid));
    const again = await openTui(world, '--continue');
    await again.widgetShows('0/2 met');
    await again.command('/goal status', STATUS);
    expect((await world.status()).alarm).toBeNull();
  });

  test("each branch has its own version of the session's goal, across /tree, /fork and /resume", async () => {
    const world = await openWorld(pi);
    const { requests } = world.model;
    const terminal = await openTui(world);
    const say = async (message: string, answer: string) => {
      world.model.play(...rest(answer));
      await terminal.command(message, answer);
      await terminal.idle();
      return requests.at(-1).text;
    };
    const goTo = async (text: string) => {
      await terminal.command('/tree', 'Session Tree');
      await terminal.type(text);
      await terminal.waitFor(new RegExp(`›.*${text}`));
      await terminal.press('Enter');
      await terminal.waitFor('No summary');
      await terminal.press('Enter');
      await terminal.waitUntil((screen) => !screen.includes('No summary'));
    };

    await say('Hello', 'Trunk');
    await terminal.enter('/goal set Apples are counted --check "npm test" --session');
    await terminal.widgetShows("Session's goal active: Apples are counted");
    await say('Count them', 'Orchard');

    await goTo('Trunk');
    await terminal.waitFor('This branch has no goal of its own.');
    await terminal.widgetGoes();
    await terminal.enter('/goal set Pears are weighed --check "npm test" --session');
    await terminal.widgetShows('Pears are weighed');
    expect(await say('Weigh them', 'Scales')).not.toContain('Apples');

    await goTo('Orchard');
    await terminal.widgetShows('Apples are counted');
    const back = await say('Count again', 'Basket');
    expect(back).toContain('Apples are counted');
    expect(back).not.toContain('Pears');

    await terminal.command('/fork', 'Fork from');
    await terminal.press('Enter');
    await terminal.waitFor('Forked');
    await terminal.press('C-c');
    await terminal.enter('/goal pause');
    await terminal.widgetShows("Session's goal paused: Apples are counted");
    expect((await world.status()).session_goals.map(({ status }) => status)).toEqual(['active', 'paused']);

    await terminal.command('/new', 'New session');
    await terminal.widgetGoes();
    await terminal.command('/resume', 'Resume Session');
    await terminal.type('Basket');
    await terminal.waitUntil((screen) => times(screen, 'Hello') === 1);
    await terminal.press('Enter');
    await terminal.widgetShows("Session's goal active: Apples are counted");
  });

  test('the widget follows a goal that is set elsewhere, and the bell rings when there is no progress', async () => {
    const world = await openWorld(pi);
    world.write({ '../home/bin/ffplay': '#!/bin/sh\nexit 1\n' });
    const terminal = await openTui(world);
    await world.setGoal();
    await terminal.widgetShows(STATEMENT);
    expect(world.model.requests).toHaveLength(0);

    world.model.forever(CLAIM);
    await terminal.command('Get to work', 'Goal not achieved. Remaining');
    await terminal.widgetShows('Goal blocked (no progress)');
    expect(world.model.requests).toHaveLength(4);
    expect(times(world.model.requests[3].text, 'Goal not achieved')).toBe(3);
    await eventually(terminal.hasRung);

    await world.goalctl('abandon', '--yes');
    await terminal.widgetGoes();
  });

  test('a draft taller than the screen can still be answered, and a hang-up mid-turn calls the user', async () => {
    const world = await openWorld(pi);
    const criteria = Array.from({ length: 40 }, (_, index) => ({
      description: `Part ${index}`,
      verify_command: 'npm test',
    }));
    const thinking = hang();
    world.model.play({ goald: { name: 'propose_goal', args: { statement: STATEMENT, criteria } } }, thinking.step);
    const terminal = await openTui(world);
    await terminal.command('/goal Cover every part', /Part 39[\s\S]*→ Start\s+Edit\s+Cancel/);
    await terminal.choose('Start');
    await thinking.reached;

    // Longer than Pi takes to quit on a key.
    await delay(5_500);
    process.kill((await world.status()).sessions[0].pid, 'SIGHUP');
    const alarm = await eventually(async () => (await world.status()).alarm);
    expect(alarm.reason).toContain('ended before the goal was met');
  });

  test('Escape, a typed message and /goal pause all get through while a slow check runs', async () => {
    const world = await openWorld(pi, { files: GATE_FILES });
    const gate = await openGate(world);
    await world.goalctl('set', STATEMENT, '--check', GATE);
    const terminal = await openTui(world);
    world.model.play(CLAIM, CLAIM, { say: 'Noted.' });

    await terminal.command('Get to work', 'Checking the goal');
    await terminal.press('Escape');
    await terminal.idle();
    expect(world.model.requests).toHaveLength(1);

    await terminal.command('Once more', 'Checking the goal');
    await terminal.command('Mind the sign', 'Noted.');
    expect(world.model.requests[2].text).toContain('Mind the sign');
    expect(world.model.requests[2].text).not.toContain('Goal not achieved');

    await terminal.waitFor('Checking the goal');
    await terminal.enter('/goal pause');
    await terminal.idle();
    expect([gate.runs, world.model.requests.length]).toEqual([1, 3]);
    expect((await world.status()).goal).toMatchObject({ status: 'paused', usage: { stops: 0 } });
  });
});
