import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../client/connection/serve.ts';
import { Phone } from '../../client/phone/phone.ts';
import { elect } from '../../shared/election.ts';
import { phonePaths } from '../../shared/phone/paths.ts';
import { FIX, runsProject } from '../support/runs.ts';
import { eventually, isAlive, PROGRAMS, SAMPLE, writeFiles } from '../support/scratch.ts';
import { BAD_GATEWAY, OWNER, STRANGER, TOKEN, TOO_MANY, telegramServer } from '../support/telegram.ts';

async function withBot(phone: object = { token: TOKEN, chat: OWNER }) {
  const telegram = await telegramServer();
  const userConfig = { alarm: { mute: true }, phone: { apiRoot: telegram.url, ...phone } };
  const project = runsProject({ name: 'shop', userConfig, env: { SHOP_ONLY: 'yes' } });
  const goal = async () => (await project.rpc('goal.status')).result.goal;
  const phonePid = () => Number(fs.readFileSync(`${project.base}/run/phone/pid`, 'utf8'));
  return { telegram, project, goal, phonePid };
}

/** The same, with the phone served from the test's process, where coverage is counted. */
async function withOwnPhone() {
  const bot = await withBot();
  const paths = phonePaths(bot.project.env);
  const lease = await elect(paths);
  const phone = new Phone(paths, bot.project.env);
  serve(lease.server, phone.requests, Object.keys(phone.requests));
  phone.followConfig();
  lease.publish();
  onTestFinished(async () => {
    lease.unpublish();
    await phone.close();
    lease.release();
  });
  return bot;
}

test('pairing binds the one private chat that sends the code, and unpairing ends it', async () => {
  const { telegram, project, phonePid } = await withBot({});
  const config = () => JSON.parse(fs.readFileSync(project.paths.userConfig, 'utf8')).phone;
  const wrong = await project.run('goalctl', ['phone', 'pair'], { input: '1:wrong' });
  expect([wrong.code, wrong.err, config().token]).toEqual([3, expect.stringContaining('401'), undefined]);

  const pairing = spawn(process.execPath, [`${PROGRAMS}/goalctl.cjs`, 'phone', 'pair'], {
    cwd: project.root,
    env: project.env,
  });
  pairing.stdin.end(`\ufeff${TOKEN}\r\n`);
  const [, code] = /t\.me\/my_goald_bot\?start=(\w+)/.exec(String(await once(pairing.stderr, 'data')));
  telegram.send('/start 0000000000000000', { from: STRANGER });
  telegram.send(code, { from: STRANGER, chat: { id: -5, type: 'group' } });
  telegram.send(`/start ${code}`);
  telegram.send(`/start ${code}`, { from: STRANGER });
  expect((await once(pairing, 'close'))[0]).toBe(0);
  expect(await telegram.next()).toMatchObject({ chat_id: OWNER, text: expect.stringContaining('Paired') });
  expect([config().chat, fs.statSync(project.paths.userConfig).mode & 0o777]).toEqual([OWNER, 0o600]);
  expect((await project.ctl('alarm', 'test')).out).toContain('Sent a phone notice');
  expect(telegram.messages).toHaveLength(2);

  const pid = phonePid();
  await project.ctl('phone', 'unpair');
  telegram.send('/status');
  await eventually(() => !isAlive(pid));
  expect(telegram.messages).toHaveLength(2);
});

