import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { callTool } from '../../client/mcp/tools.ts';
import { gemini } from '../../client/setup/hosts/gemini.ts';
import { installTargetOf } from '../../client/setup/install-target.ts';
import { hookSession } from '../support/hook-session.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { scratchProject, writeFiles } from '../support/scratch.ts';

const contextOf = (output: any): string | undefined => output.hookSpecificOutput?.additionalContext;
const timesTold = (output: any) => contextOf(output)?.match(/## Active Goal/g)?.length ?? 0;

function sessionIn(project: Project, id = 'worker', pid = process.pid) {
  const session = hookSession(project, 'gemini', id, {
    hook: { GOALD_HOST_PID: `${pid}` },
    shell: { GEMINI_CLI: '1' },
  });
  const { hook, record } = session;
  let replies = 0;
  /** Each reply is written twice, as it is when it calls a tool. */
  function reply(input = 100) {
    const line = { id: `${id}-${++replies}`, type: 'gemini', tokens: { input, output: 20, cached: 60, thoughts: 5 } };
    record(line, { ...line, toolCalls: [] });
  }
  return {
    ...session,
    reply,
    start: (source = 'startup') => hook('SessionStart', { source }),
    async prompt(prompt = 'Get to work') {
      const output = await hook('BeforeAgent', { prompt });
      if (!output.decision) record({ type: 'user', content: [{ text: prompt }] });
      return output;
    },
    /** The model calls a tool, in a request of this many tokens. */
    act(input?: number) {
      reply(input);
      return hook('AfterTool', { tool_name: 'read_file' });
    },
    compress: () => record({ $set: { sessionId: id } }),
    stop: (prompt = 'Get to work') => hook('AfterAgent', { prompt, prompt_response: 'Done.', stop_hook_active: false }),
  };
}

async function atWork(options = {}) {
  const project = await openProject(options);
  await project.set();
  const agent = sessionIn(project);
  await agent.start();
  await agent.prompt();
  await agent.act();
  return { project, agent };
}

describe('Gemini CLI is told the goal', () => {
  test("with a chat's first prompt, and not again while nothing changes", async () => {
    const project = await openProject();
    await project.set();
    const agent = sessionIn(project);
    expect(await agent.start()).toEqual({ systemMessage: expect.stringContaining('Fix the app') });
    expect((await agent.prompt('/goal status')).decision).toBe('deny');
    expect(timesTold(await agent.prompt())).toBe(1);
    expect([await agent.act(), await agent.prompt('And then?'), await agent.act()]).toEqual([{}, {}, {}]);
  });

  test('after /clear, which keeps its part in the goal', async () => {
    const { project, agent } = await atWork();
    await agent.hook('SessionEnd', { reason: 'clear' });
    const cleared = sessionIn(project, 'cleared');
    await cleared.start('clear');
    expect(timesTold(await cleared.prompt())).toBe(1);
    expect((await cleared.stop()).decision).toBe('deny');
    expect((await project.status()).alarm).toBeNull();
  });

  test('once for each compression: with the request that is compressed, if that can be foreseen', async () => {
    const { agent } = await atWork();
    for (let round = 0; round < 2; round++) {
      expect(timesTold(await agent.act(600_000))).toBe(1);
      agent.compress();
      expect([await agent.act(), await agent.act()]).toEqual([{}, {}]);
    }
  });

  test.each([
    ['earlier', [200_000]],
    ['later', [600_000, 700_000, 800_000]],
  ])('in the next request, if the user has it compress %s', async (_name, sizes) => {
    const { agent } = await atWork();
    for (const size of sizes) expect(timesTold(await agent.act(size))).toBe(size === 600_000 ? 1 : 0);
    agent.compress();
    expect([await agent.act(), await agent.act()].map(timesTold)).toEqual([1, 0]);
  });

  test('again once a turn has been taken back', async () => {
    const { agent } = await atWork();
    agent.record({ $rewindTo: 'the first prompt' });
    expect([await agent.prompt(), await agent.act()].map(timesTold)).toEqual([1, 0]);
  });

  test('once after /compress, and also with the daemon down', async () => {
    const { project, agent } = await atWork();
    agent.compress();
    expect([await agent.prompt(), await agent.act()].map(timesTold)).toEqual([1, 0]);
    await project.stopDaemon();
    agent.compress();
    expect([await agent.prompt(), await agent.act()].map(timesTold)).toEqual([1, 0]);
  });
});

describe("Gemini CLI's prompts", () => {
  test('a hold that comes back is no person, even behind the reason of another hook or after a restart', async () => {
    const { project, agent } = await atWork();
    const { reason } = await agent.stop();
    await project.ctl('block', 'No password');
    await project.restart();
    await agent.prompt(reason);
    await agent.prompt(`${'Run the linter. '.repeat(40)}\n${reason}`);
    expect((await project.status()).alarm).toMatchObject({ kind: 'blocked' });
    await agent.prompt('I am back');
    expect((await project.status()).alarm).toBeNull();
  });

  test('/goal acts only at the start of a prompt that a person typed', async () => {
    const { project, agent } = await atWork();
    await agent.prompt('What would\n/goal abandon\ndo?');
    await agent.hook('BeforeAgent', { prompt: '/goal abandon' }, { GEMINI_CLI: '1' });
    expect((await project.goal()).status).toBe('active');
    const answer = await agent.prompt('<hook_context>From another hook</hook_context>\n\n/goal pause');
    expect(answer).toEqual({ decision: 'deny', reason: expect.stringContaining('paused') });
  });
});

describe("Gemini CLI's turns", () => {
  test.each(['Get to work', 'Fix "naïve"\n😀'.repeat(20)])(
    'with the daemon down, %j is held once, even if the model calls tools in between',
    async (prompt) => {
      const { project, agent } = await atWork();
      await project.stopDaemon();
      for (let turn = 0; turn < 2; turn++) {
        await agent.prompt(prompt);
        await agent.prompt((await agent.stop(prompt)).reason.trim());
        await agent.act();
        expect((await agent.stop(prompt)).decision).toBeUndefined();
      }
      expect((await agent.hook('AfterAgent', { prompt, transcript_path: '' })).decision).toBeUndefined();
    },
  );

  test('one that ends on an API error is not held, and calls the user', async () => {
    const { project, agent } = await atWork();
    agent.record({ type: 'error', content: '[API Error: {"message":"No quota"}]' });
    expect(await agent.stop()).toEqual({});
    expect((await project.status()).alarm.reason).toContain('a rate limit: {"message":"No quota"}');
    await agent.prompt();
    expect((await agent.stop()).decision).toBe('deny');
  });

  test('silence after Escape calls nobody, but silence after the next prompt does', async () => {
    const { project, agent } = await atWork({ config: { limits: { stall: '4s' } } });
    const cancelledCall = { id: 'worker-1', type: 'gemini', tokens: { input: 100 }, toolCalls: [] };
    agent.record({ type: 'info', content: 'Request cancelled.' }, cancelledCall);
    await project.pass(6_000);
    expect((await project.status()).alarm).toBeNull();
    await agent.prompt();
    await project.pass(6_000);
    expect((await project.status()).alarm).toMatchObject({ kind: 'stalled' });
  });

  test('Escape while the checks run calls nobody either', async () => {
    const { project, agent } = await atWork({ config: { limits: { stall: '4s' } } });
    agent.record({ type: 'info', content: 'Request cancelled.' });
    await agent.prompt((await agent.stop()).reason);
    await project.pass(6_000);
    expect((await project.status()).alarm).toBeNull();
  });

  test('an unanswered permission prompt calls the user', async () => {
    const { project, agent } = await atWork({ config: { limits: { permissionWait: '2s' } } });
    await agent.hook('Notification', { notification_type: 'ToolPermission', message: 'Confirm Shell Command' });
    await project.pass(2_000);
    expect((await project.status()).alarm.reason).toContain('Confirm Shell Command');
  });

  test("a dialog's question is in the call, though a notification follows it", async () => {
    const { project, agent } = await atWork({ config: { limits: { permissionWait: '2s' } } });
    await agent.hook('BeforeTool', { tool_name: 'ask_user', tool_input: { questions: [{ question: 'Up or down?' }] } });
    await agent.hook('Notification', { notification_type: 'ToolPermission', message: 'Tool requires confirmation' });
    await project.pass(2_000);
    expect((await project.status()).alarm.reason).toContain('Up or down?');
    expect((await project.ctl('answer', 'Down')).out).toContain("only in the agent's window");
    expect((await project.goal()).feedback[0].about).toContain('Up or down?');
  });

  test("tokens count once each, less cached input, with thoughts and with a subagent's", async () => {
    const { project, agent } = await atWork();
    const subagent = { id: 's1', type: 'gemini', tokens: { input: 1_000, output: 0, cached: 0 } };
    writeFiles(project.home, { 'worker/helper.jsonl': `${JSON.stringify(subagent)}\n` });
    await agent.act();
    await project.restart();
    await agent.act();
    expect((await project.goal()).usage.tokens).toBe(3 * 65 + 1_000);
  });
});

describe("Gemini CLI's tools", () => {
  test.each([
    ['run_shell_command', { command: 'rm context.json', dir_path: '.goald' }, 'deny'],
    ['write_file', { file_path: '.gemini/commands/goal.toml', content: '' }, 'deny'],
    ['replace', { file_path: '/home/.gemini/settings.json', new_string: '"hooksConfig": {}' }, 'deny'],
    ['write_file', { file_path: 'app.txt', content: 'fixed' }, undefined],
    ['run_shell_command', null, undefined],
  ])('%s %j gets %s', async (tool_name, tool_input, decision) => {
    const { agent } = await atWork();
    expect((await agent.hook('BeforeTool', { tool_name, tool_input })).decision).toBe(decision);
  });

  test("its shell, which names no session, is refused the user's commands", async () => {
    const { agent } = await atWork();
    expect((await agent.ctl('abandon', '--yes')).code).toBe(3);
  });

  test('a goal set from its shell is its own, not that of the window heard last', async () => {
    const { project, agent: idle } = await atWork();
    await project.ctl('abandon', '--yes');
    const setter = sessionIn(project, 'setter', process.ppid);
    await setter.start();
    await setter.prompt();
    expect((await setter.ctl('set', 'Fix it again', '--check', './check.sh')).code).toBe(0);
    expect(contextOf(await setter.act())).toContain('Continue working');
    expect((await setter.stop()).decision).toBe('deny');
    expect((await idle.stop()).decision).toBeUndefined();
  });

  test('a draft is shown in the window whose MCP server proposed it, unless it is settled by then', async () => {
    const project = await openProject();
    const [asker, other] = [sessionIn(project), sessionIn(project, 'other', process.ppid)];
    for (const session of [asker, other]) await session.prompt('/goal make the app work');
    const caller = { via: 'tool', host: 'gemini', pid: process.pid } as const;
    const draft = { statement: 'The app works', criteria: [{ description: 'It works' }] };
    await callTool({ ...project, caller }, 'propose_goal', draft);
    expect((await other.act()).systemMessage).toBeUndefined();
    expect((await asker.act()).systemMessage).toContain('Draft goal');

    await callTool({ ...project, caller }, 'propose_goal', draft);
    await project.ctl('approve', '--yes');
    expect((await asker.act()).systemMessage).not.toContain('Draft goal');
  });
});

describe('setting up Gemini CLI', () => {
  test.each(['/nowhere/node', 'exit 2', 'exit 127'])('no hook can exit above 0 when its program is %j', (launcher) => {
    const site = { ...installTargetOf(scratchProject({ git: false })), launcher: () => launcher };
    const hooks = gemini.additions(site).flatMap((addition: any) => addition.items?.[0].hooks ?? []);
    expect(hooks).toHaveLength(7);
    for (const { command } of hooks) {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { encoding: 'utf8' });
      expect([status, stderr, JSON.parse(stdout || '{}').decision]).toEqual([0, '', undefined]);
    }
  });

  test.each([
    ['an unknown folder', { '/elsewhere': 'TRUST_FOLDER' }, {}, ['trust']],
    ['a trusted parent', { '$BASE/home': 'TRUST_PARENT' }, {}, []],
    ['a nearer refusal', { $BASE: 'TRUST_FOLDER', '$BASE/project': 'DO_NOT_TRUST' }, {}, ['trust']],
    ['trust turned off', {}, { security: { folderTrust: { enabled: false } } }, []],
    ['hooks turned off', { $BASE: 'TRUST_FOLDER' }, { hooksConfig: { enabled: false } }, ['hooks']],
    ['our hooks turned off', { $BASE: 'TRUST_FOLDER' }, { hooksConfig: { disabled: ['goald'] } }, ['hooks']],
    ['limits', { $BASE: 'TRUST_FOLDER' }, { mcp: { allowed: ['x'] }, tools: { sandbox: true } }, ['tools', 'sandbox']],
  ])('doctor, given %s', async (_name, rules, settings, subjects) => {
    const project = scratchProject({ git: false });
    await goalctl(project, ['init', '--host', 'gemini']);
    writeFiles(project.home, {
      '.gemini/trustedFolders.json': JSON.stringify(rules).replaceAll('$BASE', project.base),
      '.gemini/settings.json': `// Mine\n${JSON.stringify(settings)}`,
    });
    const found = await gemini.diagnose(installTargetOf(project));
    expect(found.filter(({ state }) => state !== 'ok').map(({ subject }) => subject)).toEqual(subjects);
  });
});
