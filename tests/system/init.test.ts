import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { installTargetOf } from '../../client/setup/install-target.ts';
import { HOSTS } from '../../shared/goal/schema.ts';
import { AGENT_VERBS } from '../../shared/rpc/verbs.ts';
import { goalctl, openProject } from '../support/project.ts';
import { PROGRAMS, SAMPLE, type ScratchOptions, scratchProject, writeFiles } from '../support/scratch.ts';

const SETTINGS = '.claude/settings.local.json';
const SKILL = '.claude/skills/goal/SKILL.md';
const EVERY_HOST = HOSTS.flatMap((host) => ['--host', host]);

const USERS_OWN = `{
\t// Mine.
\t"permissions": { "allow": ["Bash(ls *)", "Bash(goalctl status *)"] },
\t"env": {
\t\t"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "4" // also mine
\t},
\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
}`;

/** Every file and folder, with its bytes. Of git's own files, only the one that init may touch. */
const treeOf = (root: string) =>
  Object.fromEntries(
    (fs.readdirSync(root, { recursive: true }) as string[])
      .filter((path) => !path.startsWith('.git/') || path === '.git/info/exclude')
      .map((path) => [path, fs.lstatSync(`${root}/${path}`).isFile() && fs.readFileSync(`${root}/${path}`, 'latin1')]),
  );

function project(options?: ScratchOptions) {
  const scratch = scratchProject(options);
  return {
    ...scratch,
    ctl: (...args: string[]) => goalctl(scratch, args),
    init: (cwd?: string) => goalctl(scratch, ['init', '--host', 'claude'], { cwd }),
    settings: () => parse(scratch.read(SETTINGS)),
    tree: () => treeOf(scratch.root),
  };
}

