import fs from 'node:fs';
import { expect, test } from 'vitest';
import { builtProject } from '../support/built.ts';
import { openProject } from '../support/project.ts';
import { eventually, isAlive, SAMPLE } from '../support/scratch.ts';

test('only what is committed counts, and no result of the goal changes', async () => {
  const project = await openProject({ files: { ...SAMPLE, 'lib.sh': '#!/bin/sh\ncat lib.txt\n' } });
  await project.set('Fix it', '--check', './check.sh', '--check', './lib.sh', '--manual', 'It reads well');
  await project.ctl('pause');
  const before = await project.goal();
  project.write({ 'app.txt': 'fixed\n', 'lib.txt': 'forgotten' });
  project.git('commit', '-qam', 'fix');
  const forgotten = await project.ctl('verify');
  expect(forgotten.code).toBe(1);
  expect(forgotten.out).toMatch(/do not pass.*\[x\] .\/check.sh.*\[ \] .\/lib.sh.*no command.*lib.txt.*uncommitted/s);

  project.git('add', '-A');
  project.git('commit', '-qm', 'add');
  const { code, json } = await project.ctl('verify', '--json');
  const commit = project.git('rev-parse', 'HEAD').trim();
  expect({ code, ...json }).toMatchObject({ code: 0, passed: true, commit, has_uncommitted_changes: false });
  expect(await project.ctl('verify', 'main~2')).toMatchObject({ code: 1, out: expect.stringContaining('says broken') });
  expect(await project.goal()).toEqual(before);
  await eventually(() => fs.readdirSync(`${project.paths.state}/copies`).length === 0);
});

test('it works on a goal that has ended, and a full path to the project means the copy', async () => {
  const project = await openProject();
  await project.set('Fix it', '--check', `grep -q fixed ${project.root}/app.txt`);
  project.write({ 'app.txt': 'fixed\n' });
  await project.ctl('check');
  expect((await project.goal()).status).toBe('achieved');
  expect((await project.ctl('verify')).code).toBe(1);
  project.git('commit', '-qam', 'fix');
  expect((await project.ctl('verify')).code).toBe(0);
});

test('no goal, no git, no commit, an unknown revision and no command are each named', async () => {
  const project = await openProject({ git: false });
  const error = async (...args: string[]) => {
    const { code, err } = await project.ctl('verify', ...args);
    expect(code).toBeGreaterThan(1);
    return err;
  };
  expect(await error()).toContain('There is no goal to verify');
  await project.set();
  expect(await error()).toContain('is not in a git repository');
  project.git('init', '-q');
  expect(await error()).toContain('Commit your work first');
  project.git('add', '-A');
  project.git('commit', '-qm', 'start');
  for (const rev of ['mian', '--all', 'HEAD:app.txt', 'HEAD..HEAD', '^HEAD', 'f'.repeat(40)]) {
    expect(await error('--', rev)).toContain(`"${rev}" names no commit`);
  }
  await project.set('Write it', '--manual', 'It reads well', '--replace');
  expect(await error()).toContain('no command to run');
  expect(project.runs()).toBe(1);
});

test('a failing setup is shown with its telling lines, masked, and no check runs', async () => {
  const setup = '#!/bin/sh\necho "Error: the registry refused $REGISTRY_TOKEN"; exit 7\n';
  const project = await openProject({
    files: { ...SAMPLE, 'setup.sh': setup },
    env: { REGISTRY_TOKEN: 'k3Jx9QmZ7tLw' },
  });
  await project.set('Fix it', '--check', './check.sh', '--setup', './setup.sh');
  const { code, err } = await project.ctl('verify');
  expect(code).toBe(3);
  expect(err).toMatch(/The setup `.\/setup.sh` failed .*exit 7.*the registry refused \[redacted\].*--setup/s);
  expect(project.runs()).toBe(1);
});

test.for(['SIGKILL', 'SIGTERM'] as const)(
  'a daemon that gets %s during setup leaves no process or copy',
  async (signal) => {
    const setup = '#!/bin/sh\nsleep 600 &\necho $! > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; wait\n';
    const project = builtProject({ files: { ...SAMPLE, 'setup.sh': setup } });
    await project.set('Fix it', '--check', './check.sh', '--setup', './setup.sh');
    const verifying = project.ctl('verify');
    await eventually(() => fs.existsSync(`${project.home}/pid`));
    const pid = Number(project.read('../home/pid'));
    await project.kill(signal);
    expect((await verifying).code).not.toBe(0);
    await eventually(() => !isAlive(pid));
    await project.ctl('daemon', 'start');
    await eventually(() => !fs.existsSync(`${project.paths.state}/copies`));
  },
);
