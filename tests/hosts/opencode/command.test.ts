import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../../support/scratch.ts';
import { hang } from '../support/model.ts';
import { CLAIM, FIX, openWorld, STATEMENT } from '../support/world.ts';
import { OPENCODE, opencode, serve } from './driver.ts';

test('/goal sets, shows and pauses a goal with no request to the model, and runs nothing in its words', async () => {
  const world = await openWorld(opencode);
  const session = await (await serve(world)).session();
  await session.goal('Mind !`touch ran` and $1 --check "npm test"', { agent: 'plan' });
  await session.goal('', { agent: 'plan' });

  const { goal, daemon } = await world.status();
  expect(goal.statement).toBe('Mind !`touch ran` and $1');
  expect(readFileSync(`/proc/${daemon.pid}/cmdline`, 'utf8').split('\0')[0]).toBe(process.execPath);
  expect(existsSync(`${world.root}/ran`)).toBe(false);
  expect(await session.shown()).toContain('npm test');
  expect((await session.messages()).map(({ info }) => info.agent)).toEqual(['plan', 'plan']);
  expect(world.model.requests).toHaveLength(0);

  const thinking = hang();
  world.model.play(thinking.step);
  await session.send('/goal abandon is only text here');
  await thinking.reached;
  await session.goal('pause');
  thinking.release(CLAIM);
  await eventually(async () => (await session.shown()).includes('/goal pause'));
  expect(world.model.requests).toHaveLength(1);
  expect(world.model.requests[0].text).not.toContain('/goal Mind');
  expect((await world.status()).goal.status).toBe('paused');
});

test('the agent drafts a goal with its tool, and /goal approve starts the work', async () => {
  const world = await openWorld(opencode);
  const session = await (await serve(world)).session();
  const args = { statement: STATEMENT, criteria: [{ description: 'Tests pass', verify_command: 'npm test' }] };
  world.model.play({ goald: { name: 'propose_goal', args } }, { say: 'Drafted.' }, FIX, CLAIM);
  await session.goal('make the totals right');
  await eventually(async () => (await session.shown()).includes('Draft goal'));
  expect((await world.status()).goal).toBeNull();

  await session.goal('approve');
  await eventually(async () => (await session.shown()).includes('Goal achieved'));
  const { parameters } = world.model.requests[0].body.tools.find(
    (tool) => tool.function.name === 'propose_goal',
  ).function;
  expect(parameters.required).toEqual(['statement', 'criteria']);
});

test("with the opt-in, the first message is the session's goal until the session is deleted", async () => {
  const world = await openWorld(opencode, { userConfig: { opencode: { firstMessageIsGoal: true } } });
  const server = await serve(world);
  const session = await server.session();
  const claims = [{ id: 'c1', evidence: 'I read it through' }];
  world.model.play(CLAIM, { goald: { name: 'complete_goal', args: { claims } } }, CLAIM);
  await session.ask('Tidy the README');
  await eventually(async () => (await session.shown()).includes('ready for sign-off'));
  await session.ask('What time is it?');
  expect((await world.status()).session_goals).toMatchObject([
    { statement: 'Tidy the README', session: session.id, blocked_kind: 'review' },
  ]);

  const { code, err } = await world.exec([OPENCODE, 'session', 'delete', session.id]);
  expect(code, err).toBe(0);
  await eventually(async () => (await world.status()).session_goals.length === 0);
});

test('with goald gone, OpenCode works on and says so', async () => {
  const world = await openWorld(opencode);
  const stub = '.opencode/plugins/goald.js';
  world.write({ [stub]: world.read(stub).replace('opencode-plugin.cjs', 'removed.cjs') });
  world.model.play({ say: 'Hello there.' });
  const { code, out, err } = await world.exec([OPENCODE, 'run', 'Hello']);

  expect([code, out.trim()]).toEqual([0, 'Hello there.']);
  expect(err).toContain('goald could not be loaded');
});
