import fs from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { goalctl } from '../support/project.ts';
import { scratchProject, writeFiles } from '../support/scratch.ts';

/** A project whose `systemctl` records its calls, and fails at the one named. Real units are in tests/systemd. */
function project(failsAt = 'nothing', name?: string) {
  const scratch = scratchProject({ name });
  const { home, paths } = scratch;
  const script = `#!/bin/sh\necho "$*" >> "$HOME/calls"\n[ "$2" != ${failsAt} ] || { echo 'No bus' >&2; exit 1; }\n`;
  writeFiles(home, { 'bin/systemctl': script });
  const folder = `${home}/.config/systemd/user`;
  return {
    ...scratch,
    unit: `goald@${basename(paths.runtime)}`,
    ctl: (...args: string[]) => goalctl(scratch, args),
    calls: () => fs.readFileSync(`${home}/calls`, 'utf8'),
    units: () => (fs.existsSync(folder) ? fs.readdirSync(folder) : []),
  };
}

test('install stops a running daemon, and enables the socket', async () => {
  const { ctl, calls, units, unit, paths } = project();
  await ctl('daemon', 'start');
  expect((await ctl('service', 'install')).code).toBe(0);
  expect(fs.existsSync(paths.pid)).toBe(false);
  expect(calls()).toContain(`daemon-reload\n--user enable --now ${unit}.socket\n--user start ${unit}.service\n`);
  expect(units()).toEqual(['goald@.service', 'goald@.socket', `${unit}.service.d`, `${unit}.socket.d`]);
});

test("the templates stay until the last project's service goes", async () => {
  const { ctl, units, base, calls, unit } = project();
  fs.mkdirSync(`${base}/second`);
  await ctl('service', 'install');
  await ctl('service', 'install', '-C', `${base}/second`);
  expect((await ctl('service', 'uninstall')).out).toContain('is removed');
  expect(calls()).toMatch(new RegExp(`stop ${unit}.socket ${unit}.service\n--user daemon-reload\n$`));
  expect(units()).toHaveLength(4);
  expect((await ctl('uninstall', '-C', `${base}/second`)).out).toContain('service is removed');
  expect(units()).toEqual([]);
  expect((await ctl('service', 'uninstall')).out).toContain('has no service');
});

test.each([
  ['show-environment', 'No systemd user manager answers (No bus)'],
  ['start', 'systemd did not start the service (No bus)'],
])('when systemctl fails at %s, install says so and leaves no unit', async (step, message) => {
  const { ctl, units } = project(step);
  expect(await ctl('service', 'install')).toMatchObject({ code: 3, err: expect.stringContaining(message) });
  expect(units()).toEqual([]);
});

test('a path cannot add lines to a unit', async () => {
  const { ctl, units } = project('nothing', 'a\nExecStartPre=x');
  expect(await ctl('service', 'install')).toMatchObject({ code: 2, err: expect.stringContaining('control character') });
  expect(units()).toEqual([]);
});