describe('init', () => {
  test("suggests the project's own tests", async () => {
    const { init } = project({ files: { 'go.mod': '' } });
    expect((await init()).out).toContain('--check "go test ./..."');
  });

  test('connects Claude Code, lists what it changed, and leaves git clean', async () => {
    const { init, settings, read, git, paths } = project();
    const { code, out } = await init();
    expect(code).toBe(0);
    for (const said of [`created ${SETTINGS}`, 'created .mcp.json', 'shadows the built-in /goal']) {
      expect(out).toContain(said);
    }
    expect(Object.keys(settings().hooks)).toHaveLength(10);
    expect(settings().hooks.Stop[0].hooks[0]).toMatchObject({ timeout: 600, statusMessage: expect.any(String) });
    expect(read(SKILL)).toContain('disable-model-invocation: true');
    expect(git('status', '--porcelain')).toBe('');
    expect(fs.existsSync(paths.setup)).toBe(true);
    expect(fs.existsSync(paths.socket)).toBe(false);
  });

  test("pre-approves the tools and the agent's verbs, and nothing else", async () => {
    const { init, settings } = project();
    await init();
    const { allow } = settings().permissions;
    expect(allow.filter((rule: string) => !rule.startsWith('mcp__goald__'))).toEqual(
      AGENT_VERBS.map((verb) => `Bash(goalctl ${verb} *)`),
    );
    expect(allow).toHaveLength(AGENT_VERBS.length + 7);
  });

  test('turns the plugin off, so that no Stop counts twice', async () => {
    const { init, settings } = project();
    await init();
    expect(settings().enabledPlugins['goald@goald']).toBe(false);
  });

  test('changes nothing the second time, even after the user has added to the file', async () => {
    const { ctl, tree, write, read } = project();
    await ctl('init', ...EVERY_HOST);
    write({ [SETTINGS]: read(SETTINGS).replace(/\}\n$/, ', "model": "opus" }') });
    const before = tree();
    expect((await ctl('init', ...EVERY_HOST)).out).toContain('Nothing needed changing.');
    expect(tree()).toEqual(before);
  });

  test("keeps the user's comments, layout, hooks and file mode", async () => {
    const { init, write, read, settings, root } = project();
    write({ [SETTINGS]: USERS_OWN });
    fs.chmodSync(`${root}/${SETTINGS}`, 0o600);
    await init();
    for (const kept of ['\t// Mine.\n', '"101" // also mine\n', '{"type": "command", "command": "say done"}']) {
      expect(read(SETTINGS)).toContain(kept);
    }
    expect(settings().hooks.Stop).toHaveLength(3);
    expect(fs.statSync(`${root}/${SETTINGS}`).mode & 0o777).toBe(0o600);
  });

  test.each([
    [{ [SETTINGS]: USERS_OWN }, 'Claude Code ignores the whole file'],
    [{ '.mcp.json': '{"mcpServers": {},}' }, 'Claude Code ignores the whole file'],
    [{ '.claude/settings.json': '{"disableAllHooks": true}' }, "turns goald's hooks off"],
  ])('warns when Claude Code will not act on what it wrote: %#', async (files, warning) => {
    expect(await project({ files }).init()).toMatchObject({ code: 0, out: expect.stringContaining(warning) });
  });

  test('with no --host, takes the hosts on PATH, and says so if there is none', async () => {
    const { ctl, env, home } = project();
    env.PATH = `${home}/bin`;
    expect(await ctl('init')).toMatchObject({ code: 2, err: expect.stringContaining('--host claude|codex') });
    writeFiles(home, { 'bin/claude': '#!/bin/sh\n', 'bin/opencode': '#!/bin/sh\n', 'bin/codex': 'not a program' });
    expect((await ctl('init', '--json')).json.hosts).toEqual(['claude', 'opencode']);
  });

  test('says when it touches a tracked file, and when the shell cannot find goalctl', async () => {
    const { init, home, env } = project({ files: { '.mcp.json': '{}' } });
    env.PATH = `${home}/bin:/usr/bin:/bin`;
    expect((await init()).out).toMatch(/\.mcp\.json is tracked by git[\s\S]*goalctl is not on PATH/);
    writeFiles(home, { 'bin/goalctl': '#!/bin/sh\n' });
    expect((await init()).out).not.toContain('not on PATH');
  });

  test.each([
    ['broken JSON', { [SETTINGS]: '{\n"hooks": {,\n' }, 'not valid JSON'],
    ['a list for settings', { [SETTINGS]: '[]' }, 'does not hold a JSON object'],
    [
      'a text for a list',
      { [SETTINGS]: '{"permissions": {"allow": "all"}}' },
      '"permissions.allow" in it is not a list',
    ],
    ['a list for an object', { '.mcp.json': '{"mcpServers": []}' }, '"mcpServers" in it is not an object'],
    ['endless nesting', { '.mcp.json': `{"a":${'['.repeat(50_000)}` }, 'nested too deeply'],
    ["the user's own goal skill", { [SKILL]: 'Score a goal.' }, 'not one that goald wrote'],
    ['a file for a folder', { '.claude/skills': 'text' }, `Cannot write ${SKILL}`],
  ])('refuses %s, and changes nothing', async (_name, files, message) => {
    const { init, tree, paths } = project({ files });
    const before = tree();
    expect(await init()).toMatchObject({ code: 2, err: expect.stringContaining(message) });
    expect(tree()).toEqual(before);
    expect(fs.existsSync(paths.setup)).toBe(false);
  });

  test('refuses an unknown host, and the home folder', async () => {
    const { ctl, init, home } = project();
    expect((await ctl('init', '--host', 'cursor')).err).toContain('Choose from claude, codex');
    expect((await init(home)).err).toContain('This is your home folder');
  });

  test.each([
    ['.claude', 'outside'],
    ['.goald', 'outside'],
    ['.mcp.json', 'outside/servers.json'],
    ['.mcp.json', 'outside/missing.json'],
    ['.claude', 'outside/missing'],
  ])('does not write through a symlink from %s to %s', async (link, target) => {
    const { init, base, root } = project();
    writeFiles(base, { 'outside/servers.json': '{}' });
    fs.symlinkSync(`${base}/${target}`, `${root}/${link}`);
    const before = [treeOf(root), treeOf(`${base}/outside`)];
    expect((await init()).code).toBe(2);
    expect([treeOf(root), treeOf(`${base}/outside`)]).toEqual(before);
  });

  test('follows a symlink that stays in the project', async () => {
    const { init, root, read } = project({ files: { 'servers.json': '{}' } });
    fs.symlinkSync('servers.json', `${root}/.mcp.json`);
    await init();
    expect(read('servers.json')).toContain('goald');
    expect(fs.readlinkSync(`${root}/.mcp.json`)).toBe('servers.json');
  });

  test('keeps its files out of git in each worktree, and in a project below the git root', async () => {
    const { init, ctl, git, base, root } = project({ files: { 'apps/[web]/.goald/config.json': '{}' } });
    git('worktree', 'add', '-q', `${base}/second`);
    for (const cwd of [root, `${base}/second`, `${root}/apps/[web]`]) await init(cwd);
    expect(git('status', '--porcelain')).toBe('');
    await ctl('uninstall');
    expect(git('-C', `${base}/second`, 'status', '--porcelain')).toBe('');
  });

  test('replaces the hooks of an installation that has moved, record or no record', async () => {
    const { init, ctl, read, write, paths, tree } = project();
    const pristine = tree();
    await init();
    const fresh = tree();
    for (const file of [SETTINGS, '.mcp.json']) write({ [file]: read(file).replaceAll(PROGRAMS, '/old/dist') });
    fs.writeFileSync(paths.setup, 'damaged');
    await init();
    expect(tree()).toEqual(fresh);
    await ctl('uninstall');
    expect(tree()).toEqual(pristine);
  });

  test('--context-file moves a live goal there, and uninstall leaves it', async () => {
    const { ctl, set, read, goal } = await openProject();
    await set();
    expect((await ctl('init', '--host', 'claude', '--context-file', '../out.json')).code).toBe(2);
    await ctl('init', '--host', 'claude', '--context-file', 'notes/goal.json');
    await ctl('note', 'moved');
    expect((await goal()).status).toBe('active');
    expect(JSON.parse(read('notes/goal.json')).state.goal.statement).toBe('Fix the app');
    await ctl('uninstall');
    expect(JSON.parse(read('.goald/config.json'))).toEqual({ contextFile: 'notes/goal.json' });
  });
});

