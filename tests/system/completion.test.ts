import { expect, test } from 'vitest';
import { COMMANDS } from '../../client/commands/table.ts';
import { HOSTS } from '../../shared/goal/schema.ts';
import { goalctl } from '../support/project.ts';
import { scratchProject } from '../support/scratch.ts';

async function complete(line: string) {
  const words = `--words=goalctl ${line}`.replaceAll(' ', '\n');
  return Object.keys((await goalctl(scratchProject({ git: false }), ['completion', 'bash', words, '--json'])).json);
}

test('every command is offered once', async () => {
  expect(await complete('')).toEqual([...new Set(COMMANDS.map(({ name }) => name.split(' ')[0]))]);
});

test.each([
  ['unb', ['unblock']],
  ['task ', ['add', 'start', 'done', 'fail']],
  ['-C app --json daemon sta', ['start', 'status']],
  ['task add --f', ['--for']],
  ['set Fix it --max-t', ['--max-time', '--max-tokens']],
  ['init --host ', [...HOSTS]],
  ['alarm test re', ['regressed']],
  ['completion ', ['bash', 'zsh', 'fish']],
  ['import ', []],
  ['set --brief ', []],
  ['nonsense ', []],
])('after %j come %j', async (line, words) => {
  expect(await complete(line)).toEqual(words);
});

test('each shell has a script, and another shell is told which', async () => {
  const project = scratchProject({ git: false });
  for (const shell of ['bash', 'zsh', 'fish']) {
    expect((await goalctl(project, ['completion', shell])).out).toContain(`goalctl completion ${shell} --words`);
  }
  expect(await goalctl(project, ['completion', 'csh'])).toMatchObject({
    code: 2,
    err: expect.stringContaining('bash, zsh'),
  });
});
