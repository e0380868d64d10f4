import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { httpListener } from '../support/listener.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

// Put together here, so that no scanner finds a secret in the repository. It has no shape that gives it away.
const KEY = ['plum', 'orchard', 'ladder', '41'].join('-');
const IGNORED = { '.gitignore': '.env*\n' };
const printing = (file: string) =>
  `#!/bin/sh\necho "Error: connect ECONNREFUSED with $(cut -d= -f2 ${file})"\nexit 1\n`;

/** All that goald has written or would show. */
async function everything(project: Project): Promise<string> {
  await project.settle();
  const files = readdirSync(project.paths.state, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const written = files.map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'utf8'));
  const shown = await Promise.all(['receipt', 'status', 'history'].map((command) => project.ctl(command, '--json')));
  return [...written, project.read('.goald/context.json'), ...shown.map(({ out }) => out)].join('\n');
}

describe("a key from the project's ignored files", () => {
  test('reaches no hold, file or receipt, and no output reaches a notice', async () => {
    const { url, requests } = await httpListener();
    const project = await openProject({
      files: { ...IGNORED, '.env': `PAYMENTS_API_KEY=${KEY}\n`, 'check.sh': printing('.env') },
      userConfig: { notify: { webhook: { url, format: 'json' } } },
    });
    await project.set();
    const agent = await project.worker();
    expect((await agent.stop()).hold).toContain('ECONNREFUSED with [redacted]');
    while ((await project.goal()).status === 'active') await agent.stop();
    expect((await project.goal()).blockers.join()).toContain('ECONNREFUSED with [redacted]');
    expect(await everything(project)).not.toContain(KEY);
    const notice = String((await eventually(() => requests[0])).body);
    expect(notice).toContain('keeps failing on its environment');
    expect(notice).not.toContain('ECONNREFUSED');
  });

  test.each(['.env.local', 'apps/api/.env', 'deploy/prod.env'])('is learnt from %s, written later', async (file) => {
    const project = await openProject({ files: { '.gitignore': '*.env*\n', 'check.sh': printing(file) } });
    await project.set();
    const agent = await project.worker();
    await agent.shell('./configure', () => project.write({ [file]: `\ufeffexport PAYMENTS_API_KEY=${KEY}\r\n` }));
    expect((await agent.stop()).hold).toContain('with [redacted]');
    expect(await everything(project)).not.toContain(KEY);
  });

  test('is no secret if a tracked file held it when the goal was set', async () => {
    const line = `PAYMENTS_API_KEY=${KEY}\n`;
    const project = await openProject({
      files: { ...IGNORED, '.env': line, sample: line, 'check.sh': printing('.env') },
    });
    await project.set();
    expect((await (await project.worker()).stop()).hold).toContain(KEY);
  });

  test('stays one when the agent commits it', async () => {
    const check = '#!/bin/sh\necho "Error: $(cat app.txt)"\nexit 1\n';
    const project = await openProject({
      files: { ...IGNORED, '.env': `API_KEY=${KEY}\n`, 'app.txt': '', 'check.sh': check },
    });
    await project.set();
    const agent = await project.worker();
    await agent.edit({ 'app.txt': KEY });
    await agent.shell('git commit', () => project.git('commit', '-qam', 'Work'));
    await project.restart();
    expect((await agent.stop()).hold).toContain('Error: [redacted]');
  });

  test('is masked in the store and the log, whichever part puts it there', async () => {
    const project = await openProject({ env: { PAYMENTS_API_KEY: KEY } });
    await project.set();
    await project.update((change) => change.log(change.state.goals[0], 'warning', `Saw ${KEY}`));
    expect(project.logs().at(-1)).toMatchObject({ why: 'Saw [redacted]' });
    expect(await everything(project)).not.toContain(KEY);
  });
});

describe('what a caller says', () => {
  test.each([['block'], ['abandon', '--yes'], ['achieved', '--yes'], ['note'], ['task', 'add'], ['snooze', '5m']])(
    '%s masks a secret and goes on, also one that only the caller has',
    async (...command) => {
      const project = await openProject();
      await project.set();
      const token = `ghp_${'a1B2'.repeat(9)}`;
      const said = await goalctl(project, [...command, `rejects ${KEY} and ${token}`], {
        env: { PAYMENTS_API_KEY: KEY },
      });
      expect(said).toMatchObject({ code: 0, err: '' });
      const all = said.out + (await everything(project));
      expect(all).toContain('rejects [redacted] and [redacted]');
      expect(all).not.toMatch(new RegExp(`${KEY}|${token}`));
    },
  );

  test.each([
    'DATABASE_URL=postgres://postgres:postgres@localhost/test npm test',
    'REDIS_URL=redis://:s3same99@127.0.0.1:6379 npm test',
    'AMQP_URL=amqp://shop:shop@queue.internal.net npm test',
    'PGPASSWORD=postgres JWT_SECRET=test-secret API_KEY=dummy1234 npm test',
    'npm test -- --db "mysql -uroot -proot"',
  ])('a check may hold a password that was made up for tests: %s', async (command) => {
    const project = await openProject({ files: { 'package.json': '{"scripts":{"test":"exit 1"}}' } });
    expect(await project.ctl('set', 'x', '--check', command)).toMatchObject({ code: 0 });
    expect((await project.goal()).criteria[0]).toMatchObject({ verify_command: command, description: command });
  });

  test.each([
    [`KEY=${KEY} ./check.sh`, 'the value of PAYMENTS_API_KEY'],
    [`DB=postgres://shop:${'x7Kq'.repeat(3)}@db.shop.net/shop ./check.sh`, 'a password in a URL'],
  ])('but no real one: %s', async (command, kind) => {
    const project = await openProject({ env: { PAYMENTS_API_KEY: KEY } });
    expect(await project.ctl('set', 'x', '--check', command)).toMatchObject({
      code: 2,
      err: expect.stringContaining(kind),
    });
  });
});
