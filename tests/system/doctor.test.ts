import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openProject, type Project } from '../support/project.ts';
import { PROGRAMS, writeFiles } from '../support/scratch.ts';

const SETTINGS = '.claude/settings.local.json';

async function connected(options?: Parameters<typeof openProject>[0]) {
  const project = await openProject(options);
  writeFiles(project.home, { 'bin/goalctl': '#!/bin/sh\n' });
  await project.ctl('init', '--host', 'claude');
  return project;
}

/** The exit code, and all that is not well. */
async function doctor({ ctl }: Pick<Project, 'ctl'>) {
  const { code, json } = await ctl('doctor', '--json');
  const found = json.checks.filter(({ state }) => state !== 'ok');
  for (const { remedy } of found) expect(remedy).toBeTruthy();
  expect(json.ok).toBe(code === 0);
  return { code, found: found.map(({ state, subject, detail }) => `${state} ${subject}: ${detail}`).join('\n') };
}

const userSettings = (settings: object) => (project: Project) =>
  writeFiles(project.home, { '.claude/settings.json': JSON.stringify(settings) });

/** As if `init` had been run with another path. */
const repoint = (from: string, to: string) => (project: Project) => {
  for (const file of [`${project.root}/${SETTINGS}`, `${project.root}/.mcp.json`, project.paths.setup]) {
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(from, to.replace('~', project.home)));
  }
};

test('a sound setup passes', async () => {
  const project = await connected();
  expect(await doctor(project)).toEqual({ code: 0, found: '' });
  expect((await project.ctl('doctor')).out).toMatch(/^ok +audio +Plays through fake/m);
});

test('with no agent connected it fails, unless the plugin is on', async () => {
  const project = await openProject();
  expect(await project.ctl('doctor')).toMatchObject({ code: 1, out: expect.stringContaining('Run: goalctl init') });
  userSettings({ enabledPlugins: { 'goald@goald': true } })(project);
  expect((await doctor(project)).code).toBe(0);
});

test.each<[string, (project: Project) => unknown, number, RegExp]>([
  [
    'a removed hook',
    (p) => p.write({ [SETTINGS]: p.read(SETTINGS).replace('"Stop"', '"Stp"') }),
    1,
    /^fail .*settings\.local/,
  ],
  ['broken settings', (p) => p.write({ [SETTINGS]: '{' }), 1, /not valid JSON/],
  ['hooks turned off', userSettings({ disableAllHooks: true }), 1, /^fail Claude Code hooks: disableAllHooks/],
  ['tools turned off', userSettings({ disabledMcpjsonServers: ['goald'] }), 0, /^warn Claude Code tools/],
  ['a sandbox', userSettings({ sandbox: { enabled: true } }), 0, /^warn Claude Code sandbox/],
  ['an installation that is gone', repoint(PROGRAMS, '/gone/dist'), 1, /^fail .*\/gone\/dist.*is gone/],
  [
    'a Node that is gone',
    repoint(process.execPath, '/gone/node'),
    0,
    /^warn node: \/gone\/node is gone, and hooks use/,
  ],
  [
    'a bad project config',
    (p) => p.write({ '.goald/config.json': '{"gaurd": "all"}' }),
    1,
    /^fail project config.*gaurd/,
  ],
  ['a bad user config', (p) => writeFiles(p.home, { '.config/goald/config.json': '{' }), 1, /^fail user config/],
  ['a daemon that cannot start', (p) => p.stopDaemon(), 1, /^fail daemon: .*GOALD_NO_DAEMON/],
])('finds %s', async (_name, spoil, code, found) => {
  const project = await connected();
  await spoil(project);
  expect(await doctor(project)).toEqual({ code, found: expect.stringMatching(found) });
});

test('another copy of goald is only a warning, and init takes over from it', async () => {
  const project = await connected();
  writeFiles(project.home, { 'other/goalctl.cjs': '' });
  repoint(PROGRAMS, '~/other')(project);
  expect(await doctor(project)).toEqual({ code: 0, found: expect.stringContaining('another version or copy') });
  await project.ctl('init', '--host', 'claude');
  expect(await doctor(project)).toEqual({ code: 0, found: '' });
});

test('with no audio, it says so, and that nothing else reaches the user', async () => {
  const { found } = await doctor(await connected({ hasAudio: false }));
  expect(found).toMatch(/^warn audio: Audio is unavailable.*ffplay: not found.*\nwarn notify/);
});

test('it tries each notice', async () => {
  const project = await connected({ userConfig: { alarm: { mute: true }, notify: { command: ['false'] } } });
  expect(await doctor(project)).toEqual({
    code: 1,
    found: expect.stringMatching(/muted.*\nfail notify: The command notice/),
  });
});

test("from the agent's shell, it leaves the alarm alone", async () => {
  const project = await connected();
  await project.set();
  expect(await doctor(await project.worker())).toEqual({ code: 0, found: expect.stringMatching(/^warn alarm/) });
});
