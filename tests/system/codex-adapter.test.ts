import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { TOOLS } from '../../client/mcp/tools.ts';
import { codex } from '../../client/setup/hosts/codex.ts';
import { installTargetOf } from '../../client/setup/install-target.ts';
import { codex as codexAdapter } from '../../hooks/codex/adapter.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { hookSession } from '../support/hook-session.ts';
import { goalctl, openProject, type Project } from '../support/project.ts';
import { scratchProject, writeFiles } from '../support/scratch.ts';

const text = z.string().regex(/\S/);
const plain = z.strictObject({ systemMessage: text.optional() });
const block = plain.extend({ decision: z.literal('block'), reason: text });
const specific = (event: string, shape: z.ZodRawShape = { additionalContext: text }) =>
  plain.extend({ hookSpecificOutput: z.strictObject({ hookEventName: z.literal(event), ...shape }) });

/** What Codex accepts. Anything else, it drops whole. */
const CONTRACT: Record<string, z.ZodType> = {
  SessionStart: plain.or(specific('SessionStart')),
  UserPromptSubmit: plain.or(block).or(specific('UserPromptSubmit')),
  PreToolUse: plain.or(
    specific('PreToolUse', { permissionDecision: z.literal('deny'), permissionDecisionReason: text }),
  ),
  PostToolUse: plain.or(specific('PostToolUse')),
  Stop: plain.or(block),
};

/** Every answer that a test here gets is held to the contract. */
function sessionIn(project: Project, id = 'worker') {
  const session = hookSession(project, 'codex', id, { shell: { CODEX_THREAD_ID: 'any', CODEX_SESSION_ID: id } });
  async function hook(event: string, payload = {}, env = {}) {
    const output = await session.hook(event, payload, env);
    (CONTRACT[event] ?? plain).parse(output);
    return output;
  }
  const note = (payload: object) => session.record({ type: 'event_msg', payload });
  return {
    ...session,
    hook,
    note,
    start: (source = 'startup') => hook('SessionStart', { source }),
    prompt(prompt = 'Get to work', { trigger = 'user', mode = 'default' } = {}) {
      note({ type: 'task_started', turn_attribution: { turn_trigger: trigger }, collaboration_mode_kind: mode });
      return hook('UserPromptSubmit', { prompt });
    },
    refusal: async (tool_name: string, tool_input: object) =>
      (await hook('PreToolUse', { tool_name, tool_input })).hookSpecificOutput?.permissionDecisionReason,
  };
}

async function atWork(options = {}) {
  const project = await openProject(options);
  await project.set();
  const agent = sessionIn(project);
  const greeting = await agent.start();
  await agent.prompt();
  await project.settle();
  return { project, agent, greeting };
}

