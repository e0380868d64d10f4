import { expect, test } from 'vitest';
import { files, runsOf, toolResults } from '../support/shared-runs.ts';
import { CLAIM, FAILURE, FIX, openWorld } from '../support/world.ts';
import { opencode, serve } from './driver.ts';

test("the agent's `npm test` is goald's run, but a rule that denies it still holds", async () => {
  const config = JSON.stringify({ agent: { careful: { permission: { bash: { 'npm test': 'deny' } } } } });
  const world = await openWorld(opencode, {
    files: { ...files, 'opencode.json': config },
    config: { runAhead: false },
  });
  await world.setGoal();
  const session = await (await serve(world)).session();
  const snooze = { goald: { name: 'snooze_goal', args: { duration: '1h', reason: 'Denied' } } };
  world.model.play({ shell: 'npm test' }, snooze, CLAIM);
  await session.ask('Get to work', { agent: 'careful' });
  expect(toolResults(world)[0]).toContain('prevents you from using');

  const inFolder = { tool: { name: 'bash', args: { command: 'npm test', workdir: world.root } } };
  world.model.play(inFolder, FIX, { shell: 'npm test 2>&1 | tail -3' }, CLAIM);
  await session.ask('Carry on', { agent: 'build' });
  await world.goalctl('wait');
  const [failed, passed] = (await session.messages())
    .flatMap(({ parts }) => parts)
    .flatMap(({ tool, state }) => (tool === 'bash' && state.status === 'completed' ? state : []));
  expect(failed).toMatchObject({ output: expect.stringContaining(FAILURE), metadata: { exit: 1 } });
  expect(passed).toMatchObject({ output: expect.stringContaining('1 passed'), metadata: { exit: 0 } });
  // The start, and the agent's two runs.
  expect(runsOf(world)).toBe('GGG');
});
