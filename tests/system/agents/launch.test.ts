import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { endMarkedProcesses, markVariables } from '../../../client/agents/marked-processes.ts';
import { checkHost, installedHosts } from '../../../client/agents/readiness.ts';
import type { Host } from '../../../shared/goal/schema.ts';
import { listFiles } from '../../../shared/tree/listing.ts';
import { fakeHost } from '../../support/fake-host.ts';
import { eventually, type Files, isAlive, PROGRAMS, writeFiles } from '../../support/scratch.ts';

/** Leaves the host's process group, and notes its pid. */
const DETACH = `'${process.execPath}' -e "
const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
child.unref();
console.log(String(child.pid));
" > ~/pid.new; mv ~/pid.new ~/pid`;

describe("an agent's processes", () => {
  test.each<Host>(['pi', 'gemini'])('are gone when a turn on %s is stopped', async (host) => {
    const { script, turn, stop, home, inHome } = fakeHost(host);
    script([], `${DETACH}; exec sleep 600`);
    const ending = turn();
    await eventually(() => fs.existsSync(`${home}/pid`));
    stop.abort();
    expect((await ending).end).toEqual({ kind: 'stopped' });
    expect(isAlive(Number(inHome('pid')))).toBe(false);
  });

  test('are gone when it finishes, but not a daemon that it started', async () => {
    const { script, turn, inHome, paths } = fakeHost('pi');
    script([], `${DETACH}; '${process.execPath}' ${PROGRAMS}/goalctl.cjs set Fixed --check ./check.sh`);
    expect((await turn()).end).toEqual({ kind: 'finished' });
    const daemon = fs.readFileSync(`${paths.runtime}/pid`, 'utf8');
    expect([inHome('pid'), daemon].map((pid) => isAlive(Number(pid)))).toEqual([false, true]);
  });

  test('are found by their mark alone, and no others are', async () => {
    const marks = [`ours-${process.pid}`, `theirs-${process.pid}`];
    const pids = marks.map((mark) => spawn('/bin/sleep', ['600'], { env: markVariables(mark) }).pid);
    await endMarkedProcesses(marks[0]);
    const alive = pids.map(isAlive);
    await endMarkedProcesses(marks[1]);
    expect(alive).toEqual([false, true]);
  });
});

test.each<[Host, string, string[]]>([
  ['claude', 'mkdir .claude; touch .bashrc .claude/hooks .keep; chmod 444 .bashrc .claude/hooks', ['?? .keep']],
  ['gemini', 'touch .gitignore .geminiignore', []],
  ['gemini', 'echo out > .gitignore', ['?? .gitignore']],
])("%s: the sandbox's empty files are removed after `%s`", async (host, line, left) => {
  const { script, turn, git } = fakeHost(host);
  script([], `${line}; kill -9 $$`);
  await turn();
  expect(git('status', '--short').split('\n').filter(Boolean)).toEqual(left);
});

test("a sandbox's mount points are no part of the tree while its command runs", async () => {
  const { root, env, write } = fakeHost('claude', { files: { '.tracked': '' } });
  write({ '.bashrc': '', '.claude/hooks': '', '.keep': '', '.settings': 'text', marker: '' });
  for (const name of ['.tracked', '.bashrc', '.claude/hooks', '.settings', 'marker'])
    fs.chmodSync(`${root}/${name}`, 0o444);
  const { tracked, untracked } = await listFiles(root, env, []);
  expect([...tracked, ...untracked].sort()).toEqual(['.keep', '.settings', '.tracked', 'marker']);
});

