import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, PROGRAMS, scratchProject, writeFiles } from '../support/scratch.ts';

const AWKWARD = 'my 100%h "$HOME" it\'s \\ here';

/** What systemd makes of the units, from its own dump. No manager can run here, so `systemctl` is a stand-in. */
function verify({ base, env }: ReturnType<typeof scratchProject>, ...units: string[]) {
  const run = (more: object) =>
    spawnSync('systemd-analyze', ['verify', '--user', '--recursive-errors=no', '--man=no', ...units], {
      env: { ...env, XDG_RUNTIME_DIR: base, ...more },
      encoding: 'utf8',
    });
  const { status, stdout, stderr, error } = run({});
  expect({ error, status, said: stdout + stderr }).toEqual({ status: 0, said: '' });
  return run({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout;
}

test('the templates pass as they are shipped', () => {
  const units = ['service', 'socket'].map((kind) => join(import.meta.dirname, `../../systemd/goald@.${kind}`));
  expect(verify(scratchProject(), ...units)).toContain('goald socket for project');
});

test("a project's units pass, and systemd reads awkward paths as they were meant", async () => {
  const project = scratchProject({ name: AWKWARD });
  const { base, home, env, paths, run } = project;
  writeFiles(home, { 'bin/systemctl': '#!/bin/sh\n' });
  Object.assign(env, {
    PATH: `${env.PATH}:/${AWKWARD}`,
    GOALD_RUNTIME_DIR: `${base}/r 5%h`,
    XDG_STATE_HOME: `${base}/s`,
  });
  const { service, socket } = (await run('goalctl', ['service', 'install', '--json'])).json;

  const dump = verify(project, service, socket);
  expect(dump).toContain(`ListenStream: ${base}/r 5%h/${basename(paths.runtime)}/socket\n`);
  expect(dump).toMatch(/SocketMode: 0600\s+DirectoryMode: 0700/);
  for (const name of ['PATH', 'GOALD_RUNTIME_DIR', 'XDG_STATE_HOME']) {
    expect(dump).toContain(`Environment: ${name}=${env[name]}\n`);
  }

  // The dump quotes the command for a shell. systemd turns $$ into $ only as it starts it.
  const line = /Command Line: (.*)/.exec(dump)?.[1];
  const script = spawnSync('sh', ['-c', `set -- ${line}; printf %s "$3"`], { encoding: 'utf8' }).stdout;
  const words = spawnSync('sh', ['-c', script.replaceAll('$$', '$').replace('exec ', "exec printf '%s\\n' ")], {
    encoding: 'utf8',
  });
  expect(words.stdout.trimEnd().split('\n')).toEqual([process.execPath, `${PROGRAMS}/goald.cjs`, '-C', project.root]);
});

test('the daemon answers under socket activation, and clients start no second one', async () => {
  const { root, env, paths, run, logs } = scratchProject({ name: AWKWARD });
  fs.mkdirSync(paths.runtime, { recursive: true, mode: 0o700 });
  const passed = Object.keys(env).flatMap((name) => ['-E', name]);
  const daemon = [process.execPath, `${PROGRAMS}/goald.cjs`, '-C', root];
  const activator = spawn('systemd-socket-activate', ['-l', paths.socket, ...passed, ...daemon], {
    env,
    stdio: 'ignore',
  });
  await eventually(() => fs.existsSync(paths.socket));

  const answers = await Promise.all([1, 2, 3, 4, 5].map(() => run('goalctl', ['daemon', 'start', '--json'])));
  expect((await run('goalctl', ['set', 'Fix the app', '--check', './check.sh'])).code).toBe(0);
  expect((await run('goalctl', ['check'])).out).toContain('app.txt says broken');
  expect(answers.map(({ json }) => json.pid)).toEqual(Array(5).fill(activator.pid));
  expect((await run('goald', [])).out).toContain('A daemon already serves');
  expect(logs().filter(({ msg }) => msg === 'started')).toMatchObject([{ activated: true }]);
});
