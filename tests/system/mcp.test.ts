import fs from 'node:fs';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createMcpServer } from '../../client/mcp/server.ts';
import { openProject } from '../support/project.ts';
import { scratchProject } from '../support/scratch.ts';

const DRAFT = { statement: 'Mend the app', criteria: [{ description: 'It works', verify_command: './check.sh' }] };
const choose = (choice: string, changes?: string) => () => ({ action: 'accept', content: { choice, edit: changes } });

/** A host's MCP client. With `answer`, it has dialogs. */
async function connect(
  { root, env }: { root: string; env: object },
  { answer, host = 'claude', session = 'worker', name = 'test', pin }: any = {},
) {
  const client = new Client(
    { name, version: '1' },
    { capabilities: answer ? { elicitation: {} } : {}, ...(pin && { versionNegotiation: { mode: { pin } } }) },
  );
  const shown: string[] = [];
  if (answer) {
    client.setRequestHandler('elicitation/create', async ({ params }) => {
      shown.push(params.message);
      return JSON.parse(JSON.stringify(await answer()));
    });
  }
  const [near, far] = InMemoryTransport.createLinkedPair();
  const variables = { ...env, CLAUDE_CODE_SESSION_ID: session, CLAUDE_PROJECT_DIR: root, FROM_MCP: 'yes' };
  serveStdio(() => createMcpServer({ host, pid: process.pid, cwd: root, env: variables }), { transport: far });
  await client.connect(near);
  onTestFinished(() => client.close());
  async function use(name: string, args: any = {}, _meta?: any) {
    const { content, isError }: any = await client.callTool({ name, arguments: args, _meta });
    return { text: content[0].text as string, isError };
  }
  return { client, use, shown };
}

const soft = (text: string) => ({ isError: false, text: expect.stringContaining(text) });
const error = (text: string) => ({ isError: true, text: expect.stringContaining(text) });

describe('the tools', () => {
  test('are seven, named in the instructions, and under 3,000 bytes in all', async () => {
    const { client } = await connect(scratchProject());
    const listed = await client.listTools();
    expect(listed.tools).toHaveLength(7);
    for (const { name } of listed.tools) expect(client.getInstructions()).toContain(name);
    expect(listed.tools.filter(({ annotations }) => annotations?.readOnlyHint)).toMatchObject([{ name: 'get_goal' }]);
    expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThan(3_000);
  });

  test('with no goal, refuse softly and start no daemon', async () => {
    const project = scratchProject();
    const { use } = await connect(project);
    expect(await use('get_goal')).toEqual(soft('No active goal'));
    expect(await use('check_goal')).toEqual(soft('propose_goal'));
    expect(await use('block_goal', { reason: 'stuck' })).toEqual(soft('There is no goal'));
    expect(fs.existsSync(project.paths.runtime)).toBe(false);
  });

  test('get_goal reads the files while the daemon is down', async () => {
    const project = await openProject();
    await project.set();
    await project.worker();
    await project.stopDaemon();
    const { use } = await connect(project);
    expect((await use('get_goal')).text).toMatch(/Fix the app[\s\S]*Continue working/);
    expect(await use('check_goal')).toEqual(error('The daemon is not running'));
  });

  test('check, plan, claim, snooze and block as the agent', async () => {
    const project = await openProject();
    await project.set('Fix the app', '--check', './check.sh', '--manual', 'It reads well');
    await project.worker();
    const { use } = await connect(project);
    expect(await use('check_goal')).toEqual(soft('FAIL: app.txt says broken'));
    expect(await use('update_progress', { add: ['Read it'], note: null })).toEqual(soft('added t1'));
    expect(await use('complete_goal', { claims: [{ id: 'c2', evidence: 'I read it' }] })).toEqual(soft('not achieved'));
    expect(await use('snooze_goal', { duration: '5m', reason: 'CI' })).toEqual(soft('Snoozed for 5m'));
    expect(await use('block_goal', { reason: 'I need a key' })).toEqual(soft('the user has been called'));
    expect(await project.goal()).toMatchObject({ status: 'blocked', blocked_kind: 'agent' });
    expect(await use('block_goal', { reason: 'again' })).toEqual(soft('/goal unblock'));
  });

  test('answer invalid input with an error, and change nothing', async () => {
    const project = await openProject();
    await project.set();
    const { use } = await connect(project);
    expect(await use('abandon_goal')).toEqual(error('is not a tool'));
    expect(await use('block_goal', { reason: ' ' })).toEqual(error('cannot be blank'));
    expect(await use('block_goal', { reason: 'x', session: 'other' })).toEqual(error('session'));
    expect(await use('block_goal', { reason: 'x', caller: { via: 'slash' } })).toEqual(error('caller'));
    expect(await use('snooze_goal', { duration: 'soon', reason: 'x' })).toEqual(error('with its unit'));
    expect(await use('propose_goal', { ...DRAFT, criteria: [] })).toEqual(error('at least one criterion'));
    expect(await use('propose_goal', { ...DRAFT, limits: { stops: 999 } })).toEqual(error('limits'));
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, draft: null });
  });

  test("take Codex's session from each call", async () => {
    const project = await openProject();
    await project.set();
    const { use } = await connect(project, { host: 'codex' });
    await use('update_progress', { add: ['Read it'], start: 't1' }, { threadId: 'thread-7' });
    expect((await project.goal()).tasks[0].owner).toBe('thread-7');
  });
});

