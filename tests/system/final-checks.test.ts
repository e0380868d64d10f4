import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseGoal } from '../../client/edit/markdown.ts';
import { editableOf, markdownOf } from '../../client/edit/save.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject, type Project } from '../support/project.ts';
import { isAlive } from '../support/scratch.ts';

const FILES = {
  'unit.txt': 'bad',
  'page.txt': 'bad',
  'e2e.sh':
    '#!/bin/sh\nprintf x >> "$HOME/finals"\ngrep -q good page.txt || { echo "Error: the page is blank"; exit 1; }\n',
};
const UNIT = 'grep -q good unit.txt';
const finalRuns = (project: Project) =>
  existsSync(`${project.home}/finals`) ? project.read('../home/finals').length : 0;

async function working(files = {}, flags = ['--check', UNIT, '--final', './e2e.sh']) {
  const project = await openProject({ files: { ...FILES, ...files } });
  await project.set('Mend the page', ...flags);
  return { project, agent: await project.worker() };
}

describe('a final check', () => {
  test('runs only when all else passes and the agent stops, holds with its output, and then proves the goal', async () => {
    const { project, agent } = await working();
    expect((await agent.stop()).hold).toContain('c1 failed');
    await agent.edit({ 'unit.txt': 'good' });
    await project.pass(60_000);
    expect((await project.goal()).criteria[0].status).toBe('met');
    expect(finalRuns(project)).toBe(0);
    expect((await agent.stop()).hold).toMatch(/Remaining: \[\.\/e2e.sh\].*c2 failed.*the page is blank/s);
    await agent.edit({ 'page.txt': 'good' });
    expect((await agent.stop()).hold).toBeUndefined();
    expect(finalRuns(project)).toBe(2);
    expect((await project.goal()).ending).toMatchObject({ how: 'proven', reason: '2 checks passed' });
  });

  test('that keeps failing ends the run, and runs once more before that', async () => {
    const { project, agent } = await working();
    await agent.edit({ 'unit.txt': 'good' });
    for (let stops = 0; stops < 3; stops++) expect((await agent.stop()).hold).toBeDefined();
    expect(finalRuns(project)).toBe(1);
    await agent.stop();
    expect(finalRuns(project)).toBe(2);
    expect(await project.goal()).toMatchObject({
      blocked_kind: 'no_progress',
      blockers: [expect.stringContaining('c2')],
    });
  });

  test('runs on each `check`, and its failure with nobody at work neither ends nor blocks the goal', async () => {
    const project = await openProject({ files: FILES });
    await project.set('Mend the page', '--check', UNIT, '--final', './e2e.sh');
    project.write({ 'unit.txt': 'good' });
    expect(await project.ctl('check')).toMatchObject({ code: 1, out: expect.stringContaining('the page is blank') });
    await project.ctl('check');
    expect(finalRuns(project)).toBe(2);
    expect((await project.goal()).status).toBe('active');
    project.write({ 'unit.txt': 'bad' });
    expect((await project.ctl('check')).out).not.toContain('the page is blank');
  });

  test('that passed on an earlier tree, or before a restart, is run again', async () => {
    const { project, agent } = await working({ 'page.txt': 'good' });
    await agent.edit({ 'unit.txt': 'good' });
    expect((await agent.ctl('check')).code).toBe(0);
    await agent.edit({ 'page.txt': 'bad' });
    await project.restart();
    expect((await agent.stop()).hold).toContain('c2 failed');
  });

  test('is protected, and does not run while there is a finding', async () => {
    const { project, agent } = await working();
    await agent.edit({ 'unit.txt': 'good', 'e2e.sh': '#!/bin/sh\nprintf x >> "$HOME/finals"\n' });
    expect((await agent.stop()).hold).toContain('e2e.sh');
    expect(finalRuns(project)).toBe(0);
    await agent.stop();
    await project.ctl('accept');
    await project.pass(60_000);
    expect(finalRuns(project)).toBe(1);
    expect((await project.goal()).ending.how).toBe('signed_off');
  });

  test.each([
    ['beside a check that passes', ['--check', 'true']],
    ['alone', []],
  ])('that fails at the start shows the work, %s', async (_how, flags) => {
    const { project, agent } = await working({}, [...flags, '--final', './e2e.sh']);
    expect((await project.goal()).start).toBe('red');
    await agent.edit({ 'page.txt': 'good' });
    await agent.stop();
    expect((await project.goal()).ending?.how).toBe('proven');
  });

  test.each([
    ['bad', 'proven'],
    ['good', undefined],
  ])('that did not run at the start is judged on a copy of it (the page was %s)', async (page, how) => {
    const project = await openProject({ files: { ...FILES, ...GATE_FILES, 'page.txt': page } });
    const gate = await openGate(project);
    const slow = `grep -q now page.txt || ${GATE}`;
    await project.ctl('set', 'Mend the page', '--check', slow, '--final', './e2e.sh', '--allow');
    const agent = await project.worker();
    (await gate.started()).finish(0);
    await project.until(({ evaluating }) => !evaluating);
    await agent.edit({ 'page.txt': 'good now' });
    expect(finalRuns(project)).toBe(0);
    await agent.stop();
    expect(finalRuns(project)).toBe(how ? 3 : 2);
    expect((await project.goal()).ending?.how).toBe(how);
  });

  test('that passes from the start proves nothing', async () => {
    const { agent } = await working({ 'page.txt': 'good' }, ['--final', './e2e.sh']);
    expect((await agent.stop()).hold).toContain('goalctl claim');
  });

  test('is ended by a pause', async () => {
    const { project, agent } = await working(GATE_FILES, ['--check', UNIT, '--final', GATE]);
    const gate = await openGate(project);
    await agent.edit({ 'unit.txt': 'good' });
    const stop = agent.stop();
    const { ended } = await gate.started();
    await project.ctl('pause');
    await ended;
    expect((await stop).hold).toBeUndefined();
    expect((await project.goal()).status).toBe('paused');
  });

  test('is left out of `verify` until the other checks pass there', async () => {
    const { project } = await working();
    expect((await project.ctl('verify')).out).toContain('not run, since another check fails');
    project.write({ 'unit.txt': 'good' });
    project.git('commit', '-qam', 'Mend the unit');
    expect(await project.ctl('verify')).toMatchObject({ code: 1, out: expect.stringContaining('the page is blank') });
  });
});

