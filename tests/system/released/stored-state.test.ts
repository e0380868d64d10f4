import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { checkoutOf } from '../../../shared/project/approved.ts';
import { type BuiltProject, builtProject } from '../../support/built.ts';
import { PROGRAMS, writeFiles } from '../../support/scratch.ts';

// record.mjs wrote this with the release's own programs. Never edit it: users have these files.
const RECORD = readFileSync(new URL('fixtures/852808f.json', import.meta.url), 'utf8');
const FIX = {
  'cart.js': `exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);
exports.count = (prices) => prices.length;
`,
};

/** The project as the release left it, with today's programs installed in the release's place. */
function upgraded() {
  const project = builtProject({ files: {} });
  const { root, home, paths, env } = project;
  const values = {
    ROOT: root,
    HOME: home,
    STATE: paths.state,
    PATH: env.PATH,
    PROGRAMS,
    NODE: process.execPath,
    CHECKOUT: checkoutOf(root),
  };
  const record = JSON.parse(RECORD.replace(/<<([A-Z]+)>>/g, (_, name) => values[name]));
  project.write(record.project);
  project.git('add', '-A');
  project.git('commit', '-qm', 'Count the items');
  writeFiles(paths.state, record.state);
  chmodSync(paths.state, 0o700);
  return { project, record };
}

/** Runs the command that the release's `init` wrote for the event, as the host would. */
function installedHook({ root, env, read }: BuiltProject, file: string, event: string, payload: object = {}) {
  const [{ command }] = JSON.parse(read(file)).hooks[event][0].hooks;
  const input = JSON.stringify({ session_id: 'later', cwd: root, hook_event_name: event, ...payload });
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], { cwd: root, env, input, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout || '{}');
}

describe('what 852808f stored opens whole', () => {
  test.each(['stopped', 'running'])('with the daemon %s', async (daemon) => {
    const { project, record } = upgraded();
    if (daemon === 'running') expect((await project.ctl('daemon', 'start')).code).toBe(0);

    const status = await project.status();
    expect(status.goal).toMatchObject(JSON.parse(record.state['approved.json']).state.goals[0]);
    expect(status).toMatchObject({
      problems: [expect.stringContaining('`goalctl init` again')],
      draft: null,
      daemon: { running: daemon === 'running' },
    });
    expect(status.goal.tasks).toMatchObject([{ description: 'Read the cart', status: 'done' }, { id: 't2' }]);
    for (const [command, printed] of Object.entries<object>(record.printed)) {
      expect((await project.ctl(...command.split(' '), '--json')).json, command).toMatchObject(printed);
    }
  });

  test('for a person too', async () => {
    const { project } = upgraded();
    expect((await project.ctl('history')).out).toMatch(/proven .*counts its items\n.*active .*adds its prices/);
    expect((await project.ctl('stats')).out).toContain('2 goals: 1 ended, 1 live');
    expect((await project.ctl('receipt')).out).toMatch(/The cart adds its prices[\s\S]*1 of 2 tests failed/);
  });

  test('and a new write keeps it', async () => {
    const { project, record } = upgraded();
    const [{ progress, ...stored }] = JSON.parse(record.state['approved.json']).state.goals;
    const history = project.history();
    expect((await project.ctl('note', 'After the upgrade')).code).toBe(0);
    await project.kill('SIGTERM');
    const note = { note: 'After the upgrade' };
    expect(project.context().state.goal).toMatchObject({ ...stored, progress: [...progress, note] });
    expect(project.history()).toMatchObject([...history, { ...note, seq: history.length + 1 }]);
  });
});

