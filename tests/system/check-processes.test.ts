import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCommand } from '../../daemon/checks/command.ts';
import { systemClock } from '../../daemon/runtime/clock.ts';
import { parsePs } from '../../shared/processes/process-list.ts';
import { Reaper } from '../../shared/processes/reaper.ts';
import { builtProject } from '../support/built.ts';
import { eventually, isAlive, type Scratch, scratchProject } from '../support/scratch.ts';

/** `node detach.cjs HOW [WORD]` starts a server in a session of its own, and exits once it listens. */
const FILES = {
  'server.cjs': `
    const [how, file] = process.argv.slice(2);
    if (how === 'stubborn') process.on('SIGTERM', () => {});
    const server = require('net').createServer((socket) => { console.log('served'); socket.end(); });
    server.listen(0, '127.0.0.1', () => {
      require('fs').writeFileSync(file, JSON.stringify({ pid: process.pid, port: server.address().port }));
      process.send?.('up');
    });`,
  'detach.cjs': `
    const [how, ...words] = process.argv.slice(2);
    const options = { detached: how !== 'attached', env: how === 'bare' ? {} : process.env };
    require('child_process').fork('server.cjs', [how, process.env.HOME + '/server', ...words], options)
      .on('message', () => process.exit());`,
  'visit.cjs': `
    const { port } = JSON.parse(require('fs').readFileSync(process.env.HOME + '/server'));
    const visit = (next) => require('net').connect(port, '127.0.0.1').on('close', next).resume();
    visit(() => visit(() => {}));`,
  'hang.sh': '#!/bin/sh\nnode detach.cjs "$1"\nsleep 600\n',
};
const WAYS = ['attached', 'detached', 'stubborn', ...(existsSync('/usr/bin/prlimit') ? ['bare'] : [])];

async function serverOf({ home }: Scratch) {
  const file = `${home}/server`;
  const server = JSON.parse(await eventually(() => existsSync(file) && readFileSync(file, 'utf8')));
  onTestFinished(() => void (isAlive(server.pid) && process.kill(server.pid, 'SIGKILL')));
  return server as { pid: number; port: number };
}

function run({ root, env }: Scratch, command: string, signal = new AbortController().signal) {
  const reaper = new Reaper();
  const options = { cwd: root, env, timeoutMs: 50_000, lowPriority: false, signal, clock: systemClock, reaper };
  return runCommand(command, options).finally(() => reaper.close());
}

describe('what a check starts', () => {
  test.each(WAYS)('a %s server has ended, and its port is free, when the command resolves', async (how) => {
    const project = scratchProject({ files: FILES, git: false });
    expect((await run(project, `node detach.cjs ${how}`)).end).toEqual({ kind: 'exited', code: 0 });
    const { pid, port } = await serverOf(project);
    expect(isAlive(pid)).toBe(false);
    const next = createServer().listen(port, '127.0.0.1');
    await once(next, 'listening');
    next.close();
  });

  test.each(['attached', 'detached'])('a %s server runs on for the next step, and can still print', async (how) => {
    const project = scratchProject({ files: FILES, git: false });
    const { end, text } = await run(project, `node detach.cjs ${how} && node visit.cjs`);
    expect(end).toEqual({ kind: 'exited', code: 0 });
    expect(text).toContain('served');
    expect(isAlive((await serverOf(project)).pid)).toBe(false);
  });

  test("a cancel ends a detached server, and neither another check's nor a stranger's", async () => {
    const [mine, other] = [scratchProject({ files: FILES, git: false }), scratchProject({ files: FILES, git: false })];
    const [stopMine, stopOther] = [new AbortController(), new AbortController()];
    const runs = [run(mine, './hang.sh detached', stopMine.signal), run(other, './hang.sh detached', stopOther.signal)];
    const stranger = spawn('sleep', ['600'], { cwd: mine.root, env: mine.env, detached: true });
    onTestFinished(() => void stranger.kill());
    const pids = [(await serverOf(mine)).pid, (await serverOf(other)).pid, stranger.pid as number];
    stopMine.abort();
    await runs[0];
    expect(pids.map(isAlive)).toEqual([false, true, true]);
    stopOther.abort();
    await runs[1];
  });

  test('a cancelled script is left to clean up', async () => {
    const script = '#!/bin/bash\ntrap "sleep 0.2; rmdir lock" EXIT\nmkdir lock\nsleep 600\n';
    const project = scratchProject({ files: { 'locked.sh': script }, git: false });
    const stop = new AbortController();
    const running = run(project, './locked.sh', stop.signal);
    await eventually(() => existsSync(`${project.root}/lock`));
    stop.abort();
    await running;
    expect(existsSync(`${project.root}/lock`)).toBe(false);
  });

  test('a shared build daemon is left running', async () => {
    const project = scratchProject({ files: FILES, git: false });
    await run(project, 'node detach.cjs detached org.gradle.launcher.daemon.bootstrap.GradleDaemon');
    expect(isAlive((await serverOf(project)).pid)).toBe(true);
  });

  test.each(['abandon', 'SIGTERM', 'SIGKILL'] as const)('a detached server does not outlive %s', async (ending) => {
    const project = builtProject({ files: FILES });
    const criteria = [{ description: 'hangs', verify_command: `./hang.sh ${WAYS.at(-1)}` }];
    await project.ctl('set', 'x', '--check', 'true');
    await project.rpc('goal.set', { statement: 'x', criteria, replace: true });
    const { pid } = await serverOf(project);
    await (ending === 'abandon' ? project.ctl('abandon', 'no more', '--yes') : project.kill(ending));
    await eventually(() => !isAlive(pid));
  });

  test.each(['pause', 'SIGKILL'] as const)('a script of several steps runs its trap after %s', async (ending) => {
    const script = '#!/bin/sh\nmkdir lock\ntrap "rmdir lock" EXIT\ntouch began\nsleep 600\nsleep 600\n';
    const project = builtProject({ files: { 'locking.sh': script } });
    await project.ctl('set', 'x', '--check', 'true');
    const criteria = [{ description: 'locks', verify_command: './locking.sh' }];
    await project.rpc('goal.set', { statement: 'x', criteria, replace: true });
    await eventually(() => existsSync(`${project.root}/began`));
    await (ending === 'pause' ? project.ctl('pause') : project.kill(ending));
    await expect(eventually(() => !existsSync(`${project.root}/lock`))).resolves.toBe(true);
  });

  test('where there is no /proc, ps tells the same', () => {
    const [listed, ...rest] = parsePs(
      '  41     1    41 Ss   Mon Jan  4 09:05:00 2027     node a.js PATH=/bin MARK=1\n' +
        '  42    41    41 Z    Mon Jan  4 09:05:01 2027     (node)\n',
    );
    expect(rest).toEqual([]);
    expect(listed).toMatchObject({ pid: 41, parent: 1, group: 41, startedAt: 'Mon Jan  4 09:05:00 2027' });
    expect([listed?.commandLine(), listed?.environment().includes('MARK=1')]).toEqual(['node a.js', true]);
  });
});
