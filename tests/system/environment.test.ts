import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { goalctl, openProject } from '../support/project.ts';
import type { Files } from '../support/scratch.ts';

const KEY = ['plum', 'orchard', 'ladder', '41'].join('-');
const CHECK = '#!/bin/sh\nenv > "$HOME/seen"\ngrep -q fixed app.txt\n';
const NAMING = { 'pay.js': 'process.env.PAYMENTS_API_KEY' };

/** A goal that was approved in a terminal with these variables. */
async function approved(env: object, { files = {} as Files, flags = [] as string[], git = true } = {}) {
  const project = await openProject({ git, files: { 'app.txt': '', 'check.sh': CHECK, ...files } });
  const set = await goalctl(project, ['set', 'x', '--check', './check.sh', ...flags], { env });
  await project.until(({ evaluating }) => !evaluating);
  const seen = () =>
    Object.fromEntries(
      readFileSync(`${project.home}/seen`, 'utf8')
        .split('\n')
        .map((line) => line.split(/=(.*)/)),
    );
  /** A worker whose host has other variables. */
  const workerWith = (own: object, id?: string) => {
    const before = { ...project.env };
    Object.assign(project.env, own);
    const session = project.session(id);
    for (const name of Object.keys(own)) project.env[name] = before[name];
    return session;
  };
  const kept = `${project.paths.goals}/${(await project.goal())?.id}/environment.json`;
  const result = async () => (await project.goal()).criteria[0].result;
  return { project, set, seen, workerWith, kept, result };
}

describe('after a restart', () => {
  test("a check has the approver's values, and none of the worker's or a later terminal's", async () => {
    const { project, seen, workerWith } = await approved({ RUN_E2E: '1', DATABASE_URL: 'test-db' });
    await project.restart();
    const others = { DATABASE_URL: 'dev-db', SKIP_SLOW: '1' };
    await project.ctl('pause');
    await goalctl(project, ['resume'], { env: others });
    rmSync(`${project.home}/seen`, { force: true });
    await workerWith(others).stop();
    expect(seen()).toMatchObject({ RUN_E2E: '1', DATABASE_URL: 'test-db' });
    expect(seen().SKIP_SLOW).toBeUndefined();
  });

  test('no secret was stored, whatever its name or length', async () => {
    const random = 'q7Zk2Rw9Xb4Tn6Vd'.repeat(2);
    const env = {
      API_KEY: KEY,
      DB_PASS: 'k!x3',
      DB: 'mysql://a:k!x4@h/d',
      RPC: `https://h.net/v2/${random}`,
      ODD: random,
    };
    const { kept } = await approved(env);
    expect(Object.keys(JSON.parse(readFileSync(kept, 'utf8')).hashes).sort()).toEqual(Object.keys(env).sort());
    expect(readFileSync(kept, 'utf8')).not.toMatch(new RegExp(`${KEY}|k!x|${random}`));
  });

  test.each([true, false])('a lost secret that a file names is "could not check" (git: %s)', async (git) => {
    const { project, seen, workerWith, result } = await approved({ PAYMENTS_API_KEY: KEY }, { files: NAMING, git });
    await project.restart();
    const agent = workerWith({ PAYMENTS_API_KEY: 'the-workers-own' });
    await agent.edit({ 'app.txt': 'fixed' });
    while ((await project.goal()).status === 'active') await agent.stop();
    expect(await project.goal()).toMatchObject({ status: 'blocked', blocked_kind: 'environment' });
    expect(await result()).toMatchObject({ kind: 'unknown', reason: expect.stringContaining('PAYMENTS_API_KEY') });

    await goalctl(project, ['unblock'], { env: { PAYMENTS_API_KEY: KEY } });
    await agent.stop();
    expect(seen().PAYMENTS_API_KEY).toBe(KEY);
    expect((await project.goal()).status).toBe('achieved');
  });

  test('so is one that the command names, and a new value takes --pass-env', async () => {
    const flags = ['--allow', '--check', 'test -n "$PAYMENTS_API_KEY"'];
    const { project } = await approved({ PAYMENTS_API_KEY: KEY }, { flags });
    await project.restart();
    const resumed = async (...more: string[]) => {
      await project.ctl('pause');
      await goalctl(project, ['resume', ...more], { env: { PAYMENTS_API_KEY: 'a-rotated-key' } });
      await project.ctl('check');
      return (await project.goal()).criteria[1].result.kind;
    };
    expect(await resumed()).toBe('unknown');
    expect(await resumed('--pass-env', 'PAYMENTS_API_KEY')).toBe('met');
  });

  test.each(['a worker', '.env'])('a secret is restored when %s has the very same value', async (source) => {
    const files = { ...NAMING, '.gitignore': '.env\n', '.env': source === '.env' ? `PAYMENTS_API_KEY=${KEY}` : '' };
    const { project, workerWith, result } = await approved({ PAYMENTS_API_KEY: KEY }, { files });
    await project.restart();
    await project.ctl('check');
    await workerWith(source === '.env' ? {} : { PAYMENTS_API_KEY: KEY }).stop();
    expect((await result()).kind).toBe('unmet');
  });

  test('a lost secret that nothing names is left out, and goald says so', async () => {
    const { project, seen, workerWith } = await approved({ PAYMENTS_API_KEY: KEY });
    await project.restart();
    const agent = workerWith({ PAYMENTS_API_KEY: 'the-workers-own' });
    await agent.stop();
    expect((await project.ctl('status')).out).toContain('run without PAYMENTS_API_KEY');
    await agent.edit({ 'app.txt': 'fixed' });
    await agent.stop();
    expect(seen().PAYMENTS_API_KEY).toBeUndefined();
    expect((await project.ctl('receipt')).out).toMatch(/Proven[\s\S]*run without PAYMENTS.*API.*KEY/);
  });

  test("a goal that kept only its toolchain takes a worker's variables, once", async () => {
    const { project, seen, workerWith, kept } = await approved({});
    await project.update(({ state }) => {
      state.toolchains[state.goals[0].id] = { JAVA_HOME: '/jdk' };
    });
    rmSync(kept);
    for (const MODE of ['first', 'second']) {
      await project.restart();
      await workerWith({ MODE, JAVA_HOME: '/other' }).stop();
      expect(seen()).toMatchObject({ MODE: 'first', JAVA_HOME: '/jdk' });
    }
  });

  test('if what was kept is lost, nothing runs until the user resumes', async () => {
    const { project, workerWith, kept, result } = await approved({});
    rmSync(kept);
    await project.restart();
    await workerWith({}).stop();
    expect((await result()).kind).toBe('unknown');
    for (const command of ['pause', 'resume', 'check']) await project.ctl(command);
    expect((await result()).kind).toBe('unmet');
  });
});