test('a reply answers its goal once, through a 429, a 409, a stranger, a repeat and a restart', async () => {
  const { telegram, project, goal, phonePid } = await withBot();
  await project.set();
  telegram.faults.sendMessage = [BAD_GATEWAY(), TOO_MANY()];
  await project.ctl('block', `Round <b>*up*</b>? See https://example.org/bot${TOKEN}/getMe`);
  const question = await telegram.next();
  expect(question.text).toMatch(/^goald: shop: blocked\nFix the app\n\nRound <b>\*up\*<\/b>\? /);
  expect([question.parse_mode, telegram.labels(question)]).toEqual([undefined, ['Resume', 'Silence']]);
  expect(fs.readFileSync(`/proc/${phonePid()}/environ`, 'utf8')).not.toContain('SHOP_ONLY');

  await telegram.conflict();
  await eventually(async () =>
    (await project.status()).problems.join().includes('Another program or machine uses this bot'),
  );
  telegram.send('Round up', { replyTo: question, from: STRANGER });
  telegram.press(question, 'Resume', STRANGER);
  const answer = telegram.send('Round down', { replyTo: question });
  expect((await telegram.next()).text).toMatch(/Your answer is kept.*shop: active/s);

  const pid = phonePid();
  process.kill(pid, 'SIGKILL');
  await eventually(() => !isAlive(pid));
  await project.ctl('block', 'Which currency?');
  expect((await telegram.next()).text).toContain('Which currency?');
  telegram.repeat(answer);
  expect(await telegram.toast(telegram.press(question, 'Resume'))).toContain('has been used');
  telegram.send('Too late', { replyTo: question });
  expect((await telegram.next()).text).toMatch(/^Nothing was done.*Which currency\?/s);
  expect(await goal()).toMatchObject({
    status: 'blocked',
    feedback: [{ about: expect.stringContaining('Round <b>'), text: 'Round down', by: 'tester (phone)' }],
  });
  expect((await project.status()).problems).toEqual([]);
  const kept = [
    project.logs(),
    project.history(),
    telegram.messages,
    project.read('../home/.local/state/goald/phone/messages.json'),
  ];
  expect(JSON.stringify(kept)).not.toContain(TOKEN.slice(12));
});

test('/status lists every project from one poll, and a button acts only on what its message showed', async () => {
  const { telegram, project, goal } = await withOwnPhone();
  const blog = `${project.base}/blog`;
  writeFiles(blog, SAMPLE);
  await project.set();
  await project.ctl('-C', blog, 'set', 'Write the post');
  await project.ctl('-C', blog, 'block', 'Which title?');
  const question = await telegram.next();
  telegram.send('/status');
  const list = await telegram.next();
  expect(list.text).toBe('1. blog: blocked\nWrite the post\n\n2. shop: active\nFix the app');

  telegram.press(list, '2. shop');
  const active = await telegram.next();
  telegram.press(active, 'Pause');
  const paused = await telegram.next();
  expect([(await goal()).status, telegram.labels(active), telegram.labels(paused)]).toEqual(['paused', [], ['Resume']]);
  await project.ctl('resume');
  await project.ctl('pause');
  telegram.press(paused, 'Resume');
  const current = await telegram.next();
  expect([current.text, (await goal()).status]).toEqual([expect.stringMatching(/^Nothing was done/), 'paused']);
  expect((await project.rpc('goal.resume', { seen: 'earlier' })).error.message).toContain('has changed');
  telegram.press(current, 'Resume');
  expect((await telegram.next()).text).toMatch(/^Resumed.*No session works on it/s);

  telegram.press(question, 'Silence');
  expect((await telegram.next()).text).toBe('Silenced.');
  expect(await project.status({ cwd: blog })).toMatchObject({ alarm: null, goal: { status: 'blocked' } });
  expect(telegram.seen.conflicts).toBe(0);
});

