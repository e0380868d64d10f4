import { expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../../support/gate.ts';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT, type World, type WorldOptions } from '../support/world.ts';
import { opencode, serve } from './driver.ts';

/** A session stays in its turn until goald has answered how that turn ended, and for longer if it is held. */
const letGo = (world: World) =>
  eventually(async () => (await world.status()).sessions.every(({ mid_turn }) => !mid_turn));

async function withGoal(options?: WorldOptions) {
  const world = await openWorld(opencode, options);
  await world.setGoal();
  const server = await serve(world);
  const until = (holds: (status: any) => unknown) => eventually(async () => holds(await world.status()));
  return { world, model: world.model, server, session: await server.session(), until };
}

test('the plan agent, a ! command, /compact and an API error bring no continuation', async () => {
  const { world, model, session, until } = await withGoal();
  model.play({ say: 'A plan.' }, { error: { status: 401, message: 'The key has expired' } });
  await session.ask('Make a plan', { agent: 'plan' });
  await letGo(world);
  await session.post('shell', { agent: 'build', command: 'ls' });
  await session.post('summarize', { providerID: 'scripted', modelID: 'usual' });
  await letGo(world);
  expect(model.requests).toHaveLength(1);

  await session.ask('Get to work');
  await until(({ alarm }) => alarm);
  await letGo(world);
  expect(model.requests).toHaveLength(2);
  expect(await world.status()).toMatchObject({
    goal: { status: 'active', usage: { stops: 0 } },
    alarm: { kind: 'stalled', reason: expect.stringContaining('The key has expired') },
  });
});

test("a subagent is not told the goal or continued, and acts in its session's name", async () => {
  const { world, model, session, until } = await withGoal();
  const task = { name: 'task', args: { description: 'Look', prompt: 'Look around', subagent_type: 'general' } };
  model.play({ tool: task }, { shell: 'echo "id=$OPENCODE_SESSION_ID"' }, { shell: 'rm -r .goald' }, CLAIM, FIX, CLAIM);
  await session.ask('Get to work');
  await until(({ goal }) => goal.status === 'achieved');

  expect(model.requests).toHaveLength(6);
  const subagent = model.requests[3].text;
  expect(subagent).not.toContain(STATEMENT);
  expect(subagent).toContain(`id=${session.id}`);
  expect(subagent).toContain('goald refused this');
  expect(await world.status()).toMatchObject({
    goal: { usage: { stops: 0, tokens: 6 * 120 } },
    sessions: [{ id: session.id }],
  });
});

test('each request begins with the one before, under the same model, and titles are not told the goal', async () => {
  const { world, model, session, until } = await withGoal();
  await world.goalctl('task', 'add', 'Look at the sign');
  const patchText = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+${FIX.write.content}*** End Patch`;
  const patch = (path: string) => ({ tool: { name: 'apply_patch', args: { patchText: patchText(path) } } });
  const compaction = { shell: 'ls', usage: { input: 99_000 } };
  model.play(CLAIM, patch('.opencode/plugins/goald.js'), compaction, CLAIM, patch('total.js'), CLAIM);
  await session.ask('Get to work', { model: { providerID: 'scripted', modelID: 'gpt-5-scripted' } });
  await until(({ goal }) => goal.status === 'achieved');

  const bodies = model.requests.map(({ body }) => body);
  expect(bodies.map((body) => body.model)).toEqual(Array(6).fill('gpt-5-scripted'));
  for (const index of [1, 2, 4, 5]) {
    const before = bodies[index - 1].messages;
    expect(bodies[index].messages.slice(0, before.length)).toEqual(before);
  }
  const systems = bodies.map(({ messages }) => JSON.stringify(messages.filter(({ role }) => role === 'system')));
  expect(new Set(systems).size).toBe(1);
  expect(systems[0]).toContain(STATEMENT);
  for (const index of [0, 3]) expect(JSON.stringify(bodies[index].messages.at(-1))).toContain('Look at the sign');
  expect(model.requests[2].text).toContain('goald refused this');
  expect(model.sideRequests).toHaveLength(2);
  for (const { body } of model.sideRequests) expect(body.messages[0].content).not.toContain(STATEMENT);
  expect(model.sideRequests.flatMap(({ body }) => body.messages).filter(({ role }) => role === 'system')).toHaveLength(
    2,
  );
});

test("a slow check's continuation outlasts /goal status, and is dropped once the user speaks, aborts or pauses", async () => {
  const world = await openWorld(opencode, { files: GATE_FILES });
  const { model } = world;
  const gate = await openGate(world);
  await world.goalctl('set', STATEMENT, '--check', GATE, '--allow');
  (await gate.started()).finish(1);
  const session = await (await serve(world)).session();
  let edits = 0;
  /** Ends a turn on changed files, so that its stop has to wait. */
  const change = () => {
    world.write({ 'notes.txt': String(++edits) });
    return CLAIM;
  };
  const failAfter = async (action: () => Promise<unknown>) => {
    const run = await gate.started();
    await action();
    run.finish(1, `failure ${edits}`);
    await run.ended;
  };
  const thinking = hang();
  model.play(change, change, thinking.step, change);

  await session.ask('Get to work');
  await failAfter(() => session.goal('status'));
  await failAfter(() => session.send('Wait, one question').then(() => thinking.reached));
  expect(model.requests[1].text).toContain('failure 1');
  thinking.release({ say: 'An answer.' });
  model.play(change);
  await failAfter(async () => {
    await session.idle();
    await session.interrupt();
    // OpenCode answers the abort before it tells its plugins.
    await letGo(world);
  });
  expect(model.requests).toHaveLength(4);
  expect(model.requests[2].text).not.toContain('failure 2');

  await session.ask('Carry on');
  await failAfter(() => session.goal('pause'));
  await letGo(world);
  expect(model.requests).toHaveLength(5);
  expect((await world.status()).goal).toMatchObject({ status: 'paused', usage: { stops: 2 } });
});

test('a permission prompt that nobody answers calls the user, and refusing it ends the turn', async () => {
  const config = { limits: { permissionWait: '1s' } };
  const files = { 'opencode.json': JSON.stringify({ permission: { bash: 'ask' } }) };
  const { world, model, server, session, until } = await withGoal({ config, files });
  model.play({ shell: 'touch deployed' });
  await session.send('Get to work');
  const reason = await until(({ alarm }) => alarm?.reason);
  expect(reason).toContain('A permission prompt waits for your answer. bash: touch deployed');

  const [{ id }] = await server.api('GET', '/permission');
  await server.api('POST', `/permission/${id}/reply`, { reply: 'reject' });
  await letGo(world);
  expect(model.requests).toHaveLength(1);
  expect(await world.status()).toMatchObject({ goal: { status: 'active' }, alarm: null });
});

test('a fork takes the goal over, its old tokens are not counted again, and disposal ends it', async () => {
  const { world, model, server, session, until } = await withGoal();
  const thinking = hang();
  model.play(CLAIM, thinking.step, CLAIM, { goald: { name: 'snooze_goal', args: { duration: '1h', reason: 'CI' } } });
  await session.send('Get to work');
  await thinking.reached;
  await session.interrupt();
  const fork = server.sessionAt((await session.post('fork')).id);
  await fork.ask('Carry on here');
  await until(({ goal, sessions }) => goal.snooze && !sessions[0].mid_turn);
  expect(await world.status()).toMatchObject({
    goal: { usage: { stops: 2, tokens: 4 * 120 } },
    sessions: [{ id: fork.id, role: 'worker' }],
  });

  await server.api('POST', '/instance/dispose');
  await until(({ sessions }) => sessions.every(({ ended }) => ended));
  expect((await world.status()).alarm).toBeNull();
});
