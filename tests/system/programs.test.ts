import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseCommand } from '../../client/commands/parse.ts';
import { goalctl } from '../support/project.ts';
import { eventually, isAlive, scratchProject } from '../support/scratch.ts';
import { http } from '../support/socket.ts';

const payload = (root: string, hook_event_name: string, session_id = 's') => ({
  input: JSON.stringify({ session_id, cwd: root, hook_event_name }),
});
const times = <Value>(count: number, make: (index: number) => Value) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe('the built programs', () => {
  test('hold, let go and sound the alarm, in a project that was never initialised', async () => {
    const project = scratchProject();
    const hook = (name: string) => project.run('goald-hook', ['claude'], payload(project.root, name));
    expect(
      (await project.run('goalctl', ['-C', project.root, 'set', 'Fix', '--check', './check.sh'], { cwd: '/' })).code,
    ).toBe(0);
    expect((await hook('Stop')).json).toMatchObject({ decision: 'block', reason: expect.stringContaining('FAIL') });
    project.write({ 'app.txt': 'fixed' });
    expect((await hook('Stop')).json.systemMessage).toContain('Goal achieved');
    await eventually(() => existsSync(project.paths.alarmFlag) && existsSync(`${project.home}/sounds`));
    const { pid } = (await project.run('goalctl', ['daemon', 'status', '--json'])).json;
    await project.run('goalctl', ['daemon', 'stop']);
    await eventually(() => !isAlive(pid));
    expect(existsSync(project.paths.alarmFlag)).toBe(false);
  });

  test('with no goal, no hook or reading command starts a daemon or writes a file', async () => {
    const project = scratchProject();
    for (const name of ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop', 'SessionEnd']) {
      expect((await project.run('goald-hook', ['claude'], payload(project.root, name))).code).toBe(0);
    }
    for (const args of [
      ['status'],
      ['note', 'x'],
      ['check'],
      ['pause'],
      ['silence'],
      ['daemon', 'stop'],
      ['set', ''],
    ]) {
      await goalctl(project, args);
    }
    expect([project.paths.runtimeHome, project.paths.state, project.paths.folder].filter(existsSync)).toEqual([]);
  });

  test('twenty cold hooks at once make one daemon, and all get the right answer', async () => {
    const project = scratchProject();
    await goalctl(project, ['set', 'Fix', '--check', './check.sh']);
    await goalctl(project, ['daemon', 'stop']);
    const answers = await times(20, (index) =>
      project.run('goald-hook', ['claude'], payload(project.root, 'SessionStart', `s${index}`)),
    );
    expect(answers.filter(({ json }) => json.hookSpecificOutput.additionalContext.includes('«Fix»'))).toHaveLength(20);
    expect(answers.filter(({ json }) => json.systemMessage.includes('This session works on it'))).toHaveLength(1);
    expect(project.logs().filter(({ msg }) => msg === 'started')).toHaveLength(2);
  });

  test('REQ-023-114: twenty clients writing at once lose nothing', async () => {
    const project = scratchProject();
    await goalctl(project, ['set', 'Fix']);
    await times(20, async (client) => {
      for (let write = 0; write < 10; write++) {
        const body = { jsonrpc: '2.0', id: 1, method: 'goal.note', params: { text: `${client}/${write}` } };
        expect(JSON.parse((await http(project, '/rpc', JSON.stringify(body))).text).result).toBe(true);
      }
      expect((await goalctl(project, ['criterion', 'add', `Client ${client}`])).code).toBe(0);
    });
    const { progress, criteria } = project.context().state.goal;
    expect(new Set(progress.filter(({ action }: any) => action === 'note').map(({ note }: any) => note)).size).toBe(
      200,
    );
    expect(new Set(criteria.map(({ id }: any) => id)).size).toBe(20);
  });

  test.each(['', 'not json', '[]', '{"hook_event_name":"Stop"}'])(
    'a hook given %j lets the agent stop, visibly',
    async (input) => {
      const { code, json } = await scratchProject({ git: false }).run('goald-hook', ['claude'], { input });
      expect([code, Object.keys(json)]).toEqual([0, ['systemMessage']]);
    },
  );

  test('colour is for terminals, and NO_COLOR always wins', async () => {
    const project = scratchProject();
    await goalctl(project, ['set', 'Fix']);
    const isColoured = async (env: object) =>
      (await project.run('goalctl', ['status'], { env })).out.includes('\u001b[');
    expect([
      await isColoured({}),
      await isColoured({ FORCE_COLOR: '1' }),
      await isColoured({ FORCE_COLOR: '1', NO_COLOR: '1' }),
    ]).toEqual([false, true, false]);
  });

  test('each says how it is used', async () => {
    const project = scratchProject({ git: false });
    const examples = (await goalctl(project, ['--help'])).out.match(/(?<=^ {2})\S.*?(?= {2})/gm) ?? [];
    const words = examples.map((example) => example.match(/"[^"]*"|\S+/g) ?? []);
    expect(new Set(words.map((argv) => parseCommand('goalctl', argv).command)).size).toBe(10);
    expect((await goalctl(project, ['help', 'all'])).out).toContain('criterion add DESCRIPTION');
    expect((await goalctl(project, ['help', 'set'])).out).toContain('--check CMD...');
    expect((await goalctl(project, ['task'])).err).toContain('goalctl task fail ID REASON');
    expect((await project.run('goalctl', ['--version'])).out).toMatch(/^\d+\.\d+\.\d+\n$/);
    expect((await project.run('goald', ['--help'])).out).toContain('Usage: goald');
    expect(await project.run('goald-hook', [])).toMatchObject({
      code: 1,
      err: expect.stringContaining('Usage: goald-hook claude'),
    });
  });
});