test('work is rejected with a reason, and signed off only as it was shown', async () => {
  const { telegram, project, goal } = await withOwnPhone();
  await project.set('Write the guide');
  await project.startWork();
  async function finish(guide: string) {
    await project.edit({ 'guide.md': guide });
    await project.rpc('goal.claim', { id: 'c1', evidence: 'See guide.md' });
    await project.stop();
    return telegram.next();
  }
  const first = await finish('A secret draft');
  expect(first.text).toMatch(/ready for sign-off.*See guide\.md.*• guide\.md/s);
  expect(first.text).not.toContain('secret draft');
  telegram.send('Looks fine', { replyTo: first });
  expect((await telegram.next()).text).toContain('takes no reply');
  telegram.press(first, 'Reject');
  telegram.send('Too thin', { replyTo: await telegram.next() });
  expect((await telegram.next()).text).toMatch(/^Rejected.*Send it a message/s);
  expect((await goal()).rejection).toBe('c1: Too thin');

  const second = await finish('A longer draft');
  project.write({ 'guide.md': 'Something else' });
  telegram.press(second, 'Sign off');
  const current = await telegram.next();
  expect([current.text, (await goal()).status]).toEqual([expect.stringMatching(/^Nothing was done/), 'blocked']);
  telegram.press(current, 'Sign off');
  await eventually(async () => (await goal()).ending?.how === 'signed_off');
});

test('a long message is cut, and what it does not show cannot be signed off', async () => {
  const { telegram, project } = await withOwnPhone();
  const ids = [1, 2, 3, 4];
  await project.set('Write it all', ...ids.flatMap((id) => ['--manual', `Part ${id} ${'😀'.repeat(450)}`]));
  await project.startWork();
  for (const id of ids) await project.rpc('goal.claim', { id: `c${id}`, evidence: 'Done. '.repeat(200) });
  await project.stop();
  const message = await telegram.next();
  expect([message.text.isWellFormed(), message.text]).toEqual([true, expect.stringContaining('cut short')]);
  expect(telegram.labels(message)).toEqual([...ids.map((id) => `Reject c${id}`), 'Silence']);
});

test("a run's question that is answered from the chat ends in a proven branch", async () => {
  const { telegram, project } = await withOwnPhone();
  const script = `if grep -q 'Round down' "$HOME/prompt-$GOALD_RUN-$TURN"; then ${FIX}; else goalctl block "Up or down?"; fi`;
  telegram.faults.sendMessage = [TOO_MANY()];
  expect((await project.start(script)).code).toBe(1);
  const question = await telegram.next();
  expect(question.text).toMatch(/^goald: shop: blocked\nFix the app\n\nUp or down\?/);
  await telegram.conflict();
  telegram.send('/status');
  expect((await telegram.next()).text).toBe('1. shop, run fix-app: needs you\nFix the app');

  telegram.send('Round up', { replyTo: question, from: STRANGER });
  telegram.repeat(telegram.send('Round down', { replyTo: question }));
  expect((await telegram.next()).text).toMatch(/^Your answer is kept/);
  expect((await telegram.next()).text).toContain('goald: shop: achieved');
  expect(await telegram.toast(telegram.press(question, 'Resume'))).toContain('has been used');
  expect(await project.list()).toMatchObject([{ state: 'proven', attempts: 2 }]);
  expect(project.git('show', 'goald/fix-app:app.txt')).toBe('fixed\n');
  expect(project.prompt(2).match(/the user answered «.*»/g)).toEqual(['the user answered «Round down»']);
});

test('a run is signed off from the chat, and one that has lost its runner says so', async () => {
  const { telegram, project } = await withBot();
  const script = 'echo text > guide.md; goalctl claim c2 "See guide.md"';
  expect((await project.start(script, 'Write the guide', '--check', 'true')).code).toBe(5);
  telegram.press(await telegram.next(), 'Sign off');
  await eventually(async () => (await project.list())[0].state === 'signed_off');
  expect(project.turns()).toHaveLength(1);

  await project.start('goalctl block "Up or down?"');
  const question = await eventually(() => telegram.messages.find(({ text }) => text.includes('Up or down?')));
  const runner = project.runnerPid();
  process.kill(runner, 'SIGTERM');
  await eventually(() => !isAlive(runner));
  telegram.send('Down', { replyTo: question });
  const { text } = await eventually(() => telegram.messages.find(({ text }) => text.includes('Your answer')));
  expect(text).toContain('goalctl runs resume fix-app');
});