test('a client pinned to protocol 2026-07-28 gets the tools, and the dialog if it has one', async () => {
  const project = await openProject();
  const pin = '2026-07-28';
  for (const more of [
    {},
    { answer: () => ({ action: 'decline' }) },
    { answer: choose('Start'), name: 'claude-code' },
  ]) {
    const { use } = await connect(project, { pin, ...more });
    expect(await use('propose_goal', DRAFT)).toEqual(soft('/goal approve'));
  }
  const { client, use, shown } = await connect(project, { pin, answer: choose('Start') });
  expect((await client.listTools()).tools).toHaveLength(7);
  const unasked = { name: 'propose_goal', requestState: 'x', inputResponses: { draft: choose('Start')() } };
  expect((await client.callTool(unasked)).content[0].text).toContain('nothing was approved');
  expect(await project.goal()).toBeNull();
  expect(await use('propose_goal', DRAFT)).toEqual(soft('Start on the goal now.'));
  expect(shown).toEqual([expect.stringContaining('runs: ./check.sh')]);
});

describe('the dialog after propose_goal', () => {
  test('Start approves what was shown, and puts the session to work', async () => {
    const project = await openProject();
    const { use, shown } = await connect(project, { answer: choose('Start') });
    expect(await use('propose_goal', DRAFT)).toEqual(soft('Start on the goal now.'));
    expect(shown[0]).toContain('runs: ./check.sh');
    expect(shown[0]).not.toMatch(/replaces|allow list/);
    expect((await project.session().stop()).hold).toContain('Goal not achieved');
  });

  test('says when Start replaces a goal, or approves a command off the allow list', async () => {
    const project = await openProject();
    await project.set();
    const { use, shown } = await connect(project, { answer: choose('Start') });
    await use('propose_goal', { ...DRAFT, criteria: [{ description: 'Piped', verify_command: './check.sh | cat' }] });
    expect(shown[0]).toContain('Start replaces the active goal "Fix the app"');
    expect(shown[0]).toContain('not on the usual allow list');
    expect((await project.goal()).statement).toBe('Mend the app');
  });

  test.each([
    ['Start', 'has changed since it was shown'],
    ['Cancel', 'cancelled'],
  ])('%s leaves alone a draft that came while it was open', async (choice, said) => {
    const project = await openProject();
    const answer = async () => (await project.ctl('propose', 'Another', '--check', 'true')) && choose(choice)();
    const { use } = await connect(project, { answer });
    expect(await use('propose_goal', DRAFT)).toEqual(soft(said));
    expect(await project.status()).toMatchObject({ goal: null, draft: { statement: 'Another' } });
  });

  test.each([
    ['Edit', choose('Edit', 'add lint'), '«add lint»'],
    ['Edit with no words', choose('Edit'), 'goalctl edit --draft'],
    ['Start with changes', choose('Start', 'add lint'), '«add lint»'],
    ['dismissing it', () => ({ action: 'cancel' }), '/goal approve'],
    ['declining it', () => ({ action: 'decline' }), '/goal approve'],
    ['a host that accepts an empty form', () => ({ action: 'accept' }), '/goal approve'],
    ['a host with no dialogs', undefined, '/goal approve'],
  ])('%s keeps the draft, and runs nothing', async (_name, answer, said) => {
    const project = await openProject();
    const { use } = await connect(project, { answer });
    expect(await use('propose_goal', DRAFT)).toEqual(soft(said));
    expect(await project.status()).toMatchObject({ goal: null, draft: { statement: 'Mend the app' } });
    expect(project.runs()).toBe(0);
  });

  test('Cancel drops the draft', async () => {
    const project = await openProject();
    const { use } = await connect(project, { answer: choose('Cancel') });
    expect(await use('propose_goal', DRAFT)).toEqual(soft('cancelled'));
    expect(await project.status()).toMatchObject({ goal: null, draft: null });
  });

  test("the server's environment, which a host may have trimmed, does not become the approver's", async () => {
    const project = await openProject({ files: { 'env.sh': '#!/bin/sh\ntest -n "$FROM_MCP"\n' } });
    const { use } = await connect(project, { host: 'codex', answer: choose('Start') });
    await use('propose_goal', { ...DRAFT, criteria: [{ description: 'Env', verify_command: './env.sh' }] });
    expect((await project.until(({ goal }) => goal.criteria[0].result)).goal.criteria[0].status).toBe('pending');
  });

  test('Claude Code, whose dialog would hide the commands, is not asked', async () => {
    const project = await openProject();
    const { use, shown } = await connect(project, { name: 'claude-code', answer: choose('Start') });
    expect(await use('propose_goal', DRAFT)).toEqual(soft('/goal approve'));
    expect(shown).toEqual([]);
  });
});

