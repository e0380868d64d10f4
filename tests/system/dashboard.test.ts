import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { runCli } from '../../client/commands/run.ts';
import { changesMark, claimMark } from '../../daemon/dashboard/api.ts';
import { APPROVAL_WARNING } from '../../shared/goal/describe.ts';
import { visit } from '../support/dashboard.ts';
import { openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE, writeFiles } from '../support/scratch.ts';

async function visitGoal(options?: Parameters<typeof openProject>[0], ...terms: string[]) {
  const project = await openProject(options);
  await project.set(...terms);
  return { project, goal: (await project.goal()).id, page: await visit(project) };
}

const propose = async (project: Project, verify_command: string) =>
  (await project.rpc('goal.propose', { statement: 'Next', criteria: [{ description: 'd', verify_command }] })).result
    .draft.draft_id;

describe('who reaches the dashboard', () => {
  test('every path needs the token, and the token reaches no log', async () => {
    const { project, page } = await visitGoal();
    const token = page.url.pathname.slice(1, -1);
    expect(page.url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
    for (const prefix of ['', `/${'x'.repeat(32)}`, `/${token.slice(1)}`, `/${token}x`, '/%E0%A4%A']) {
      for (const path of ['/', '/view', '/events', '/main.js']) {
        expect(await page.send(prefix + path)).toMatchObject({
          status: 403,
          text: expect.stringContaining('goalctl dashboard'),
        });
      }
    }
    const { status, headers } = await page.send('');
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers['set-cookie']).toBeUndefined();
    expect((await page.send(`/${token}`)).headers.location).toBe(page.url.pathname);
    expect((await page.send('nothing')).status).toBe(404);
    await project.stopDaemon();
    expect(JSON.stringify([project.logs(), project.history(), project.context()])).not.toContain(token);
  });

  test('the token is no use under another host name or from another origin', async () => {
    const { project, page, goal } = await visitGoal();
    const pause = (headers: object) =>
      page.send('press', { 'content-type': 'application/json', ...headers }, JSON.stringify({ name: 'pause', goal }));
    for (const host of ['example.test', '127.0.0.1.example.test', `localhost.example.test:${page.url.port}`]) {
      expect((await page.send('view', { host })).status).toBe(403);
    }
    for (const headers of [
      {},
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'http://example.test' },
    ]) {
      expect((await pause(headers)).status).toBe(403);
    }
    expect((await project.goal()).status).toBe('active');
    // As it arrives through an SSH tunnel.
    expect((await pause({ host: 'localhost:8080', origin: 'http://localhost:8080' })).status).toBe(200);
  });

  test('an agent gets no link, and the page no method that it has no button for', async () => {
    const { project, page, goal } = await visitGoal();
    await project.worker();
    const { error } = await project.rpc('dashboard.open', {
      caller: { via: 'terminal', host: 'claude', session: 'worker' },
    });
    expect(error.data.kind).toBe('refused');
    for (const button of [{ name: 'achieve', goal }, { name: 'set' }, { name: 'pause', goal, caller: {} }, []]) {
      expect((await page.press(button)).status).toBe(400);
    }
    expect((await page.send('rpc', { origin: page.url.origin }, '{}')).status).toBe(404);
    expect((await page.press({ name: 'abandon', goal, reason: 'x'.repeat(70_000) })).status).toBe(413);
    expect((await project.goal()).status).toBe('active');
  });

  test("the browser is given a private file, so the token is in no program's arguments", async () => {
    const project = await openProject({ env: { DISPLAY: ':0' } });
    const opener = '#!/bin/sh\necho "$@" > "$HOME/arguments" && mv "$HOME/arguments" "$HOME/opened"\n';
    writeFiles(project.home, { 'bin/xdg-open': opener, 'bin/open': opener });
    let printed = '';
    const terminal = { out: (text: string) => (printed += text), err() {}, readStdin: () => new Uint8Array() };
    await runCli(['dashboard'], {
      ...terminal,
      cwd: project.root,
      env: project.env,
      isTerminal: true,
      hasColour: false,
    });
    const { json } = await project.ctl('dashboard', '--json');
    expect(printed).toContain(`${json.url}\n`);
    await eventually(() => fs.existsSync(`${project.home}/opened`));
    const file = fs.readFileSync(`${project.home}/opened`, 'utf8').trim();
    expect(file).toBe(`${project.paths.runtime}/dashboard.html`);
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect(fs.readFileSync(file, 'utf8')).toContain(json.url);
  });
});