describe('the launcher', () => {
  const run = (command: string, env: NodeJS.ProcessEnv) =>
    spawnSync('/bin/sh', ['-c', command], { env, encoding: 'utf8' });

  test("needs no PATH, takes any path, and falls back on PATH's node", () => {
    const { base, paths, env } = project();
    const node = `${base}/it's a "$node" \\ \`here\`!`;
    fs.symlinkSync(process.execPath, node);
    const command = installTargetOf({ paths, env, node }).launcher('goalctl', 'help', 'daemon', 'stop');
    expect(run(command, { ...env, PATH: '/nowhere' }).stdout).toContain('Usage: goalctl daemon stop');
    fs.rmSync(node);
    expect(run(command, { ...env, PATH: dirname(process.execPath) }).stdout).toContain('Usage: goalctl daemon stop');
  });
});

describe('uninstall', () => {
  test.each([
    ['no settings', undefined],
    ['an empty file', ''],
    ['comments and tabs', USERS_OWN],
    ['a BOM and CRLF', `\ufeff${USERS_OWN.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${USERS_OWN}`, 'utf16le')],
  ])('gives back every byte of a project with %s', async (_name, content) => {
    const { ctl, tree, root, paths, settings } = project();
    if (content !== undefined) {
      fs.mkdirSync(`${root}/.claude`);
      fs.writeFileSync(`${root}/${SETTINGS}`, content);
    }
    const before = tree();
    await ctl('init', '--host', 'claude');
    await ctl('init', ...EVERY_HOST);
    expect(settings().hooks.SessionEnd).toHaveLength(1);
    expect((await ctl('uninstall')).code).toBe(0);
    expect(tree()).toEqual(before);
    expect(fs.existsSync(paths.setup)).toBe(false);
    expect((await ctl('uninstall')).out).toContain('No agent here is connected');
  });

  test('keeps what the user has added since', async () => {
    const { init, ctl, write, read } = project({ files: { ...SAMPLE, [SETTINGS]: USERS_OWN } });
    await init();
    const edit = (text: string) => text.replace('"Bash(ls *)"', '"Bash(ls *)", "Read"');
    write({ [SETTINGS]: edit(read(SETTINGS)) });
    await init();
    await ctl('uninstall');
    expect(read(SETTINGS)).toBe(edit(USERS_OWN));
  });

  test('works in a project that has been moved', async () => {
    const { init, ctl, base, root } = project();
    await init();
    fs.renameSync(root, `${base}/moved`);
    await ctl('uninstall', '-C', `${base}/moved`);
    expect(Object.values(treeOf(`${base}/moved`)).join()).not.toContain('goald');
  });

  test('stops the daemon, and keeps the goal and its history', async () => {
    const { init, ctl, paths, history } = project();
    await init();
    await ctl('set', 'Fix the app', '--check', './check.sh');
    expect((await ctl('uninstall')).out).toContain('The daemon has stopped');
    expect(fs.existsSync(paths.pid)).toBe(false);
    expect((await ctl('status', '--json')).json.goal.status).toBe('active');
    expect(history().length).toBeGreaterThan(0);
  });
});

test('while a goal is live, the agent can neither init nor uninstall', async () => {
  const { set, worker, session, ctl, root } = await openProject();
  expect((await session().ctl('init', '--host', 'claude')).code).toBe(0);
  await set();
  const agent = await worker();
  for (const args of [['init', '--host', 'codex'], ['uninstall'], ['service', 'install'], ['service', 'uninstall']]) {
    expect(await agent.ctl(...args)).toMatchObject({ code: 3, err: expect.stringContaining('goalctl block') });
  }
  expect(fs.existsSync(`${root}/${SETTINGS}`)).toBe(true);
  expect((await ctl('init', '--host', 'claude')).code).toBe(0);
});