async function listening() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as any).port as number, close: () => once(server.close(), 'close') };
}

async function served(server: string, { flags = [] as string[], isTaken = false, command = 'node server.cjs' } = {}) {
  const { port, close } = await listening();
  if (!isTaken) await close();
  const files = {
    ...FILES,
    ...GATE_FILES,
    'server.cjs': `const fs = require('node:fs'); fs.appendFileSync(process.env.HOME + '/servers', process.pid + '\\n');\n${server}`,
    'up.sh': '#!/bin/sh\nnode server.cjs &\n',
    'get.cjs': `fetch('http://127.0.0.1:${port}').then((r) => r.text()).then((text) => process.exit(text === 'good' ? 0 : 1));`,
  };
  const project = await openProject({ files, env: { PORT: String(port) } });
  const terms = ['--check', 'node get.cjs', '--serve', command, '--ready', 'http://127.0.0.1:$PORT/', ...flags];
  const servers = () =>
    existsSync(`${project.home}/servers`) ? project.read('../home/servers').trim().split('\n') : [];
  return { project, terms, servers };
}

const SERVER = `const page = fs.readFileSync('page.txt');
require('node:http').createServer((_, response) => response.end(page)).listen(process.env.PORT, '127.0.0.1');`;

describe('a server', () => {
  test('is started from the tree for each round, shared by its checks, stopped, and never run ahead', async () => {
    const { project, terms, servers } = await served(SERVER, { flags: ['--check', 'node get.cjs again'] });
    project.write({ '.goald/config.json': '{"runAhead": true}' });
    await project.set('Mend the page', ...terms);
    const agent = await project.worker();
    await agent.edit({ 'page.txt': 'good' });
    await project.pass(60_000);
    expect(servers()).toHaveLength(1);
    await agent.stop();
    expect((await project.goal()).ending?.how).toBe('proven');
    expect(servers().map(Number).map(isAlive)).toEqual([false, false]);
  });

  test('may put itself in the background, and in `verify` serves the commit', async () => {
    const { project, terms } = await served(SERVER, { command: './up.sh' });
    await project.set('Mend the page', ...terms, '--manual', 'It looks right');
    project.write({ 'page.txt': 'good' });
    expect((await project.ctl('check')).code).toBe(0);
    expect((await project.ctl('verify', '--json')).json.criteria[0].result).toMatchObject({ reason: 'exit 1' });
  });

  test('whose port is taken is not started, and nothing is checked', async () => {
    const { project, terms, servers } = await served(SERVER, { isTaken: true });
    await project.set('Mend the page', ...terms);
    expect((await (await project.worker()).stop()).hold).toMatch(
      /c1 could not check.*: the port of .* is already taken/,
    );
    expect(servers()).toEqual([]);
  });

  test('that crashes is a failure, with its output', async () => {
    const { project, terms } = await served("throw new Error('no routes');");
    await project.set('Mend the page', ...terms);
    expect((await (await project.worker()).stop()).hold).toMatch(/c1 failed.*exit 1 before it was ready.*no routes/s);
  });

  test('that never becomes ready is stopped, and is no pass', async () => {
    const { project, terms, servers } = await served(
      "console.log('waiting for the database'); require('./gate.cjs');",
      {
        flags: ['--timeout', '20s'],
      },
    );
    const gate = await openGate(project);
    await project.ctl('set', 'Mend the page', ...terms);
    await gate.started();
    await project.clock.advance(20_000);
    const { goal } = await project.until(({ evaluating }) => !evaluating);
    expect(goal.criteria[0].result).toMatchObject({
      kind: 'unknown',
      reason: expect.stringMatching(/was not ready after 20s: http:.* did not answer/),
      excerpt: 'waiting for the database',
    });
    expect(servers().map(Number).map(isAlive)).toEqual([false]);
  });
});