describe("the dashboard's life", () => {
  test('an open page keeps an idle daemon up, and hears of changes', async () => {
    const project = await openProject();
    const page = await visit(project);
    expect((await visit(project)).url).toEqual(page.url);
    await project.clock.advance(5 * 60_000);
    const stream = await page.open('events');
    let heard = '';
    stream.on('data', (text: Buffer) => (heard += text)).on('error', () => {});
    await project.clock.advance(10 * 60_000);
    await propose(project, './check.sh');
    await eventually(() => heard.includes('"action":"drafted"'));

    stream.destroy();
    let isClosed = false;
    void project.daemonStopped().then(() => (isClosed = true));
    await eventually(() => project.clock.advance(61_000).then(() => isClosed));
    await expect(page.send('')).rejects.toThrow('ECONNREFUSED');
  });

  test('the link is stored privately and outlives the daemon, until it is renewed', async () => {
    const project = await openProject();
    const page = await visit(project);
    expect(fs.statSync(`${project.paths.state}/dashboard.json`).mode & 0o777).toBe(0o600);
    await project.restart();
    const challenge = 'a-challenge-of-the-page';
    const { proof } = await eventually(() => page.get(`/hello?${challenge}`).catch(() => undefined));
    expect(proof).toBe(createHmac('sha256', page.url.pathname.slice(1, -1)).update(challenge).digest('base64'));
    expect((await page.send('view')).status).toBe(200);

    const { url } = (await project.ctl('dashboard', '--renew', '--json')).json;
    expect((await page.send('view')).status).toBe(403);
    await project.restart();
    expect((await visit(project)).url.href).toBe(url);
  });

  test('with no page open a new daemon does not listen, and a port that was taken gets a new token', async () => {
    const project = await openProject();
    await project.set('Write the docs', '--manual', 'Docs');
    const before = await visit(project);
    await project.clock.advance(11 * 60_000);
    await project.restart();
    const other = createServer().listen(Number(before.url.port), '127.0.0.1');
    await once(other, 'listening');
    const after = await visit(project).finally(() => other.close());
    expect((await after.send(before.url.pathname)).status).toBe(403);
  });
});

describe("the dashboard's buttons", () => {
  test('move the goal as the user, and say why when they cannot', async () => {
    const { project, page, goal } = await visitGoal();
    await page.press({ name: 'pause', goal });
    expect(project.history().at(-1)).toMatchObject({ action: 'paused', actor: { role: 'user', via: 'dashboard' } });
    expect(await page.press({ name: 'pause', goal })).toMatchObject({
      status: 409,
      message: expect.stringContaining('is paused'),
    });
    await page.press({ name: 'resume', goal });
    await project.ctl('block', 'Need a key');
    await page.press({ name: 'silence' });
    expect(await project.status()).toMatchObject({ alarm: null, goal: { status: 'blocked' } });
    await page.press({ name: 'unblock', goal });
    expect((await project.goal()).status).toBe('active');
    await page.press({ name: 'abandon', goal, reason: 'Not needed' });
    expect((await project.goal()).ending).toEqual({ how: 'abandoned', reason: 'Not needed', by: 'tester (dashboard)' });
  });

  test("touch only the goal that was shown: not its successor, nor the project's for a session's", async () => {
    const { project, page, goal } = await visitGoal();
    await project.set('Another', '--check', './check.sh', '--replace');
    expect((await page.press({ name: 'abandon', goal, reason: 'Stale' })).status).toBe(409);
    await project.set('Mine', '--check', './check.sh', '--session', 'side');
    const [own] = (await page.get('view')).others;
    await page.press({ name: 'pause', goal: own.id });
    expect(await page.get(`view?goal=${own.id}`)).toMatchObject({
      goal: { statement: 'Mine', status: 'paused' },
      others: [{ statement: 'Another', status: 'active' }],
    });
  });

  test('approve that very draft, need leave to allow and to replace, and give it the environment of the terminal', async () => {
    const { project, goal } = await visitGoal();
    const page = await visit(project, { ...project.env, FLAVOUR: 'from-the-terminal' });
    const earlier = await propose(project, './check.sh');
    const draft = await propose(project, 'printenv FLAVOUR | grep terminal');
    expect((await page.get('view')).draft).toMatchObject({
      id: draft,
      terms: expect.stringContaining('runs: printenv FLAVOUR | grep terminal'),
      warning: APPROVAL_WARNING,
      unlisted: [{ why: expect.stringContaining('needs a shell') }],
      replaces: { id: goal },
    });
    const approval = { name: 'approve', draft, allow: true, replacing: goal };
    for (const lack of [{ draft: earlier }, { allow: false }, { replacing: undefined }, { replacing: 'another' }]) {
      expect((await page.press({ ...approval, ...lack })).status).toBe(409);
    }
    expect((await page.press({ name: 'discard', draft: earlier })).status).toBe(409);
    expect((await page.press(approval)).status).toBe(200);
    await project.until(({ goal }) => goal.statement === 'Next' && goal.criteria[0].result);
    expect((await project.goal()).criteria[0].result.kind).toBe('met');

    await page.press({ name: 'discard', draft: await propose(project, './check.sh') });
    expect((await project.status()).draft).toBeNull();
  });

  test('sign off only the diff and the claim that were shown', async () => {
    const { project, page, goal } = await visitGoal({}, 'Fix', '--check', './check.sh', '--manual', 'Docs');
    project.write({ 'check.sh': '#!/bin/sh\nexit 3\n' });
    await project.ctl('claim', 'c2', 'Wrote them');
    const read = async () => ({ ...(await page.get(`review?goal=${goal}`)), ...(await page.get(`diff?goal=${goal}`)) });
    const shown = await read();
    expect(shown.diff).toContain('+exit 3');
    project.write({ 'check.sh': '#!/bin/sh\nexit 4\n' });
    await project.ctl('claim', 'c2', 'Did not write them');
    const accept = async ({ tree, ...review }: any) => [
      (await page.press({ name: 'accept', goal, id: 'tests', mark: changesMark(review), tree })).status,
      (await page.press({ name: 'accept', goal, id: 'c2', mark: claimMark(review.claims[0]), tree })).status,
    ];
    expect(await accept(shown)).toEqual([409, 409]);
    const again = await read();
    project.write({ 'app.txt': 'edited since' });
    expect(await accept(again)).toEqual([409, 409]);
    expect(await accept(await read())).toEqual([200, 200]);
    await page.press({ name: 'reject', goal, id: 'c2', reason: 'Too thin' });
    expect((await project.goal()).rejection).toBe('c2: Too thin');
  });
});

