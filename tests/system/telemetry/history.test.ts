import fs from 'node:fs';
import { userInfo } from 'node:os';
import { describe, expect, test } from 'vitest';
import { runCli } from '../../../client/commands/run.ts';
import { goalctl, openProject } from '../../support/project.ts';
import { eventually, scratchProject } from '../../support/scratch.ts';

/** Proven after one hold, overridden, abandoned, replaced, and one still active. */
async function withPast() {
  const project = await openProject();
  await project.set('Proven', '--check', './check.sh');
  const agent = await project.worker();
  await agent.stop();
  await agent.edit({ 'app.txt': 'fixed' });
  await agent.stop();
  await agent.end();
  await project.set('Overridden');
  await project.ctl('achieved', 'good enough', '--yes');
  await project.set('Abandoned');
  await project.ctl('abandon', 'not needed', '--yes');
  await project.set('Replaced');
  await project.set('Still going', '--replace', '--yes');
  return project;
}

describe('history and stats', () => {
  test('tell how each goal ended and how it got there, with the daemon down and the last line torn', async () => {
    const project = await withPast();
    await project.stopDaemon();
    const recorded = project.history();
    fs.appendFileSync(project.paths.history, '{"seq":999,"at":"20');

    const { goals } = (await project.ctl('history', '--json')).json;
    expect(goals.map(({ how }: any) => how)).toEqual(['proven', 'overridden', 'abandoned', 'replaced', null]);
    expect((await project.ctl('history')).out).toMatch(/-001 +proven .* 1 +0 +Proven\n[\s\S]*active .*Still going\n$/);

    const { id } = goals[0];
    expect((await project.ctl('history', id)).out).toMatch(
      /^Proven\n[\s\S]* set +Proven +by tester \(terminal\)[\s\S]* held [\s\S]* achieved /,
    );
    const [{ timeline }] = (await project.ctl('history', id, '--json')).json.goals;
    expect(timeline.map(({ seq }: any) => seq)).toEqual(
      recorded.flatMap((entry) => (entry.goal_id === id ? entry.seq : [])),
    );

    const stats = (await project.ctl('stats', '--json')).json;
    expect(stats).toMatchObject({
      goals: 5,
      ended: 4,
      verified_rate: 0.25,
      overridden_rate: 0.25,
      holds: { total: 1 },
    });
    expect((await project.ctl('stats')).out).toMatch(/verified +1 +25% .*\n.*overridden +1 +25%/);
    expect(fs.existsSync(project.paths.socket)).toBe(false);
  });

  test('say so when there is nothing to show', async () => {
    const project = scratchProject();
    for (const args of [['history'], ['stats'], ['history', '--all']]) {
      expect(await goalctl(project, args)).toMatchObject({
        code: 0,
        out: expect.stringContaining('No goal has been set'),
      });
    }
    expect(await goalctl(project, ['history', 'goal-1'])).toMatchObject({
      code: 2,
      err: expect.stringContaining('no goal "goal-1"'),
    });
    expect((await goalctl(project, ['logs'])).out).toContain('logged nothing');
  });

  test('--all covers every project on this machine, though their goals have the same id', async () => {
    const first = await openProject({ name: 'first' });
    const second = await openProject({ name: 'second', env: { XDG_STATE_HOME: `${first.home}/.local/state` } });
    await first.set('One');
    await second.set('Two');
    await second.ctl('abandon', '--yes');
    fs.writeFileSync(`${first.home}/.local/state/goald/stray-file`, '');

    expect((await first.ctl('history', '--json')).json.goals).toHaveLength(1);
    const { out } = await first.ctl('history', '--all');
    for (const text of [first.root, second.root, 'One', 'Two']) expect(out).toContain(text);
    expect((await first.ctl('history', (await first.goal()).id, '--all', '--json')).json.goals).toHaveLength(2);
    expect((await first.ctl('stats', '--all', '--json')).json).toMatchObject({
      goals: 2,
      ended: 1,
      projects: [{}, {}],
    });
    expect((await first.ctl('stats', '--all')).out).toMatch(/0% +0% .*\/second\n/);
  });

  test('/goal history keeps its one answer short', async () => {
    const project = await openProject();
    await project.set('Long');
    for (let index = 1; index <= 50; index++) await project.rpc('goal.note', { text: `step ${index}` });
    const { text } = await project.session().slash(`history ${(await project.goal()).id}`);
    expect(text).toMatch(/earlier steps[\s\S]*step 50/);
    expect(text).not.toContain('step 1 ');
  });

  test("the user's text cannot steer the terminal", async () => {
    const project = await openProject();
    await project.set('PLAIN');
    await project.stopDaemon();
    for (const file of [project.paths.history, `${project.paths.logs}/goald.1.log`]) {
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('PLAIN', 'a\\u001b[2J\\u009b\\nb'));
    }
    const [{ id }] = (await project.ctl('history', '--json')).json.goals;
    for (const args of [['history'], ['history', id], ['logs']]) {
      const { out } = await project.ctl(...args);
      expect(out).toMatch(/a b|why="a/);
      expect(out.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    }
  });
});

describe('the log', () => {
  test('has who made each change, through what, how they were identified, and why', async () => {
    const project = await openProject();
    await project.set();
    await (await project.worker()).ctl('block', 'need a key');
    const changes = project.logs().filter(({ seq }) => seq);
    expect(changes.map(({ seq }) => seq)).toEqual(project.history().map(({ seq }) => seq));
    for (const change of changes) {
      for (const key of ['time', 'role', 'user', 'via', 'identified', 'why']) expect(change[key]).toBeTruthy();
    }
    expect((await project.ctl('logs')).out).toMatch(
      /INFO +blocked .*role=agent .*identified="the host's variables in its shell".* why="need a key"/,
    );
    expect((await project.ctl('logs', '--lines', '2', '--json')).json.lines).toEqual(project.logs().slice(-2));
    expect((await project.ctl('logs', '--lines', 'many')).code).toBe(2);
  });

  test('names the real account when USER is unset, and survives an odd folder and an unknown level', async () => {
    const { home } = scratchProject();
    const project = await openProject({
      env: { USER: undefined, GOALD_LOG_LEVEL: 'loud', XDG_STATE_HOME: `${home}/a:b?` },
    });
    await project.set('Anything');
    expect(project.logs().find(({ msg }) => msg === 'set').user).toBe(userInfo().username);
    expect(project.logs()[0].msg).toContain('GOALD_LOG_LEVEL');
  });

  test('rotates in the built daemon, keeps five private files, and --follow misses no line', async () => {
    const project = scratchProject();
    const { logs } = project.paths;
    fs.mkdirSync(logs, { recursive: true });
    for (const number of [5, 6, 7, 8]) fs.writeFileSync(`${logs}/goald.${number}.log`, '{"msg":"old"}\n');
    fs.writeFileSync(`${logs}/goald.9.log`, `${' '.repeat(5 * 2 ** 20 - 400)}{"msg":"old"}\n`);
    const following = new AbortController();
    let followed = '';
    const io: any = {
      cwd: project.root,
      env: project.env,
      signal: following.signal,
      out: (text: string) => (followed += text),
    };
    const exit = runCli(['logs', '--follow', '--json', '--lines', '2'], io);
    await eventually(() => followed);

    await project.run('goalctl', ['set', 'Rotate']);
    await project.run('goalctl', ['daemon', 'stop']);
    expect(fs.readdirSync(logs).sort()).toEqual([10, 6, 7, 8, 9].map((number) => `goald.${number}.log`));
    expect(fs.statSync(`${logs}/goald.10.log`).mode & 0o777).toBe(0o600);

    const all = (await goalctl(project, ['logs', '--json'])).json.lines.slice(2);
    expect(all.map(({ msg }: any) => msg)).toEqual(expect.arrayContaining(['old', 'started', 'set', 'stopping']));
    await eventually(() => followed.includes('stopping'));
    following.abort();
    expect(await exit).toBe(0);
    expect(followed).toBe(all.map((line: object) => `${JSON.stringify(line)}\n`).join(''));
  });
});