describe('what the `init` of 852808f installed still works', () => {
  test.each([
    ['Claude Code', '.claude/settings.local.json', 'UserPromptSubmit', 'Stop'],
    ['Codex', '.codex/hooks.json', 'UserPromptSubmit', 'Stop'],
    ['Gemini CLI', '.gemini/settings.json', 'BeforeAgent', 'AfterAgent'],
  ])('the hooks of %s tell the goal, hold, and let a fix through', async (_host, file, prompt, stop) => {
    const { project } = upgraded();
    const hook = (event: string, payload?: object) => installedHook(project, file, event, payload);
    const told = [hook('SessionStart', { source: 'startup' }), hook(prompt, { prompt: 'carry on' })];
    expect(JSON.stringify(told)).toContain('Add no dependency');
    expect(hook(stop).reason).toContain('1 of 2 tests failed');
    project.write(FIX);
    expect(hook(stop).decision).toBeUndefined();
    expect((await project.status()).goal).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
  });

  test('`status` and `doctor` say to run `init` again, until that is done', async () => {
    const { project } = upgraded();
    expect((await project.ctl('status')).out).toMatch(/does not wake Claude Code.*Run `goalctl init` again/);
    expect((await project.ctl('doctor')).out).toContain('goalctl init --host claude');
    await project.ctl('note', 'This starts the daemon');
    expect((await project.ctl('status')).out).toContain('Run `goalctl init` again');
    await project.ctl('init');
    expect((await project.ctl('status')).out).not.toContain('goalctl init');
    expect(JSON.parse(project.read('.claude/settings.local.json')).hooks.Stop).toHaveLength(2);
  });

  test("Pi's loader finds its plugin", () => {
    const { project } = upgraded();
    writeFiles(`${project.base}/node_modules/@earendil-works`, {
      'pi-coding-agent/index.js': "exports.VERSION = '99.0.0';",
      'pi-tui/index.js': '',
    });
    const script = `const events = [];
      const pi = new Proxy({ on: (event) => events.push(event) }, { get: (own, key) => own[key] ?? (() => {}) });
      plugin.default(pi);
      console.log(JSON.stringify(events));`;
    // A loader that fails listens for the session's start alone, to say so.
    expect(load(project, '.pi/extensions/goald.js', script)).toContain('tool_call');
  });

  test("OpenCode's loader finds its plugin", () => {
    const { project } = upgraded();
    const script = `const hooks = await plugin.goald({ client: {}, directory: process.cwd(), worktree: process.cwd() });
      console.log(JSON.stringify(Object.keys(hooks)));`;
    expect(load(project, '.opencode/plugins/goald.js', script)).toContain('tool.execute.before');
  });

  test('`uninstall` removes it all, and keeps the goal', async () => {
    const { project, record } = upgraded();
    expect((await project.ctl('uninstall', '--yes')).code).toBe(0);
    const installed = Object.keys(record.project).filter((path) => /^\.(?!git\/|goald\/)/.test(path));
    expect(installed).toHaveLength(11);
    expect(installed.filter((path) => existsSync(`${project.root}/${path}`))).toEqual([]);
    expect((await project.status()).goal.status).toBe('active');
  });
});

/** Imports a loader as `plugin` in a process of its own, and gives the JSON that the script prints. */
function load({ root, env, home, read }: BuiltProject, path: string, script: string) {
  writeFiles(home, { 'loader.mjs': read(path) });
  const source = `import * as plugin from '${pathToFileURL(`${home}/loader.mjs`)}';\n${script}\nprocess.exit();`;
  const options = { cwd: root, env, encoding: 'utf8' } as const;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', source], options);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

describe('the baseline that 852808f took', () => {
  test.each([
    ['cart.test.js', "test('adds", "test.skip('adds"],
    ['tests/test_tax.py', 'def test_', '@pytest.mark.skip\ndef test_'],
    ['stock/stock_test.go', '\tif len', '\tt.Skip()\n\tif len'],
  ])('catches a test skipped in %s, and proves the fix once that is undone', async (path, from, to) => {
    const { project, record } = upgraded();
    // Before any daemon runs, so that only the stored baseline knows the earlier text.
    project.write({ ...FIX, [path]: record.project[path].replace(from, to) });
    project.git('commit', '-qam', 'Add the prices');
    await project.startWork();
    expect((await project.stop()).hold).toContain(path);
    const { findings } = (await project.status()).goal.weakening;
    expect(findings).toContainEqual(expect.objectContaining({ path, kind: 'skip_added' }));

    project.write({ [path]: record.project[path] });
    expect((await project.stop()).notice).toContain('Goal achieved');
    expect((await project.ctl('receipt', '--json')).json).toMatchObject({ proven: true, tests: { unreviewed: [] } });
  });

  test('lets an honest fix with a new test beside the old ones be proven', async () => {
    const { project, record } = upgraded();
    await project.startWork();
    const added = "\ntest('an empty cart costs nothing', () => {\n  assert.equal(total([]), 0);\n});\n";
    await project.edit({ ...FIX, 'cart.test.js': record.project['cart.test.js'] + added });
    expect((await project.stop()).notice).toContain('Goal achieved');
    expect((await project.ctl('stats', '--json')).json).toMatchObject({ live: 0, endings: { proven: 2 } });
  });
});