describe('what the dashboard shows', () => {
  test('a goal that is ready for sign-off, which Unblock would only bring back, and its diff once it has ended', async () => {
    const { project, page, goal } = await visitGoal({}, 'Fix', '--check', './check.sh', '--manual', 'Docs');
    project.write({ 'app.txt': 'fixed\n', 'new.txt': '-- a/not-a-file\n' });
    await project.ctl('claim', 'c2', 'Wrote them');
    await project.ctl('check');
    expect(await page.get('goals')).toMatchObject([{ status: 'blocked', ready: true }]);
    expect((await page.press({ name: 'unblock', goal })).message).toContain('would come straight back');
    const { files } = await page.get(`diff?goal=${goal}`);
    expect(files.map(({ path }: any) => path)).toEqual(['app.txt', 'new.txt']);
    await project.ctl('accept');
    expect(await page.get(`diff?goal=${goal}`)).toMatchObject({ files, span: expect.stringContaining('from commit') });
  });

  const valuesOf = (lines: any[]) => lines.map(({ points }) => points.map(([, value]: number[]) => value));

  test("figures over time, each check's whole output, and a goal that only the history has", async () => {
    const files = { ...SAMPLE, 'total.txt': 'TOTAL 40%\n' };
    const { project, page, goal } = await visitGoal({ files });
    await project.ctl('criterion', 'add', 'Coverage >= 90%', '--check', 'cat total.txt', '--match', 'TOTAL (\\d+)%');
    await project.ctl('check');
    expect(valuesOf((await page.get('view')).trail.lines.coverage)).toEqual([[40]]);
    project.write({ 'total.txt': 'TOTAL 95%\n' });
    await project.ctl('check');
    expect((await page.get(`output?goal=${goal}&criterion=c1`)).text).toBe('FAIL: app.txt says broken\n');
    expect((await page.send(`output?goal=${goal}&criterion=../../approved`)).status).toBe(400);

    await project.ctl('clear', '--yes');
    expect(await page.get('view')).toMatchObject({ goal: null, trail: null });
    expect(await page.get('goals')).toMatchObject([{ id: goal, how: 'cleared' }]);
    const past = await page.get(`view?goal=${goal}`);
    expect(past).toMatchObject({ isPast: true, goal: { statement: 'Fix the app' } });
    expect(valuesOf(past.trail.lines.coverage)).toEqual([[40, 95]]);
    expect(past.trail.timeline.at(-1)).toMatchObject({ action: 'set', by: 'tester (terminal)' });
    expect((await page.send('view?goal=unknown')).status).toBe(400);
    expect(await page.get('health')).toMatchObject({ alerts: [], samples: [{ rss: expect.any(Number) }] });
  });

  test('a history of 100,000 entries comes as a small answer that keeps its spike and its milestones', async () => {
    const { project, page, goal } = await visitGoal();
    const last = project.history().at(-1);
    const lines = Array.from({ length: 100_000 }, (_, index) => {
      const at = new Date(Date.parse(last.at) + index * 1_000).toISOString();
      const figures = { c1: { failed: index === 31_337 ? 900 : index % 7 } };
      return `${JSON.stringify({ seq: last.seq + 1 + index, at, goal_id: goal, action: 'evaluation', note: '', actor: last.actor, figures })}\n`;
    });
    fs.appendFileSync(project.paths.history, `${lines.join('')}{"seq":999999,"at":"torn`);
    const [first, second] = await Promise.all([page.send('view'), page.send('view')]);
    const { trail } = JSON.parse(first.text);
    expect(JSON.parse(second.text).trail).toEqual(trail);
    expect(first.text.length).toBeLessThan(100_000);
    expect(valuesOf(trail.lines.failing)[0]).toContain(900);
    expect(valuesOf(trail.lines.failing)[0].at(-1)).toBe(99_999 % 7);
    expect(trail.timeline.at(-1).action).toBe('set');
    expect(trail.timeline.length + trail.omitted).toBe(last.seq + 100_000);
  });
});
