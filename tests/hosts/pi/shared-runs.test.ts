import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import { files, runsOf, toolResults } from '../support/shared-runs.ts';
import { CLAIM, FAILURE, FIX, openWorld, PROJECT } from '../support/world.ts';
import { pi } from './driver.ts';

const GATE = `export default (pi) =>
  pi.on('tool_call', ({ input }) => (input.command === 'npm test' ? { block: true, reason: 'Not here' } : undefined));`;

test("the agent's `npm test` is goald's run, but not while another extension may have a rule for it", async () => {
  const world = await openWorld(pi, { files, config: { runAhead: false } });
  await world.setGoal();
  world.model.play({ shell: 'npm test' }, FIX, { shell: 'npm test 2>&1 | tail -3' }, CLAIM);
  await pi.run(world, 'Get to work');

  const [failed, , passed] = toolResults(world);
  expect(failed).toContain(FAILURE);
  expect(failed).toContain('exited with code 1');
  expect(passed).toContain('1 passed');
  expect(world.model.requests.at(-1).text).not.toContain('--only');
  expect((await world.status()).goal.status).toBe('achieved');
  // The start, the agent's first run unless it joined that, and its second.
  expect(runsOf(world)).toMatch(/^G{2,3}$/);

  world.write({ 'total.js': PROJECT['total.js'] });
  writeFiles(world.home, { '.pi/agent/extensions/gate.js': GATE });
  await world.setGoal();
  world.model.play({ shell: 'npm test' }, FIX, CLAIM);
  await pi.run(world, 'Get to work');
  expect(toolResults(world)[0]).toContain('Not here');
});