test('an edit from another terminal drops no variable', async () => {
  const { project, seen } = await approved({ RUN_E2E: '1' });
  await goalctl(project, ['criterion', 'add', 'y', '--check', './check.sh again'], { env: { MODE: 'new' } });
  expect(seen()).toMatchObject({ RUN_E2E: '1', MODE: 'new' });
});

test('`set` and the receipt name the API keys that are withheld, and --pass-env passes one', async () => {
  const env = { OPENAI_API_KEY: KEY, GEMINI_API_KEY: `${KEY}2` };
  const { project, set, seen } = await approved(env, { flags: ['--pass-env', 'OPENAI_API_KEY'] });
  expect(seen().OPENAI_API_KEY).toBe(KEY);
  expect(seen().GEMINI_API_KEY).toBeUndefined();
  expect(set.out).toContain('Withheld from the checks: GEMINI_API_KEY.');
  expect((await project.ctl('receipt')).out).toMatch(/Withheld from the checks: GEMINI.*KEY\./);
  expect((await project.ctl('receipt', '--json')).json.environment).toMatchObject({ withheld: ['GEMINI_API_KEY'] });
});

test.each(['UNSET_KEY', 'GIT_INDEX_FILE', 'A=b'])('--pass-env %s is refused', async (name) => {
  const { set } = await approved({ GIT_INDEX_FILE: '.git/index' }, { flags: ['--pass-env', name] });
  expect(set.code).toBe(2);
});

test("git's own variables never reach a check, and the user's settings for git do", async () => {
  const inHook = {
    GIT_INDEX_FILE: '.git/index.lock',
    GIT_DIR: '.git',
    GIT_PREFIX: '',
    GIT_AUTHOR_NAME: 'A',
    GIT_EDITOR: ':',
  };
  const { seen } = await approved({ ...inHook, GIT_SSH_COMMAND: 'ssh' });
  expect(
    Object.keys(seen())
      .filter((name) => name.startsWith('GIT_'))
      .sort(),
  ).toEqual(['GIT_CONFIG_NOSYSTEM', 'GIT_SSH_COMMAND']);
});
