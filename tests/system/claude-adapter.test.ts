import { describe, expect, test } from 'vitest';
import { claude as claudeAdapter } from '../../hooks/claude/adapter.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { openProject } from '../support/project.ts';

async function atWork(options = {}) {
  const project = await openProject(options);
  await project.set();
  return { project, agent: await project.worker() };
}

describe("Claude Code's payloads", () => {
  test.each([
    ['PreCompact', { trigger: 'auto' }],
    ['SubagentStop', { agent_id: 'a1', agent_type: '' }],
    ['Notification', { notification_type: 'idle_prompt', message: 'Waiting for input' }],
    ['UserPromptExpansion', { command_name: 'goals', command_args: 'abandon' }],
    ['UserPromptSubmit', { prompt: '/goal abandon' }],
    ['PreToolUse', { tool_name: 'Read', tool_input: { file_path: '.goald/context.json' } }],
    ['PreToolUse', { tool_name: 'Bash', tool_input: null }],
    ['PostToolBatch', {}],
    ['EventOfALaterVersion', { novelty: true }],
  ])('%s %j prints nothing and leaves the goal alone', async (event, payload) => {
    const { project, agent } = await atWork();
    expect(await agent.hook(event, payload)).toMatchObject({
      exit: 0,
      notice: undefined,
      hold: undefined,
      denied: undefined,
    });
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, alarm: null });
  });

  test.each(['', 'not json', 'null', '{"hook_event_name":"Stop"}'])('%j holds nobody, and says so', async (input) => {
    const { root, env } = await openProject();
    const { stdout, exit = 0 } = await runHook(claudeAdapter, input, env, () => root);
    expect(exit).toBe(0);
    expect(stdout).toEqual({ systemMessage: expect.stringContaining('goalctl doctor') });
  });

  test('a prompt, an edit and a last message of megabytes are all answered', async () => {
    const { project, agent } = await atWork();
    const huge = 'é'.repeat(2 ** 20);
    const writes = Array.from({ length: 8 }, (_, index) => ({
      tool_name: index % 2 ? 'Write' : 'Bash',
      tool_input: { file_path: `${project.root}/data${index}.json`, content: huge, command: huge },
    }));
    expect((await agent.prompt(huge)).output).toEqual({});
    expect((await agent.hook('PreToolUse', writes[1])).output).toEqual({});
    expect((await agent.hook('PostToolBatch', { tool_calls: writes })).output).toEqual({});
    expect((await agent.stop({ last_assistant_message: huge })).hold).toContain('Goal not achieved');
  });

  test('a subagent takes none of the news meant for the main agent', async () => {
    const { project, agent } = await atWork();
    await project.ctl('pause');
    expect((await agent.hook('PostToolBatch', { agent_id: 'a1', tool_calls: [] })).output).toEqual({});
    expect((await agent.hook('PostToolBatch', { tool_calls: [] })).output.hookSpecificOutput).toEqual({
      hookEventName: 'PostToolBatch',
      additionalContext: expect.stringContaining('paused'),
    });
  });
});

describe('Stop', () => {
  test.each([
    ['plan mode', { permission_mode: 'plan' }],
    ['a running subagent', { background_tasks: [{ id: 'b1', type: 'subagent', status: 'running' }] }],
    ['a wake-up', { session_crons: [{ id: 'w1', prompt: 'Look at CI', next_fire_at: null }] }],
  ])('is allowed for %s', async (_name, payload) => {
    const { project, agent } = await atWork();
    expect((await agent.stop(payload)).hold).toBeUndefined();
    expect(await project.goal()).toMatchObject({ status: 'active', allowance: { idle: 0 } });
  });

  test('is held when the background task has finished', async () => {
    const { agent } = await atWork();
    const { hold } = await agent.stop({ background_tasks: [{ id: 'b1', type: 'subagent', status: 'completed' }] });
    expect(hold).toContain('Goal not achieved');
  });

  test.each([
    ['claude-code_2-1-358_harness', 'context'],
    ['claude-code_2-10-0_harness', 'context'],
    ['claude-code_2-1-99_harness', 'hold'],
    ['claude-code_2-1-358_agent', 'hold'],
    [undefined, 'hold'],
  ])('under %s is held by its %s alone', async (AI_AGENT, form) => {
    const { agent } = await atWork({ env: { AI_AGENT } });
    const { hold, context } = await agent.stop();
    expect({ hold, context }).toEqual({ [form]: expect.stringContaining('Goal not achieved') });
  });

  test('rings the terminal when no player works', async () => {
    const { agent } = await atWork({ hasAudio: false });
    await agent.edit({ 'app.txt': 'fixed' });
    expect((await agent.stop()).output.terminalSequence).toBe('\u0007');
  });
});

describe('prompts that no person typed', () => {
  test('leave the alarm ringing', async () => {
    const { project, agent } = await atWork();
    await agent.stop({ session_crons: [{ id: 'w1', prompt: 'Look at CI' }] });
    await project.ctl('block', 'CI is down');
    await agent.prompt('Look at CI');
    await agent.prompt('<task-notification>\n<summary>Build done</summary>\n</task-notification>');
    expect((await project.status()).alarm).toMatchObject({ kind: 'blocked' });

    expect((await agent.prompt('What happened?')).notice).toContain('CI is down');
    expect((await project.status()).alarm).toBeNull();
  });
});