describe("Codex's strict output", () => {
  test('a hold, news and the end of the goal fit it, also when the bell is due', async () => {
    const { project, agent } = await atWork({ hasAudio: false });
    expect(await agent.hook('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining('FAIL') });
    await project.ctl('pause');
    expect((await agent.hook('PostToolUse')).hookSpecificOutput.additionalContext).toContain('paused');
    await project.ctl('resume');
    project.write({ 'app.txt': 'fixed' });
    expect(await agent.hook('Stop')).toEqual({ systemMessage: expect.stringContaining('Goal achieved') });
  });

  test('with the daemon down it tells the goal, guards, and holds once', async () => {
    const { project, agent } = await atWork();
    await project.stopDaemon();
    expect((await agent.start('compact')).hookSpecificOutput.additionalContext).toContain('Fix the app');
    expect(await agent.refusal('Bash', { command: 'goalctl abandon' })).toContain('Only the user');
    expect((await agent.prompt('$goal pause')).reason).toContain('not running');
    expect((await agent.hook('Stop')).decision).toBe('block');
    expect(await agent.hook('Stop', { stop_hook_active: true })).toEqual({ systemMessage: expect.any(String) });
  });

  test.each(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'Interrupt', 'SessionEnd'])(
    'a fault in %s is only a message',
    async (event) => {
      const agent = sessionIn(await openProject());
      expect(await agent.hook(event, { cwd: '/nowhere' })).toEqual({
        systemMessage: expect.stringContaining('failed'),
      });
      expect(await agent.hook(event, { session_id: 7 })).toEqual({ systemMessage: expect.stringContaining('doctor') });
    },
  );

  test('so is a payload that is not JSON, and an unknown event prints nothing', async () => {
    const { project, agent } = await atWork();
    const { stdout, exit = 0 } = await runHook(codexAdapter, '{', project.env, () => project.root);
    expect([stdout, exit]).toEqual([{ systemMessage: expect.any(String) }, 0]);
    expect(await agent.hook('PreCompact')).toEqual({});
  });
});

describe('what Codex is told', () => {
  test('names every MCP tool, and $goal for /goal', async () => {
    const { greeting } = await atWork();
    for (const { name } of TOOLS) expect(greeting.hookSpecificOutput.additionalContext).toContain(name);
    expect(greeting.systemMessage).toContain('$goal leave');
  });

  test("leaves a /goal in the user's own words alone", async () => {
    const project = await openProject();
    await project.set('GET /goal returns src/goal', '--check', './check.sh', '--constraint', 'Keep /goal status');
    await project.ctl('propose', 'Document it', '--check', 'grep "see /goal status" notes.md');
    const { hookSpecificOutput, systemMessage } = await sessionIn(project).start();
    expect(systemMessage).toContain('runs: grep "see /goal status" notes.md');
    expect(systemMessage).toContain('GET /goal returns src/goal');
    expect(hookSpecificOutput.additionalContext).toContain('Keep /goal status');
  });
});

describe('$goal in Codex', () => {
  test('is answered with no turn, silences the alarm, and starts a turn only to begin work', async () => {
    const { project, agent } = await atWork();
    await project.ctl('block', 'No password');
    expect(await agent.prompt('$goal')).toEqual({
      decision: 'block',
      reason: expect.stringContaining('$goal unblock'),
    });
    expect((await project.status()).alarm).toBeNull();
    await agent.prompt('$goal unblock');
    expect((await agent.prompt('$goal start')).hookSpecificOutput.additionalContext).toContain('Start on the goal');
  });

  test.each([
    ['a parent agent', { agent_id: 'a1' }, {}, 'user'],
    ['codex queue', {}, {}, 'queue'],
    ["an agent's shell", {}, { CODEX_THREAD_ID: 'outer' }, 'exec'],
  ])('from %s does nothing, and its other prompts silence no alarm', async (_name, payload, env, turn_trigger) => {
    const { project, agent } = await atWork();
    await project.ctl('block', 'No password');
    agent.note({ type: 'task_started', turn_attribution: { turn_trigger } });
    const { reason } = await agent.hook('UserPromptSubmit', { prompt: '$goal abandon', ...payload }, env);
    await agent.hook('UserPromptSubmit', { prompt: 'Hello', ...payload }, env);
    expect(reason).toContain('a person types it');
    expect(await project.status()).toMatchObject({ goal: { status: 'blocked' }, alarm: { kind: 'blocked' } });
  });

  test('works for a person who steers a queued turn', async () => {
    const { project, agent } = await atWork();
    await agent.prompt('Carry on', { trigger: 'queue' });
    agent.record({ type: 'token_usage_record' });
    await agent.hook('UserPromptSubmit', { prompt: '$goal pause' });
    expect((await project.goal()).status).toBe('paused');
  });

  test.each(['Should I type $goal abandon?', '$goals abandon', '/goal abandon'])('%j is no command', async (prompt) => {
    const { project, agent } = await atWork();
    expect(await agent.prompt(prompt)).toEqual({});
    expect((await project.goal()).status).toBe('active');
  });
});

describe("Codex's tools", () => {
  const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

  test("the guard sees each path of a patch, the host's own goal, and prompts handed to an agent", async () => {
    const { agent } = await atWork();
    const refused: [string, string][] = [
      ['apply_patch', patch('*** Add File: a.js', '+a', '*** Delete File: .goald/context.json')],
      ['apply_patch', patch('*** Update File: a.js', '*** Move to: .codex/hooks.json')],
      ['apply_patch', patch('*** Add File: big.js', `+${'a'.repeat(200_000)}`, '*** Update File: .codex/config.toml')],
      ['Bash', `apply_patch <<'EOF'\n${patch('*** Delete File: .codex/skills/goal/SKILL.md')}\nEOF\n`],
      ['Bash', `apply_patch <<'EOF'\n${patch('*** Delete File: a.js')}\nEOF\ngoalctl abandon`],
      ['Bash', "codex queue --thread worker --message '$goal abandon'"],
      ['Bash', 'env -u GEMINI_CLI gemini --prompt="/goal pause"'],
      ['Bash', 'cat answers | goalctl mcp'],
    ];
    for (const [tool, command] of refused) {
      expect(await agent.refusal(tool, { command }), command).toContain('block_goal');
    }
    const allowed: [string, string][] = [
      ['apply_patch', patch('*** Add File: notes.md', '+*** Delete File: .goald/context.json')],
      ['Bash', "grep -r '$goal abandon' hooks/codex"],
      ['Bash', "codex exec '$goal status'"],
    ];
    for (const [tool, command] of allowed) expect(await agent.refusal(tool, { command }), command).toBeUndefined();
    expect(await agent.refusal('update_goal', { status: 'complete' })).toContain('not proven');
    expect(await agent.refusal('update_goal', { status: 'blocked' })).toBeUndefined();
  });

  test("a subagent's shell is the agent's too", async () => {
    const { agent } = await atWork();
    expect((await agent.ctl('abandon', '--yes')).code).toBe(3);
  });
});

describe("Codex's turns", () => {
  test('plan mode is not held, however long the turn', async () => {
    const { agent } = await atWork();
    await agent.prompt('Plan it', { mode: 'plan' });
    agent.record({ output: 'x'.repeat(2 ** 21) });
    expect(await agent.hook('Stop', { permission_mode: 'default' })).toEqual({});
    await agent.prompt('Do it');
    expect((await agent.hook('Stop')).decision).toBe('block');
  });

  test("each attempt's tokens count once, less cached input, a subagent's included", async () => {
    const { project, agent } = await atWork();
    const token_usage = { input_tokens: 1_000, cached_input_tokens: 600, output_tokens: 50 };
    for (const more of [{}, {}, { attempt_number: 2 }, { request_id: 'r2', agent_id: 'a1' }]) {
      await agent.hook('PostModelRequest', { request_id: 'r1', attempt_number: 1, token_usage, ...more });
    }
    await project.settle();
    expect((await project.goal()).usage.tokens).toBe(3 * 450);
  });

  test('a failed request calls the user only once the turn has ended on it', async () => {
    const { project, agent } = await atWork();
    agent.note({ type: 'task_complete', error: { message: 'An earlier turn failed' } });
    await agent.prompt();
    await agent.hook('PostModelRequest', { status: 'failed', error: 'High demand', token_usage: null });
    await project.pass(2_000);
    expect((await project.status()).alarm).toBeNull();

    agent.note({ type: 'task_complete', error: { message: 'Usage limit' } });
    await project.pass(2_000);
    expect((await project.status()).alarm.reason).toContain('a rate limit: Usage limit');
  });

  test('an unanswered permission request calls the user', async () => {
    const { project, agent } = await atWork({ config: { limits: { permissionWait: '2s' } } });
    await agent.hook('PermissionRequest', { tool_name: 'Bash' });
    await project.pass(2_000);
    expect((await project.status()).alarm.reason).toContain('asks to use Bash');
  });

  test.each([
    [['SessionEnd'], 'stalled'],
    [['Interrupt', 'SessionEnd'], undefined],
  ])('%j in mid-turn raises the alarm %s', async (events, kind) => {
    const { project, agent } = await atWork();
    for (const event of events) await agent.hook(event, { reason: 'other' });
    expect((await project.status()).alarm?.kind).toBe(kind);
  });

  test('/clear in one window does not free the worker in another, which has the same pid', async () => {
    const { project, agent } = await atWork();
    expect((await sessionIn(project, 'cleared').start('clear')).systemMessage).toContain('stands by');
    expect((await agent.hook('Stop')).decision).toBe('block');
    await agent.hook('Interrupt');
    await sessionIn(project, 'cleared').hook('SessionEnd');
    expect((await sessionIn(project, 'next').start('clear')).systemMessage).toContain('works on it');
  });
});

describe('setting up Codex', () => {
  /** A `codex` whose app-server gives these answers. The host tests ask the real one. */
  async function diagnose({ trusted = true, hooks = 9, trustStatus = 'trusted', config = {} } = {}) {
    const project = scratchProject({ git: false });
    const answers = {
      'config/read': { config, layers: [{ name: { type: 'project' }, disabledReason: trusted ? null : 'No' }] },
      'hooks/list': { data: [{ hooks: Array(hooks).fill({ command: 'goald-hook.cjs', enabled: true, trustStatus }) }] },
    };
    const lines = Object.entries(answers).map(([id, result]) => JSON.stringify({ id, result }));
    const script = ['{"id":"initialize"}', ...lines].map((line) => `read -r _; echo '${line}'`).join('\n');
    writeFiles(project.home, { 'bin/codex': `#!/bin/sh\n${script}\n` });
    return (await codex.diagnose(installTargetOf(project))).filter(({ state }) => state !== 'ok');
  }

  test('init explains both trust steps, and lets no shell command out of the sandbox', async () => {
    const project = scratchProject();
    const { out } = await goalctl(project, ['init', '--host', 'codex']);
    expect(out).toMatch(/Trust and continue[\s\S]*Trust all and continue/);
    expect(out).not.toContain('.rules');
    expect(project.read('.codex/config.toml')).not.toMatch(/sandbox|network/);
  });

  test.each([
    [{ trusted: false }, 'does not trust this folder'],
    [{ trustStatus: 'modified' }, 'skips 9'],
    [{ hooks: 0 }, 'finds 0'],
    [{ config: { features: { hooks: false } } }, 'Hooks are turned off'],
    [{ config: { mcp_servers: { goald: { enabled: false } } } }, 'MCP server is turned off'],
  ])('doctor fails on %j', async (view, detail) => {
    expect(await diagnose(view)).toMatchObject([{ state: 'fail', detail: expect.stringContaining(detail) }]);
  });

  test('doctor passes when both steps are taken, and does not guess when Codex will not say', async () => {
    expect(await diagnose()).toEqual([]);
    const project = scratchProject({ git: false });
    const site = installTargetOf({ ...project, env: { PATH: `${project.home}/bin` } });
    expect(await codex.diagnose(site)).toMatchObject([
      { state: 'warn', detail: expect.stringContaining('not on PATH') },
    ]);
    writeFiles(project.home, { 'bin/codex': '#!/bin/sh\nexit 2\n' });
    expect(await codex.diagnose(site)).toMatchObject([
      { state: 'warn', detail: expect.stringContaining('not answer') },
    ]);
  });
});