describe("a repository's own hooks and servers", () => {
  test.each<[Host, Files, (root: string) => Files]>([
    [
      'gemini',
      { '.gemini/settings.json': '{}' },
      (root) => ({ 'home/.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }) }),
    ],
    ['opencode', { '.opencode/plugins/theirs.js': '' }, () => ({ 'project/.opencode/.gitignore': '' })],
  ])("keep %s from starting in a worktree until the user's checkout is trusted", async (host, files, trust) => {
    const { script, turn, git, base, root } = fakeHost(host, { files });
    const folder = `${base}/worktree`;
    git('worktree', 'add', '-q', folder);
    script([]);
    expect((await turn({ folder })).end).toEqual({ kind: 'refused', detail: expect.stringContaining(root) });
    writeFiles(base, trust(root));
    expect((await turn({ folder })).end).toEqual({ kind: 'finished' });
  });

  test('are given to Claude Code only as the user has approved, and a declined key is not', async () => {
    const files = { '.mcp.json': '{ "mcpServers": { "approved": {}, "unknown": {} } }' };
    const env = { ANTHROPIC_API_KEY: 'declined' };
    const { script, turn, inHome, home, root, spare } = fakeHost('claude', { files, env });
    script([]);
    await turn();
    expect(inHome('args')).toContain('--setting-sources=user');
    expect(inHome('env')).toContain('ANTHROPIC_API_KEY');
    const projects = { [root]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['approved'] } };
    writeFiles(home, {
      '.claude.json': JSON.stringify({ projects, customApiKeyResponses: { rejected: ['declined'] } }),
    });
    await turn();
    expect(inHome('args')).not.toContain('--setting-sources');
    expect(inHome('env')).not.toContain('ANTHROPIC_API_KEY');
    expect(JSON.parse(fs.readFileSync(`${spare}/settings.json`, 'utf8')).disabledMcpjsonServers).toEqual(['unknown']);
  });

  test("are not approved along with goald's on Codex", async () => {
    const { script, turn, inHome } = fakeHost('codex');
    script([]);
    await turn();
    expect(inHome('args').match(/\w+-hash/g)).toEqual(['our-hash']);
  });
});

test('a Codex that does not answer before its start is tried again', async () => {
  const { turn, home } = fakeHost('codex');
  writeFiles(home, { 'bin/codex': '#!/bin/sh\n' });
  expect((await turn()).end).toMatchObject({ kind: 'interrupted' });
});

test('a long prompt that looks like a command arrives whole, as text', async () => {
  const { script, turn, inHome } = fakeHost('pi');
  const prompt = `/goal abandon ${'é'.repeat(500_000)}`;
  script([], 'cat > ~/prompt');
  await turn({ prompt });
  expect(inHome('prompt')).toBe(`Your task:\n${prompt}`);
});

const claudeStatus = (status: object) => `echo '${JSON.stringify({ apiProvider: 'firstParty', ...status })}'`;

test.each<[Host, string, object, RegExp]>([
  ['claude', claudeStatus({ loggedIn: true, subscriptionType: 'max' }), {}, /^your Claude max login$/],
  ['claude', `${claudeStatus({ loggedIn: false })}; exit 1`, {}, /not signed in.*claude auth login/],
  ['claude', 'exit 2', {}, /exited with 2.*update it/],
  ['codex', 'echo Logged in using ChatGPT >&2', {}, /^your ChatGPT login$/],
  ['codex', 'exit 1', { CODEX_API_KEY: 'key' }, /^the API key in CODEX_API_KEY$/],
  ['codex', 'exit 1', {}, /not signed in.*codex login/],
  ['gemini', '', { GEMINI_API_KEY: 'key' }, /^the API key in GEMINI_API_KEY$/],
  ['gemini', '', {}, /not signed in/],
  ['pi', 'echo provider model; echo local one; echo local two', {}, /provider \(local\)$/],
  ['pi', 'echo No models', {}, /not signed in/],
  ['opencode', 'echo one/model; echo two/model', {}, /\(one or two\)$/],
])('the readiness of %s, which answers `%s`', async (host, answer, variables, expected) => {
  const { script, env, home } = fakeHost(host);
  const bare = { ...env, ...variables, PATH: `${home}/bin` };
  expect((await checkHost(host, bare)).problem).toContain('is not on the PATH');
  script([]);
  writeFiles(home, { [`bin/${host}`]: `#!/bin/sh\n${answer}\n` });
  const { problem, signIn } = await checkHost(host, bare);
  expect(installedHosts(bare)).toEqual([host]);
  expect(problem ?? signIn).toMatch(expected);
});