test("after /clear, a call counts for the session that is there now, not for the server's stale one", async () => {
  const project = await openProject();
  await project.session('after-clear', process.pid).slash('mend the app --max-stops 7');
  const { use } = await connect(project, { session: 'before-clear' });
  await use('propose_goal', DRAFT);
  expect((await project.status()).draft.limits.stops).toBe(7);
});

test("under the plugin, answers name the plugin's command", async () => {
  const { root, env } = await openProject();
  const { use } = await connect({ root, env: { ...env, CLAUDE_PLUGIN_ROOT: '/plugin' } });
  const { text } = await use('propose_goal', { ...DRAFT, statement: 'Mend /goal/list and src/goal' });
  expect(text).toMatch(/Mend \/goal\/list and src\/goal[\s\S]*\(\/goald:goal approve\)/);
});

test('`goalctl mcp` answers what it has read, prints nothing else, and ends with its input', async () => {
  const { run } = scratchProject();
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const input = [
    { method: 'server/discover' },
    { method: 'initialize', params: hello },
    { method: 'tools/call', params: { name: 'get_goal' } },
  ].map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`);
  const { code, out } = await run('goalctl', ['mcp', '--host', 'gemini'], { input: input.join('') });
  const answers = out
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.id - b.id);
  expect(code).toBe(0);
  expect(answers).toMatchObject([
    { error: { code: -32601 } },
    { result: { serverInfo: { name: 'goald' } } },
    { result: { content: [{ text: expect.stringContaining('No active goal') }] } },
  ]);
});
