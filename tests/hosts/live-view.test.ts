import { expect, test } from 'vitest';
import { AWAIT_GO, FIX, runsProject } from '../support/runs.ts';
import { PROGRAMS, writeFiles } from '../support/scratch.ts';
import { openTerminal } from './support/terminal.ts';

// It needs no host, only this suite's terminal.

test('Enter in the live view leaves no stale line, and the terminal echoes again afterwards', async () => {
  const project = runsProject();
  const { base, root, home, env } = project;
  const agent = project.agent(`${AWAIT_GO}; ${FIX}`);
  const run = `node ${PROGRAMS}/goalctl.cjs run "Fix the app" --check ./check.sh --agent ${agent} --yes`;
  const terminal = await openTerminal(['sh', '-c', `${run}; stty -a; cat`], { base, cwd: root, env });
  await terminal.waitFor('fix-app  working');
  await terminal.press('Enter', 'Enter');
  writeFiles(home, { go: '' });
  const screen = await terminal.waitFor(/ -?echo /);
  expect(screen.match(/^fix-app {2}\w+/gm)).toEqual(['fix-app  proven']);
  expect(screen).toContain(' echo ');
});
