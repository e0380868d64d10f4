import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject } from '../support/project.ts';
import { CHECKOUT } from './runner.ts';

const CONFIG = `repos:
  - repo: local
    hooks:
      - { id: slow, name: slow, entry: ${GATE}, language: system, always_run: true, pass_filenames: false }
`;

/** pre-commit sets unstaged edits aside while its hooks run, and puts them back only if it ends by itself. */
async function withUnstagedEdit() {
  const files = { ...GATE_FILES, '.pre-commit-config.yaml': CONFIG, 'app.txt': 'old\n' };
  const project = await openProject({
    files,
    env: { PATH: `${CHECKOUT}/.cache/installers/bin:${dirname(process.execPath)}:/usr/bin:/bin` },
  });
  const gate = await openGate(project);
  await project.ctl('set', 'Make the hooks pass', '--check', 'pre-commit run');
  (await gate.started()).finish(1);
  await project.until(({ evaluating }) => !evaluating);
  const agent = await project.worker();
  await agent.edit({ 'app.txt': 'new\n' });
  return { project, gate, agent };
}

test('pre-commit does not run ahead of an agent, whose next command finds its edit in place', async () => {
  const { project, gate, agent } = await withUnstagedEdit();
  await project.pass(5_000);
  let seen = '';
  await agent.shell('npm run build', () => (seen = project.read('app.txt')));
  expect([seen, gate.runs]).toEqual(['new\n', 1]);
});

test("another session's command waits until pre-commit has put the edit back", async () => {
  const { project, gate, agent } = await withUnstagedEdit();
  const stop = agent.stop();
  const run = await gate.started();
  expect(project.read('app.txt')).toBe('old\n');
  let seen = '';
  const arrived = project.arrival();
  const command = project.session('other').shell('npm run build', () => (seen = project.read('app.txt')));
  await arrived;
  await project.settle();
  run.finish(1);
  await command;
  expect(seen).toBe('new\n');
  await project.ctl('pause');
  await stop;
});

test.each([['pause'], ['abandon', 'no longer wanted', '--yes']])(
  '%s in the middle of pre-commit loses no edit',
  async (...command) => {
    const { project, gate, agent } = await withUnstagedEdit();
    const stop = agent.stop();
    const run = await gate.started();
    await project.ctl(...command);
    await Promise.all([run.ended, stop]);
    await project.stopDaemon();
    expect(project.read('app.txt')).toBe('new\n');
    expect(existsSync(`${project.root}/.git/index.lock`)).toBe(false);
  },
);
