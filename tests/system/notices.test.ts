import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { httpListener } from '../support/listener.ts';
import { openProject, type Project } from '../support/project.ts';
import { eventually, scratchProject, writeFiles } from '../support/scratch.ts';

const setConfig = ({ home }: Project, config: object | string) =>
  writeFiles(home, { '.config/goald/config.json': typeof config === 'string' ? config : JSON.stringify(config) });

async function withWebhook(status = 200) {
  const { url, requests, answer } = await httpListener(status);
  const notify = { webhook: { url: `${url}/secret-topic`, headers: { 'X-Key': 'secret-key' } } };
  const project = await openProject({ userConfig: { notify } });
  await project.set();
  return {
    project,
    notify,
    answer,
    reasons: () => requests.map(({ body }) => JSON.parse(body.toString()).reason),
    block: (reason: string) => project.ctl('block', reason).then(project.noticesIdle),
    async pass(seconds: number) {
      for (let past = 0; past < seconds; past += 2) await project.clock.advance(2_000).then(project.noticesIdle);
    },
  };
}

describe('the outbox', () => {
  test('outlasts an outage, shows it in the status, and delivers each notice once and in order', async () => {
    const { project, answer, reasons, block, pass } = await withWebhook(503);
    await block('first');
    await project.ctl('unblock');
    await block('second');
    await pass(20);
    expect((await project.ctl('status')).out).toContain('2 undelivered webhook notices (the server answered 503)');
    const tries = reasons().length;
    answer.status = 200;
    await pass(120);
    expect(reasons().slice(tries)).toEqual(['first', 'second']);
    expect((await project.status()).problems).toEqual([]);
  });

  test.each([
    ['seconds', () => ({ 'retry-after': '120' })],
    ['a date', () => ({ 'retry-after': new Date(Date.now() + 120_000).toUTCString() })],
  ])('obeys a Retry-After in %s, through a new notice and a restart', async (_form, headers) => {
    const { project, answer, reasons, block, pass } = await withWebhook(429);
    answer.headers = headers();
    await block('first');
    answer.status = 200;
    await project.ctl('unblock');
    await block('second');
    await project.restart();
    await pass(110);
    expect(reasons()).toEqual(['first']);
    await pass(14);
    expect(reasons()).toEqual(['first', 'first', 'second']);
  });

  test('keeps an idle daemon running for a server that is down, and not for one that refuses', async () => {
    const { project, answer, block, pass } = await withWebhook(502);
    await block('help');
    await project.ctl('abandon', '--yes');
    await pass(100);
    expect((await project.status()).daemon.running).toBe(true);
    answer.status = 403;
    await pass(130);
    await project.daemonStopped();
    expect((await project.ctl('status')).out).toContain('1 undelivered webhook notice (the server answered 403)');
  });

  test('survives kill -9, shows with the daemon down, and holds no URL or header', async () => {
    const { url, requests, answer } = await httpListener(500);
    const notify = { webhook: { url: `${url}/secret-topic`, headers: { 'X-Key': 'secret-key' } } };
    const project = scratchProject({ userConfig: { alarm: { mute: true }, notify } });
    const ctl = (...args: string[]) => project.run('goalctl', args);
    await ctl('set', 'Write the notes');
    await ctl('block', 'Which notes?');
    process.kill(Number(fs.readFileSync(project.paths.pid, 'utf8')), 'SIGKILL');
    const { json } = await ctl('status', '--json');
    expect(json).toMatchObject({ daemon: { running: false }, problems: [expect.stringContaining('undelivered')] });
    expect(fs.readFileSync(project.paths.outbox, 'utf8')).not.toMatch(/secret|127\.0\.0\.1/);
    answer.status = 200;
    requests.length = 0;
    await ctl('daemon', 'start');
    expect((await eventually(() => requests[0])).body.toString()).toContain('Which notes?');
  });

  test('makes up for a daemon that died between the commit and the notice, once', async () => {
    const { project, reasons, block } = await withWebhook(503);
    const before = fs.readFileSync(project.paths.outbox);
    await block('help');
    await project.stopDaemon();
    fs.writeFileSync(project.paths.outbox, before);
    for (const _ of [1, 2]) await project.restart().then(project.noticesIdle);
    expect(reasons()).toEqual(['help', 'help', 'help']);
    expect((await project.ctl('status')).out).toContain('1 undelivered');
  });

  test('tries a failed command again without repeating the webhook, and stores nothing that it printed', async () => {
    const { project, notify, reasons, block, pass } = await withWebhook();
    const command = 'test -e "$HOME/up" || { echo secret-url >&2; exit 7; }; echo sent >> "$HOME/sent"';
    setConfig(project, { notify: { ...notify, command } });
    await block('help');
    expect(fs.readFileSync(project.paths.outbox, 'utf8')).toMatch(/"failure":"exited 7"/);
    writeFiles(project.home, { up: '' });
    await pass(10);
    expect([project.read('../home/sent'), reasons()]).toEqual(['sent\n', ['help']]);
  });

  test('forgets the notices of a channel that the user has removed', async () => {
    const { project, block, pass } = await withWebhook(404);
    await block('help');
    setConfig(project, {});
    await pass(2);
    expect((await project.status()).problems).toEqual([]);
  });
});