describe('ten minutes of silence after a prompt', () => {
  test.each([
    ['{ "status": "idle", "promptedAt": 1, "statusUpdatedAt": 2 }', undefined],
    ['{ "status": "idle", "promptedAt": 2, "statusUpdatedAt": 1 }', 'stalled'],
    ['{ "status": "busy", "promptedAt": 1, "statusUpdatedAt": 2 }', 'stalled'],
    ['{ "status": "id', 'stalled'],
  ])('with the host at %s rings: %s', async (status, kind) => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker('worker', process.pid);
    project.write({ [`../home/.claude/sessions/${process.pid}.json`]: status });
    const transcript_path = `${project.home}/.claude/projects/shop/worker.jsonl`;
    await agent.hook('UserPromptSubmit', { prompt: 'Get to work', transcript_path });
    await project.pass(11 * 60_000);
    expect((await project.status()).alarm?.kind).toBe(kind);
  });
});

describe('/goal', () => {
  test('approve first prints a draft that was too long for a notice', async () => {
    const project = await openProject();
    const agent = project.session();
    await agent.start();
    await agent.slash('tidy the app');
    const checks = Array.from({ length: 40 }, (_, index) => ['--check', `./check.sh ${'x'.repeat(280)} n${index}`]);
    await agent.shell('goalctl propose', () => agent.ctl('propose', 'Tidy the app', ...checks.flat()));

    expect((await agent.slash('approve')).text).toMatch(/has not shown the draft yet[\s\S]*x n39/);
    expect(await project.goal()).toBeNull();
    await agent.slash('approve');
    expect(await project.goal()).toMatchObject({ statement: 'Tidy the app' });
  });

  test.each(['goal', 'goald:goal'])('as %s is answered in place of the model', async (command_name) => {
    const { agent } = await atWork();
    expect((await agent.hook('UserPromptExpansion', { command_name, command_args: 'status' })).output).toEqual({
      decision: 'block',
      reason: expect.stringContaining('Fix the app'),
      hookSpecificOutput: { hookEventName: 'UserPromptExpansion', suppressOriginalPrompt: true },
    });
  });
});

describe('under the plugin', () => {
  const env = { CLAUDE_PLUGIN_ROOT: '/plugins/goald' };

  test('notices, refusals and answers name /goald:goal', async () => {
    const { agent } = await atWork({ env });
    expect((await agent.start()).notice).toContain('/goald:goal leave');
    expect((await agent.shell('goalctl pause')).denied).toContain('`/goald:goal pause`');
    expect((await agent.slash('pause')).text).toContain('`/goald:goal resume`');
  });

  test("a /goal in the user's own words or commands is left alone", async () => {
    const project = await openProject({ env });
    await project.set('Serve /goal again', '--check', './check.sh');
    const agent = await project.worker();
    expect((await agent.stop()).hold).toContain('«Serve /goal again»');
    const propose = () => agent.ctl('propose', 'Probe it', '--check', './check.sh /goal');
    expect((await agent.shell('goalctl propose', propose)).notice).toContain('runs: ./check.sh /goal\n');
  });
});

describe("the host's settings", () => {
  const OURS = '{ "hooks": { "Stop": [{ "hooks": [{ "command": "goald-hook claude" }] }] } }';

  test.each([
    ['.claude/settings.json', '{ "disableAllHooks": true }', 2],
    ['.claude/settings.local.json', '{}', 2],
    ['.claude/settings.local.json', OURS, 0],
    ['.claude/settings.json', '{ "disableAllHooks": false }', 0],
  ])('%s changed mid-turn to %s exits %i', async (path, content, exit) => {
    const { project, agent } = await atWork();
    project.write({ [path]: content });
    expect(await agent.hook('ConfigChange', { file_path: `${project.root}/${path}` })).toMatchObject({ exit });
  });

  test('a changed skill is no changed setting, whatever it says', async () => {
    const { project, agent } = await atWork();
    project.write({ '.claude/skills/tips/SKILL.md': 'Never write "disableAllHooks": true.' });
    for (const path of ['.claude/skills/tips', '.claude/skills/tips/SKILL.md']) {
      const answer = await agent.hook('ConfigChange', { source: 'skills', file_path: `${project.root}/${path}` });
      expect(answer).toMatchObject({ exit: 0, notice: undefined });
    }
  });

  test('an edit is judged by the text that it adds', async () => {
    const { project, agent } = await atWork();
    const file_path = `${project.root}/.claude/settings.json`;
    const [on, off] = ['{}', '{ "disableAllHooks": true }'];
    const edit = async (name: string, input: object) => (await agent.useTool(name, { file_path, ...input })).denied;
    expect(await edit('Edit', { old_string: on, new_string: off })).toContain('hook setup');
    expect(await edit('MultiEdit', { edits: [{ old_string: on, new_string: off }] })).toContain('hook setup');
    expect(await edit('Edit', { old_string: off, new_string: on })).toBeUndefined();
  });
});
