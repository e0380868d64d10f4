import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/folder-with.ts';
import { freePort } from '../support/free-port.ts';
import { openProject } from '../support/project.ts';
import { eventually, writeFiles } from '../support/scratch.ts';

/** A real ntfy on loopback, at which only the user `ana` may publish, and at most three times. */
async function startNtfy() {
  const address = `127.0.0.1:${await freePort()}`;
  const folder = folderWith({ 'server.yml': '' });
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    NTFY_CONFIG_FILE: `${folder}/server.yml`,
    NTFY_LISTEN_HTTP: address,
    NTFY_AUTH_FILE: `${folder}/users.db`,
    NTFY_AUTH_DEFAULT_ACCESS: 'read-only',
    NTFY_VISITOR_MESSAGE_DAILY_LIMIT: '3',
  };
  const server = spawn('ntfy', ['serve'], { env, stdio: 'ignore' });
  await once(server, 'spawn');
  onTestFinished(() => void server.kill('SIGKILL'));
  await eventually(() => fetch(`http://${address}/v1/health`).catch(() => false));
  execFileSync('ntfy', ['user', 'add', '--role=admin', 'ana'], { env: { ...env, NTFY_PASSWORD: 'p@ss word' } });
  async function messages() {
    const lines = await (await fetch(`http://${address}/shop-alerts/json?poll=1`)).text();
    return lines.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  return { address, messages };
}

test('ntfy refuses with its reason, and then shows each notice once and whole', async () => {
  const { address, messages } = await startNtfy();
  const config = (user: string) => ({
    notify: { webhook: { url: `http://${user}${address}/shop-alerts`, format: 'ntfy' } },
  });
  const project = await openProject({ userConfig: config('') });
  async function block(reason: string) {
    await project.ctl('unblock');
    await project.ctl('block', reason).then(project.noticesIdle);
  }
  await project.set('Ship «it» 店', '--check', './check.sh');
  await block('**Up** or <down>?\n{{.x}}');
  expect((await project.ctl('status')).out).toContain('(the server answered 403: forbidden)');

  writeFiles(project.home, { '.config/goald/config.json': JSON.stringify(config('ana:p%40ss%20word@')) });
  await block('😀'.repeat(2_000));
  await project.ctl('achieved', '--yes').then(project.noticesIdle);
  const [question, long, achieved, ...more] = await messages();
  expect(question).toMatchObject({ message: 'Ship «it» 店\n**Up** or <down>?\n{{.x}}', priority: 4 });
  expect([question.title, question.content_type]).toEqual([expect.stringMatching(/^goald: .*: blocked$/), undefined]);
  expect([long.message, long.attachment]).toEqual([expect.stringMatching(/😀…$/u), undefined]);
  expect([achieved.title, achieved.priority, more]).toEqual([expect.stringMatching(/achieved$/), 3, []]);

  expect((await project.ctl('alarm', 'test')).out).toMatch(/answered 429: limit reached: daily message quota/);
});
