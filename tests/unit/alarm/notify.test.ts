import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sendNotice } from '../../../daemon/alarm/notify.ts';
import { guessFormat } from '../../../daemon/alarm/webhook-formats.ts';
import { userConfigSchema } from '../../../shared/project/user-config.ts';
import { createRig, HANG, hasEnded, until } from './rig.ts';

const NOTICE = { project: 'shop', root: '/code/shop', kind: 'blocked', statement: 'Tests pass', reason: 'No key' };
const WORDED = { ...NOTICE, title: 'goald: shop: blocked', message: 'Tests pass\nNo key' };
const KEEP_ARGUMENTS = `printf '%s\\0' "$@" > "$OUT/arguments"`;

function setUp() {
  const rig = createRig();
  const stop = new AbortController();
  return {
    ...rig,
    stop,
    send: (notify, notice = {}) =>
      sendNotice({ ...NOTICE, ...notice }, { ...rig, ...userConfigSchema.parse({ notify }), signal: stop.signal }),
    given: () => rig.read('arguments').split('\0').slice(0, -1),
  };
}

/** A loopback server that gives each answer in turn, and then 200. */
async function listen(...answers: (number | 'hang' | 'drop' | { refusal: string })[]) {
  const requests: any[] = [];
  const waiting: any[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    const answer = answers.shift() ?? 200;
    if (answer === 'drop') request.socket.destroy();
    else if (answer === 'hang') waiting.push(response);
    else if (typeof answer === 'object') response.writeHead(400).end(answer.refusal);
    else response.writeHead(answer, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, waiting, url: `http://127.0.0.1:${(server.address() as any).port}/secret-topic` };
}

test('by default nothing is sent', async () => {
  expect(await setUp().send({})).toEqual([]);
});

test('a channel that fails does not stop the others', async () => {
  const { url } = await listen();
  expect(await setUp().send({ desktop: true, command: 'echo no route >&2; exit 3', webhook: { url } })).toMatchObject([
    { channel: 'desktop', error: 'neither notify-send nor osascript is installed' },
    { channel: 'command', error: 'exited 3: no route' },
    { channel: 'webhook' },
  ]);
});

describe('desktop', () => {
  test('notify-send gets the text with its markup and backslashes escaped', async () => {
    const { install, send, given } = setUp();
    install('notify-send', KEEP_ARGUMENTS);
    await send({ desktop: true }, { statement: '--help <b> & C:\\new', reason: '' });
    expect(given()).toEqual(['--app-name=goald', '--', WORDED.title, '--help &lt;b&gt; &amp; C:\\\\new']);
  });

  test('osascript gets the text as arguments, outside its script', async () => {
    const { install, send, given } = setUp();
    install('osascript', KEEP_ARGUMENTS);
    expect(await send({ desktop: true }, { reason: 'said "no"' })).toEqual([{ channel: 'desktop' }]);
    expect(given().slice(-3)).toEqual(['--', WORDED.title, 'Tests pass\nsaid "no"']);
    expect(given().slice(0, -3).join()).not.toContain('said');
  });
});

describe('command', () => {
  test('an argument list runs with no shell, and reads the notice as JSON', async () => {
    const { install, send, given, read } = setUp();
    install('page', `${KEEP_ARGUMENTS}; /bin/cat > "$OUT/input"`);
    expect(await send({ command: ['page', '$OUT; two words'] })).toEqual([{ channel: 'command' }]);
    expect(given()).toEqual(['$OUT; two words']);
    expect(JSON.parse(read('input'))).toEqual(WORDED);
  });

  test('goal text reaches a shell command as data', async () => {
    const { send, read, dir } = setUp();
    const statement = `é "'; $(echo > "$OUT/ran") \`echo > "$OUT/ran"\``;
    await send({ command: 'printf %s "$GOALD_NOTICE_PROJECT $GOALD_NOTICE_STATEMENT" > "$OUT/said"' }, { statement });
    expect(read('said')).toBe(`shop ${statement}`);
    expect(existsSync(join(dir, 'ran'))).toBe(false);
  });

  test('raw check output, however long, is cleaned and cut', async () => {
    const { send, read } = setUp();
    const reason = `\x1b[31mFAIL\x1b[0m\0\r\n${'😀'.repeat(1_000_000)}`;
    await send({ command: 'printf %s "$GOALD_NOTICE_MESSAGE" > "$OUT/said"' }, { reason });
    expect(read('said')).toMatch(/^Tests pass\nFAIL\n😀+…$/u);
    expect(Buffer.byteLength(read('said'))).toBeLessThan(4096);
  });

  test('one that hangs is killed with its children', async () => {
    const { send, hung, clock } = setUp();
    const sending = send({ command: HANG });
    const pid = await hung();
    await clock.advance(30_000);
    expect(await sending).toMatchObject([{ channel: 'command', error: 'killed after 30 s' }]);
    await until(() => hasEnded(pid));
  });

  test.each([
    [['absent'], /^not installed$/],
    [[''], /^could not start/],
  ])('%j is reported', async (command, error) => {
    expect((await setUp().send({ command }))[0].error).toMatch(error);
  });
});

describe('webhook', () => {
  test.each([
    ['https://ntfy.sh/topic', 'ntfy'],
    ['https://ntfy.example.org/topic', 'ntfy'],
    ['https://hooks.slack.com/services/a/b', 'slack'],
    ['https://discord.com/api/webhooks/1/a', 'discord'],
    ['https://ptb.discordapp.com/api/webhooks/1/a', 'discord'],
    ['https://discord.com/api/webhooks/1/a/slack', 'slack'],
    ['https://notdiscord.com/api/webhooks/1/a', 'json'],
    ['https://example.org/ntfy/hooks.slack.com', 'json'],
  ])('%s has the %s shape', (url, format) => {
    expect(guessFormat(new URL(url))).toBe(format);
  });

  test("json carries the whole notice and the user's headers", async () => {
    const { url, requests } = await listen();
    await setUp().send({ webhook: { url, headers: { Authorization: 'Bearer word' } } });
    const headers = { authorization: 'Bearer word', 'content-type': 'application/json' };
    expect(requests).toMatchObject([{ method: 'POST', url: '/secret-topic', headers }]);
    expect(JSON.parse(requests[0].body)).toEqual(WORDED);
  });

  test('ntfy gets a title and a body in any script', async () => {
    const { url, requests } = await listen();
    const { send } = setUp();
    await send({ webhook: { url, format: 'ntfy' } }, { project: '店\n舗', reason: 'нет ключа 🔑' });
    await send({ webhook: { url, format: 'ntfy', headers: { Priority: 'min' } } });
    const [, encoded] = requests[0].headers.title.match(/^=\?UTF-8\?B\?(.*)\?=$/);
    expect(Buffer.from(encoded, 'base64').toString()).toBe('goald: 店 舗: blocked');
    expect(requests).toMatchObject([
      { body: 'Tests pass\nнет ключа 🔑', headers: { priority: 'high' } },
      { headers: { title: WORDED.title, priority: 'min' } },
    ]);
  });

  test('Slack gets text that mentions nobody and is not markup', async () => {
    const { url, requests } = await listen();
    await setUp().send({ webhook: { url, format: 'slack' } }, { reason: '<!channel> @here & a@example.org' });
    expect(JSON.parse(requests[0].body)).toMatchObject({
      text: 'goald: shop: blocked\nTests pass\n&lt;!channel&gt; @\u200bhere &amp; a@example.org',
      mrkdwn: false,
    });
  });

  test('Discord gets one code block that fits, mentions nobody, and is confirmed', async () => {
    const { url, requests } = await listen();
    const webhook = { url: `${url}?thread_id=7`, format: 'discord' };
    await setUp().send({ webhook }, { reason: `@everyone \`\`\`\` [a](b) ${'😀'.repeat(2_000)}` });
    const { content, ...rest } = JSON.parse(requests[0].body);
    expect([requests[0].url, rest]).toEqual([
      '/secret-topic?thread_id=7&wait=true',
      { allowed_mentions: { parse: [] }, flags: 4 },
    ]);
    expect(content.split('```')).toEqual(['', expect.stringMatching(/^\ngoald: shop: blocked\n.*😀…\n$/su), '']);
    expect(content.length).toBeLessThanOrEqual(2_000);
  });

  test.each([
    ['{"message": "Cannot send an empty message", "code": 50006}', ': Cannot send an empty message'],
    ['{"error": {"message": "No such room"}}', ': No such room'],
    ['invalid_payload\n', ': invalid_payload'],
    ['Cannot POST /secret-topic with \u001b[1mBearer secret-key', ': Cannot POST /… with … …'],
    ['<html>Bad Request</html>', ''],
    ['no '.repeat(100_000), `: ${'no '.repeat(65)}no…`],
  ])("the server's reason %# is kept, without the address or a header", async (refusal, kept) => {
    const { url } = await listen({ refusal });
    const [{ failure }] = await setUp().send({ webhook: { url, headers: { Authorization: 'Bearer secret-key' } } });
    expect(failure).toBe(`the server answered 400${kept}`);
  });

  test('a password in the URL is sent as basic authentication', async () => {
    const { url, requests } = await listen();
    await setUp().send({ webhook: { url: url.replace('//', '//me:p%40ss%@') } });
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss%')}`);
  });

  test('neither the URL nor a header is logged or returned', async () => {
    const { url } = await listen('drop');
    const { send, logged } = setUp();
    const sent = await send({ webhook: { url, headers: { 'X-Key': 'secret-key' } } });
    expect(sent[0].error).toMatch(/^could not reach the server \(\w+\)$/);
    expect(logged).toMatchObject([{ msg: 'notice not sent', channel: 'webhook' }]);
    expect(JSON.stringify([sent, logged])).not.toMatch(/secret|127\.0\.0\.1/);
  });

  test.each([403, 307])('an answer of %d is a failure, and is not followed', async (status) => {
    const { url, requests } = await listen(status);
    expect((await setUp().send({ webhook: { url } }))[0].error).toBe(`the server answered ${status}`);
    expect(requests).toHaveLength(1);
  });

  test('a server that takes minutes to answer has delivered the notice', async () => {
    const { url, waiting } = await listen('hang');
    const { send, clock } = setUp();
    const sending = send({ webhook: { url } });
    await until(() => waiting.length);
    await clock.advance(180_000);
    waiting[0].end();
    expect(await sending).toEqual([{ channel: 'webhook' }]);
  });

  test('a server that never answers is left after four minutes', async () => {
    const { url, requests } = await listen('hang');
    const { send, clock } = setUp();
    const sending = send({ webhook: { url } });
    await until(() => requests.length);
    await clock.advance(240_000);
    expect(await sending).toMatchObject([{ channel: 'webhook', error: 'no answer in 4m' }]);
  });

  test.each([
    [{ 'two words': 'secret' }, 'is not a valid header name'],
    [{ key: 'secret\nmore' }, 'must be one line of ASCII'],
  ])('the config refuses the header %j', (headers, message) => {
    const { error } = userConfigSchema.safeParse({ notify: { webhook: { url: 'https://example.org', headers } } });
    expect(error?.issues).toMatchObject([{ message }]);
  });
});
