import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { CLAIM, CONSTRAINT, FIX, openWorld, PACKAGE, STATEMENT } from '../support/world.ts';
import { openRpc, PI, pi, print, propose, systemPrompt } from './driver.ts';

describe('pi -p', () => {
  test('/goal answers in plain text, with no turn and no daemon, and a failure exits 1', async () => {
    const world = await openWorld(pi);
    expect(await print(world, '--no-session', '/goal')).toMatchObject({
      code: 0,
      out: expect.stringMatching(/^No goal is set.\nUsage:/),
    });
    const failed = await print(world, '/goal pause');
    expect([failed.code, failed.out]).toEqual([1, '']);
    expect(failed.err).toContain('There is no goal to pause');
    expect(world.model.requests).toHaveLength(0);

    expect((await print(world, 'Hello')).out).toBe('The script is over.\n');
    expect(systemPrompt(world.model.requests[0])).not.toContain('<goald>');
    expect(fs.existsSync(world.paths.runtime)).toBe(false);
  });

  test('an import needs --yes, and with --start Pi stays until the goal is proven', async () => {
    const prd = `# Objective\n${STATEMENT}\n\n# Acceptance criteria\n- \`npm test\` passes\n`;
    const world = await openWorld(pi, { files: { 'prd.md': prd } });
    expect((await print(world, '/goal import prd.md --start')).err).toContain('Add --yes');
    expect((await world.status()).goal).toBeNull();

    world.model.play(CLAIM, FIX, { say: 'Fixed.' });
    expect(await print(world, '/goal import prd.md --yes --start')).toMatchObject({ code: 0, out: 'Fixed.\n' });
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('in JSON mode a draft waits for /goal approve, and stdout stays JSON', async () => {
    const world = await openWorld(pi);
    world.model.play(propose(STATEMENT), { say: 'Please approve.' }, FIX, CLAIM);
    const { out, err } = await world.exec([...PI, '--mode', 'json', '/goal Fix the totals --start']);
    const events = out
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const { result } = events.find(({ type }) => type === 'tool_execution_end');
    expect(result.details).toEqual({ status: 'review_ui_unavailable' });
    expect(err).toContain('runs: npm test');
    expect(await world.status()).toMatchObject({ goal: null, draft: { statement: STATEMENT } });

    await print(world, '/goal approve');
    expect((await world.status()).goal.status).toBe('achieved');
  });

  test('each request extends the one before, so the prompt cache holds, also in a resumed session', async () => {
    const world = await openWorld(pi);
    await world.setGoal('--task', 'Read the code', '--task', 'Mend it');
    const done = { goald: { name: 'update_progress', args: { done: 't1' } } };
    const snooze = { goald: { name: 'snooze_goal', args: { duration: '5m', reason: 'a build' } } };
    world.model.play(CLAIM, done, snooze, { say: 'Waiting.' }, FIX, { goald: { name: 'check_goal' } }, CLAIM);
    await print(world, 'Get to work');
    await print(world, '--continue', 'Carry on');

    const conversations = world.model.requests.map(({ body }) => body.messages);
    expect(conversations).toHaveLength(7);
    for (const [index, earlier] of conversations.slice(0, -1).entries()) {
      expect(conversations[index + 1].slice(0, earlier.length)).toEqual(earlier);
    }
    const statusIn = (index: number) => world.model.requests[index].text.split('Goal status').at(-1);
    expect(statusIn(0)).toContain('Read the code');
    expect(statusIn(2)).toContain('Mend it');
    expect(statusIn(6)).toContain('[x] c1');
  });

  test('a goal that is replaced or paused mid-turn is gone from the next request', async () => {
    const world = await openWorld(pi);
    await world.setGoal();
    const meanwhile =
      (...args: string[]) =>
      async () => {
        await world.goalctl(...args);
        return { shell: 'ls' };
      };
    const replace = meanwhile('set', 'Another aim', '--check', 'npm test', '--replace');
    world.model.play(CLAIM, replace, meanwhile('pause'), CLAIM);
    await print(world, 'Get to work');

    const [, held, replaced, paused] = world.model.requests;
    expect(held.text).toContain(CONSTRAINT);
    expect(systemPrompt(replaced)).toContain('Another aim');
    expect(replaced.text).not.toContain(STATEMENT);
    expect(paused.text).not.toMatch(/Active Goal|Goal status|Another aim/);
    expect(world.model.requests).toHaveLength(4);
  });

  test('the goal reaches the model when another extension replaces the system prompt', async () => {
    const rewrite = (word: string) =>
      `export default (pi) => pi.on('before_agent_start', (event) => ({ systemPrompt: event.systemPrompt + '${word}' }));`;
    const files = { '.pi/extensions/a.js': rewrite('Before'), '.pi/extensions/z.js': rewrite('After') };
    const world = await openWorld(pi, { files });
    await world.setGoal();
    world.model.play(FIX, CLAIM);
    await print(world, 'Get to work');
    expect(systemPrompt(world.model.requests[1])).toMatch(/Before\s+<goald>[\s\S]*Totals add up[\s\S]*After$/);
  });

  test('a provider error is retried by Pi alone, and then calls the user', async () => {
    const world = await openWorld(pi);
    await world.setGoal();
    world.model.forever({ error: { status: 500, message: 'The model is overloaded' } });
    expect((await print(world, 'Get to work')).code).toBe(1);
    expect(world.model.requests).toHaveLength(2);
    const { goal, alarm } = await world.status();
    expect([goal.status, goal.usage.stops]).toEqual(['active', 0]);
    expect(alarm.reason).toMatch(/API error.*overloaded/);
  });

  test('the user is called when Pi is ended mid-turn', async () => {
    const world = await openWorld(pi);
    await world.setGoal();
    const thinking = hang();
    world.model.play(thinking.step);
    const { child, done } = world.start([...PI, '-p', 'Get to work']);
    child.stdin.end();
    await thinking.reached;
    child.kill('SIGTERM');
    await done;
    expect((await world.status()).alarm.reason).toContain('ended before the goal was met');
  });

  test("the agent cannot edit goald's files or its own extension", async () => {
    const world = await openWorld(pi);
    await world.setGoal();
    const stub = world.read('.pi/extensions/goald.js');
    const edit = { path: '.goald/context.json', edits: [{ oldText: 'active', newText: 'achieved' }] };
    const overwrite = { write: { path: '.pi/extensions/goald.js', content: '' } };
    world.model.play(overwrite, { tool: { name: 'edit', args: edit } }, FIX, CLAIM);
    await print(world, 'Get to work');
    expect(world.model.requests[2].text.match(/goald refused this/g)).toHaveLength(2);
    expect(world.read('.pi/extensions/goald.js')).toBe(stub);
  });

  test('without goald, Pi says so and works on', async () => {
    const world = await openWorld(pi);
    world.write({ '.pi/extensions/goald.js': world.read('.pi/extensions/goald.js').replace(PACKAGE, '/gone') });
    const { code, out, err } = await print(world, 'Hello');
    expect([code, out]).toEqual([0, 'The script is over.\n']);
    expect(err).toMatch(/^goald did not load.*goalctl init/);
  });

  test('a fork of a session is held to the baseline from before the fork', async () => {
    const world = await openWorld(pi);
    const snooze = { goald: { name: 'snooze_goal', args: { duration: '5m', reason: 'a build' } } };
    const weaken = { write: { path: 'total.test.js', content: "console.log('fine');\n" } };
    world.model.play(snooze, { say: 'Waiting.' }, weaken, CLAIM, CLAIM);
    await print(world, `/goal set ${STATEMENT} --check "npm test" --session --start`);
    const [original] = (await world.status()).session_goals;
    await print(world, '--fork', original.session, 'Carry on');

    expect(world.model.requests[4].text).toContain('tests or checks changed since the goal was set');
    const fork = (await world.status()).session_goals.find(({ id }) => id !== original.id);
    expect(fork).toMatchObject({ statement: STATEMENT, status: 'blocked', blocked_kind: 'review' });
  });
});

describe('pi --mode rpc', () => {
  test('the client answers the dialog, gets a plain widget, and can abort during a slow check', async () => {
    const world = await openWorld(pi, { files: GATE_FILES });
    const gate = await openGate(world);
    world.model.play(propose(STATEMENT, GATE), CLAIM);
    const rpc = openRpc(world);
    rpc.send({ type: 'prompt', message: '/goal Fix the totals' });
    const { id, options } = await rpc.next(({ method }) => method === 'select');
    expect(options).toEqual(['Start', 'Edit', 'Cancel']);
    rpc.send({ type: 'extension_ui_response', id, value: 'Start' });

    await gate.started();
    const { widgetLines } = await rpc.next((line) => line.widgetLines?.[1]?.includes('checking'));
    expect(widgetLines).toEqual([`Goal active: ${STATEMENT}`, '0/1 met · checking: Tests pass']);
    await rpc.next(({ type, message }) => type === 'message_end' && message.stopReason === 'stop');
    await rpc.request({ type: 'abort' });
    expect(await rpc.next(({ type }) => type === 'agent_settled')).toMatchObject({ aborted: true });
    expect(world.model.requests).toHaveLength(2);
    await eventually(async () => !(await world.status()).sessions[0].mid_turn);
    expect(JSON.stringify(rpc.lines())).not.toContain('\\u001b');

    rpc.child.stdin.end();
    expect((await rpc.done).code).toBe(0);
    expect((await world.status()).alarm).toBeNull();
  });
});
