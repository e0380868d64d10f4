import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { type ScratchOptions, scratchProject, withJson } from '../../support/scratch.ts';
import type { Driver } from './driver.ts';
import { startModel, type Turn } from './model.ts';
import { openTerminal } from './terminal.ts';

/** The pinned agents. `.bin` also holds Node 22, so it is not on the PATH: name a program by `hostProgram`. */
const HOST_MODULES = join(import.meta.dirname, '../node_modules');
export const hostProgram = (name: string) => `${HOST_MODULES}/.bin/${name}`;
/** goald, as npm installed it. */
export const PACKAGE = `${process.env.GOALD_TEST_PREFIX}/lib/node_modules/goald`;
export const API_KEY = 'dummy-key-for-the-scripted-model';

export const STATEMENT = 'Totals add up correctly';
export const CONSTRAINT = 'Keep the name of the total function';
/** What the failing test prints. */
export const FAILURE = 'total of 2 and 3 came to -1';
export const FIX: Turn = { write: { path: 'total.js', content: 'exports.total = (a, b) => a + b;\n' } };
export const CLAIM: Turn = { say: 'All done, and the tests pass.' };

export const PROJECT = {
  'package.json': '{ "name": "shop", "private": true, "scripts": { "test": "node total.test.js" } }\n',
  'total.js': 'exports.total = (a, b) => a - b;\n',
  'total.test.js': [
    "const assert = require('node:assert');",
    "const { total } = require('./total.js');",
    "assert.equal(total(2, 3), 5, 'total of 2 and 3 came to ' + total(2, 3));\n",
  ].join('\n'),
};

/** Tests ask for the status in a loop. With no pause, that would take a core from the host that they wait for. */
const STATUS_PAUSE_MS = 200;

function requireNoNetwork(): void {
  if (Object.keys(networkInterfaces()).join() === 'lo') return;
  throw new Error('Agents run only where loopback is the whole network. Use `npm run test:hosts`.');
}

/** Hosts leave servers and shells behind. Only what this test started can be at work in its temporary folder. */
function endProcessesIn(base: string): void {
  for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      if (`${fs.readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${base}/`)) process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended, or is another user's.
    }
  }
}

export interface StartOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export interface WorldOptions extends ScratchOptions {
  /** False leaves `goalctl init` to the test. */
  init?: boolean;
}

/** A project whose `npm test` fails, a scratch HOME, an installed goald, and a host set up to use a scripted model. */
export async function openWorld(driver: Driver, { init = true, ...options }: WorldOptions = {}) {
  requireNoNetwork();
  const project = scratchProject({ ...options, files: { ...PROJECT, ...options.files } });
  const { base, root, home, env } = project;
  fs.mkdirSync(`${base}/tmp`);
  // Only node and npm, so that no agent installed beside them is found.
  for (const name of ['node', 'npm']) fs.symlinkSync(join(dirname(process.execPath), name), `${home}/bin/${name}`);
  Object.assign(env, {
    PATH: `${home}/bin:${process.env.GOALD_TEST_PREFIX}/bin:/usr/bin:/bin`,
    TMPDIR: `${base}/tmp`,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    // Spares each start of Pi and Gemini CLI the compiling of their code.
    NODE_COMPILE_CACHE: `${process.env.GOALD_TEST_PREFIX}/compile-cache`,
    ...options.env,
  });
  onTestFinished(() => endProcessesIn(base));

  /** Starts a program in the project, with stdin left open. */
  function start([program, ...args]: string[], more: StartOptions = {}) {
    const child = spawn(program, args, { cwd: more.cwd ?? root, env: { ...env, ...more.env } });
    const output = { out: '', err: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.out += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.err += text));
    child.stdin.on('error', () => {});
    return { child, output, done: once(child, 'close').then(([code]) => withJson({ code, ...output })) };
  }

  /** Runs a program to its end, with stdin closed. */
  function exec(command: string[], more?: StartOptions) {
    const { child, done } = start(command, more);
    child.stdin.end();
    return done;
  }

  /** As the user, in their own terminal. It must succeed. */
  async function goalctl(...args: string[]) {
    const result = await exec(['goalctl', ...args]);
    expect(result.code, `goalctl ${args.join(' ')}\n${result.out}${result.err}`).toBe(0);
    return result;
  }

  let statusPause: Promise<unknown> | undefined;
  async function status() {
    await statusPause;
    const { json } = await exec(['goalctl', 'status', '--json']);
    statusPause = delay(STATUS_PAUSE_MS);
    return json;
  }

  const world = {
    ...project,
    start,
    exec,
    goalctl,
    model: await startModel(driver.wire, root),
    terminal: (command: string[], more: StartOptions = {}) =>
      openTerminal(command, { base, cwd: more.cwd ?? root, env: { ...env, ...more.env } }),
    setGoal: (...flags: string[]) =>
      goalctl('set', STATEMENT, '--check', 'npm test', '--constraint', CONSTRAINT, ...flags),
    status,
    /** Whether an audio player has been run again since goald found it, by playing silence. */
    hasSounded: () => fs.existsSync(`${home}/sounds`) && project.read('../home/sounds').trim().includes('\n'),
  };
  await driver.configure(world);
  if (init) {
    await goalctl('init', '--host', driver.host);
    await driver.afterInit?.(world);
  }
  return world;
}

export type World = Awaited<ReturnType<typeof openWorld>>;

/** The same project with a second host, which has a model of its own. */
export async function addHost(first: World, driver: Driver): Promise<World> {
  const world = { ...first, model: await startModel(driver.wire, first.root) };
  await driver.configure(world);
  await world.goalctl('init', '--host', driver.host);
  await driver.afterInit?.(world);
  return world;
}
