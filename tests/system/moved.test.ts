import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { builtProject } from '../support/built.ts';
import { SAMPLE, writeFiles } from '../support/scratch.ts';

const TEST = "test('adds', () => expect(add(2, 3)).toBe(5));\n";

async function withGoal() {
  const project = builtProject({ files: { ...SAMPLE, 'add.test.js': TEST } });
  const { id } = await project.set();
  await project.startWork();
  return { project, id, cwd: `${project.base}/renamed` };
}

test('a renamed project keeps its goal, its history and its baseline', async () => {
  const { project, id, cwd } = await withGoal();
  project.write({ 'add.test.js': '' });
  fs.renameSync(project.root, cwd);
  const stops = await Promise.all([1, 2, 3].map((n) => project.hook('UserPromptSubmit', { prompt: `${n}` }, { cwd })));
  expect(stops.map(({ notice }) => notice)).toEqual([undefined, undefined, undefined]);
  const { goal, draft } = await project.status({ cwd });
  expect({ goal, draft }).toMatchObject({ goal: { id, status: 'active' }, draft: null });
  expect(fs.readFileSync(goal.criteria[0].result.log, 'utf8')).toContain('broken');
  expect((await project.run('goalctl', ['history', id], { cwd })).out).toContain('Fix the app');
  writeFiles(cwd, { 'app.txt': 'fixed' });
  expect((await project.stop({}, { cwd })).hold).toContain('add.test.js');
});

test('a copy inherits no approval, even once the original is gone', async () => {
  const { project, cwd } = await withGoal();
  execFileSync('cp', ['-a', project.root, cwd]);
  expect(await project.status({ cwd })).toMatchObject({ goal: null, draft: { source: 'file' } });
  expect((await project.status()).goal.status).toBe('active');
  await project.kill('SIGTERM');
  fs.rmSync(project.root, { recursive: true });
  expect((await project.status({ cwd })).goal).toBeNull();
});

test('the goal follows the folder when a clone has taken its old path', async () => {
  const { project, id, cwd } = await withGoal();
  await project.kill('SIGTERM');
  fs.renameSync(project.root, cwd);
  execFileSync('git', ['clone', '-q', cwd, project.root]);
  await project.ctl('daemon', 'start');
  expect((await project.status()).goal).toBeNull();
  expect((await project.status({ cwd })).goal).toMatchObject({ id, status: 'active' });
});

test('two projects that swap their names keep their own goals', async () => {
  const { project, id, cwd } = await withGoal();
  writeFiles(cwd, SAMPLE);
  await project.run('goalctl', ['set', 'Fix the other', '--check', './check.sh'], { cwd });
  await project.run('goalctl', ['daemon', 'stop'], { cwd });
  await project.kill('SIGTERM');
  fs.renameSync(cwd, `${project.base}/aside`);
  fs.renameSync(project.root, cwd);
  fs.renameSync(`${project.base}/aside`, project.root);
  expect((await project.status({ cwd })).goal.id).toBe(id);
  expect((await project.status()).goal.statement).toBe('Fix the other');
});

const hasSecondDisk = fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync('/tmp').dev;

test.runIf(hasSecondDisk)('a project that is moved to another disk keeps its goal', async () => {
  const { project, id } = await withGoal();
  const disk = fs.mkdtempSync('/dev/shm/goald-test-');
  onTestFinished(() => fs.rmSync(disk, { recursive: true, force: true }));
  await project.kill('SIGTERM');
  execFileSync('mv', [project.root, disk]);
  expect((await project.status({ cwd: `${disk}/project` })).goal).toMatchObject({ id, status: 'active' });
});