describe("a fault in the user's config", () => {
  test.each([
    ['alarm.volume', '{"alarm": {"volume": 60, "mute": true}, "notify": NOTIFY}'],
    ['colour', '{"colour": 1, "alarm": {"mute": true}, "notify": NOTIFY}'],
    ['neo4j.uri', '{"neo4j": {}, "alarm": {"mute": true}, "notify": NOTIFY}'],
    ['allow.0', '{"allow": [1, "uname"], "alarm": {"mute": true}, "notify": NOTIFY}'],
    ['notify.dektop', '{"alarm": {"mute": true}, "notify": {"dektop": true, "webhook": WEBHOOK}}'],
    ['comma expected', '{"alarm": {"mute": true} "notify": NOTIFY}'],
    ['invalid symbol', '{"opencode": {"firstMessageIsGoal": yes}, "alarm": {"mute": true}, "notify": NOTIFY}'],
    ['close brace expected', '{"alarm": {"mute": true}, "notify": NOTIFY\n'],
  ])('%s turns nothing else off, and is named in the status', async (named, text) => {
    const { project, notify, reasons, block } = await withWebhook();
    setConfig(
      project,
      text.replace('NOTIFY', JSON.stringify(notify)).replace('WEBHOOK', JSON.stringify(notify.webhook)),
    );
    await block('help');
    expect([reasons(), project.sounds]).toEqual([['help'], []]);
    expect((await project.status()).problems).toEqual([expect.stringContaining(named)]);
    expect((await project.ctl('set', 'Another', '--check', './check.sh', '--replace', '--yes')).code).toBe(0);
  });

  test.each([
    ['a URL that is none', () => '{"notify": {"webhook": {"url": "ntfy.sh/topic"}}}'],
    ['a file that is cut off in the URL', (whole: string) => whole.slice(0, whole.indexOf('-topic'))],
    ['a file that is cut off after the URL', (whole: string) => whole.slice(0, whole.indexOf(',"headers'))],
  ])('%s keeps the notice until it is mended', async (_fault, damage) => {
    const { project, notify, reasons, block, pass } = await withWebhook();
    setConfig(project, damage(JSON.stringify({ notify })));
    await block('help');
    expect(reasons()).toEqual([]);
    expect((await project.ctl('status')).out).toContain('undelivered webhook notice (correct your config)');
    setConfig(project, { notify });
    await pass(2);
    expect([reasons(), (await project.status()).problems]).toEqual([['help'], []]);
  });
});
