import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../shared/goal/schema.ts';
import { openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE, type ScratchOptions } from '../support/scratch.ts';

const SETTINGS = '.claude/settings.local.json';
const exists = ({ root }: Project, file: string) => fs.existsSync(`${root}/${file}`);
const problems = async (project: Project) => (await project.ctl('status', '--json')).json.problems.join('\n');
const notes = (project: Project, kind: string) =>
  project.history().flatMap(({ action, note }) => (action === kind ? note : []));

async function connected(options?: ScratchOptions, hosts: readonly string[] = ['claude']) {
  const project = await openProject(options);
  const { json } = await project.ctl('init', '--json', ...hosts.flatMap((host) => ['--host', host]));
  await project.set();
  const files: string[] = json.changes.map(({ file }) => file).filter((file) => !file.startsWith('.git/'));
  return { project, files };
}

describe('deleted hooks', () => {
  test('come back after `git clean -xfd`, for every host, and `uninstall` still takes them out for good', async () => {
    const { project, files } = await connected({}, HOSTS);
    const before = files.map(project.read);
    project.git('clean', '-xfd');
    await project.pass(2_000);
    await eventually(() => notes(project, 'warning').some((note) => note.includes('put back')));
    expect(files.map(project.read)).toEqual(before);
    expect([await problems(project), project.git('status', '--porcelain').toString()]).toEqual(['', '']);

    await project.ctl('uninstall');
    await project.restart();
    await project.pass(4_000);
    expect(await problems(project)).toBe('');
    await project.stopDaemon();
    expect(files.filter((file) => exists(project, file))).toEqual([]);
  });

  test('come back without what else the file held, and only once a goal is live', async () => {
    const project = await openProject();
    project.write({ [SETTINGS]: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./theirs.sh"}]}]}}' });
    await project.ctl('init', '--host', 'claude');
    project.git('clean', '-xfd');
    await project.pass(4_000);
    expect(exists(project, SETTINGS)).toBe(false);
    await project.set();
    await eventually(() => exists(project, SETTINGS));
    expect(project.read(SETTINGS)).toContain('goald-hook');
    expect(project.read(SETTINGS)).not.toContain('theirs');
  });

  test('are named in the status with the daemon down, and the next daemon puts them back', async () => {
    const { project } = await connected();
    await project.stopDaemon();
    project.remove('.claude');
    expect(await problems(project)).toContain(`hooks are missing from ${SETTINGS}`);
    await project.restart();
    await project.pass(1_000);
    await eventually(() => exists(project, SETTINGS));
  });

  test('are not written through a symlink that leads out of the project', async () => {
    const { project } = await connected();
    project.remove('.claude');
    fs.mkdirSync(`${project.home}/elsewhere`);
    fs.symlinkSync(`${project.home}/elsewhere`, `${project.root}/.claude`);
    await project.pass(2_000);
    await eventually(() => project.logs().some(({ msg }) => msg.includes('could not put')));
    await project.pass(20_000);
    expect(await problems(project)).toContain(`hooks are missing from ${SETTINGS}`);
    expect(fs.readdirSync(`${project.home}/elsewhere`)).toEqual([]);
  });

  test('in a tracked file are left to the user, who is called once, until they are back', async () => {
    const file = '.gemini/settings.json';
    const { project } = await connected({ files: { ...SAMPLE, [file]: '{}\n' } }, ['gemini']);
    await project.worker();
    project.git('reset', '--hard');
    await project.pass(50_000);
    expect(await problems(project)).toContain(`hooks are missing from ${file}`);
    expect(notes(project, 'stalled')).toEqual([]);
    await project.pass(100_000);
    expect(notes(project, 'stalled')).toEqual([expect.stringContaining('goalctl init')]);
    expect(project.read(file)).toBe('{}\n');
    await project.ctl('init');
    await project.pass(2_000);
    expect(await project.status()).toMatchObject({ alarm: null, problems: [] });
  });
});

describe('a stash', () => {
  test.each(['running', 'restarted'])('of all files can be popped, with the daemon %s', async (daemon) => {
    const { project, files } = await connected({}, HOSTS);
    project.git('stash', '--all');
    // It need not be the newest.
    project.write({ 'app.txt': 'other work' });
    project.git('stash');
    if (daemon === 'restarted') await project.restart();
    await project.ctl('pause');
    await project.pass(20_000);
    expect(await problems(project)).toMatch(/stash holds the context file[\s\S]*stash holds goald's hooks/);
    expect([...files, '.goald'].filter((file) => exists(project, file))).toEqual([]);

    project.git('stash', 'pop', 'stash@{1}');
    await project.pass(2_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'paused' }, draft: null, problems: [] });
    expect(project.context().state.goal.status).toBe('paused');
    expect(notes(project, 'warning')).toEqual([]);
  });

  test('that is dropped lets the files come back', async () => {
    const { project } = await connected();
    project.git('stash', '--all');
    await project.pass(2_000);
    project.git('stash', 'drop');
    await project.pass(8_000);
    await eventually(() => exists(project, SETTINGS));
    expect(project.context().state.goal.status).toBe('active');
    expect(await problems(project)).toBe('');
  });

  test('of other files keeps nothing away', async () => {
    const { project } = await connected();
    project.write({ 'app.txt': 'other work', 'new.txt': '' });
    project.git('stash', '-u');
    project.git('clean', '-xfd');
    await project.pass(2_000);
    await eventually(() => exists(project, SETTINGS));
    expect(project.context().state.goal.status).toBe('active');
  });

  test.each([
    ['untracked', {}, ['-u']],
    ['tracked', { 'team/context.json': '{}\n' }, []],
  ])('of an %s context file of your choice can be popped', async (_kind, files, flags) => {
    const project = await openProject({ config: { contextFile: 'team/context.json' }, files: { ...SAMPLE, ...files } });
    await project.set();
    project.git('stash', ...flags);
    await project.ctl('note', 'meanwhile');
    await project.pass(10_000);
    project.git('stash', 'pop');
    await project.pass(2_000);
    expect(project.read('team/context.json')).toContain('meanwhile');
    expect(await project.status()).toMatchObject({ draft: null, problems: [] });
  });
});
