import { expect, test } from 'vitest';
import { files, runsOf } from '../support/shared-runs.ts';
import { CLAIM, FAILURE, FIX, type World } from '../support/world.ts';
import { CLAUDE, print, withGoal } from './driver.ts';

const toolResults = ({ model }: World) =>
  model.requests
    .at(-1)
    .body.messages.flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result')
    .map(({ content }) => JSON.stringify(content));

test("the agent's `npm test` is goald's run, with its output and exit code, and the Stop repeats nothing", async () => {
  const world = await withGoal({ files, config: { runAhead: false } });
  world.model.play({ shell: 'npm test' }, { shell: 'cat total.js' }, FIX, { shell: 'npm test 2>&1 | tail -3' }, CLAIM);
  // No rule allows `npm test`, so only the pre-approved command can have run.
  await world.exec([CLAUDE, '-p', 'Get to work', '--allowedTools', 'Write']);

  const results = toolResults(world);
  expect(results[0]).toContain('Exit code 1');
  expect(results[0]).toContain(FAILURE);
  expect(results[3]).toContain('1 passed');
  expect(JSON.stringify(world.model.requests.at(-1).body.messages)).not.toContain('--only');
  expect((await world.status()).goal.status).toBe('achieved');
  // The start, the agent's first run unless it joined that, and its second.
  expect(runsOf(world)).toMatch(/^G{2,3}$/);
});

test('a deny rule for the check still holds, from a file or from a flag', async () => {
  const world = await withGoal({ files }, '--max-stops', '9');
  const tries = [
    { shell: 'npm test' },
    { goald: { name: 'snooze_goal', args: { duration: '1h', reason: 'Denied' } } },
    CLAIM,
  ];
  world.model.play(...tries);
  await print(world, 'Get to work', ['--disallowedTools', 'Bash(npm test *)']);
  expect(toolResults(world)[0]).toMatch(/denied/i);

  world.write({ '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(npm test:*)'] } }) });
  world.model.play(...tries);
  await print(world, 'Get to work', ['--continue']);
  expect(toolResults(world)[2]).toMatch(/denied/i);
});