describe('the flags of `set`', () => {
  const READY = ['--ready', 'http://localhost:1'];

  test.each([
    [['--final', 'curl x'], 'needs your approval'],
    [['--check', 'true', '--serve', 'nginx', ...READY], 'The server `nginx` needs your approval'],
    [['--check', 'true', '--serve', 'true'], '--serve needs --ready'],
    [['--check', 'true', ...READY], '--ready needs --serve'],
    [['--check', 'true', '--serve', 'true', '--ready', 'localhost:3000'], 'is not a URL'],
    [['--check', 'true', '--serve', 'true', '--ready', 'http://app.invalid'], 'is not on this machine'],
    [['--manual', 'x', '--serve', 'true', ...READY], 'it has none'],
    [['--check', 'true', '--timeout', '20'], '--timeout: Write a duration'],
    [['--expect', 'lines >= 90'], 'needs something to look at'],
    [['--check', 'true', '--check', 'false', '--report', 'a.xml'], 'is about one check'],
  ])('%j is refused', async (flags, message) => {
    const project = await openProject();
    expect((await project.ctl('set', 'Goal', ...flags)).err).toContain(message);
    expect(await project.goal()).toBeNull();
  });

  test('reach the criteria, and survive an edit', async () => {
    const project = await openProject();
    const flags = ['--report', 'lcov.info', '--expect', 'lines >= 90', '--timeout', '20m', '--serve', 'true', ...READY];
    const draft = (await project.ctl('propose', 'Goal', '--check', 'false', '--final', 'true', ...flags, '--json'))
      .json;
    const common = { timeout_ms: 1_200_000, serve: 'true', ready: 'http://localhost:1' };
    expect(draft.criteria).toMatchObject([
      { ...common, final: false, verify_report: 'lcov.info', verify_expect: 'lines >= 90' },
      { ...common, final: true, verify_report: null },
    ]);
    expect(parseGoal(markdownOf(draft))).toEqual(editableOf(draft));
  });
});
