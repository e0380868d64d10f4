import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { programOf } from '../../hooks/claude/program.ts';
import { copilot as copilotAdapter } from '../../hooks/copilot/adapter.ts';
import { eventOf } from '../../hooks/copilot/events.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { copilotFolder, copilotTranscriptPath } from '../../shared/hosts/copilot-files.ts';
import { builtProject } from '../support/built.ts';
import { openProject } from '../support/project.ts';
import { writeFiles } from '../support/scratch.ts';

const IN_CLAUDE_SHELL = {
  CLAUDE_CODE_SESSION_ID: 'outer',
  CLAUDE_CODE_ENTRYPOINT: 'cli',
  AI_AGENT: 'claude-code_2-1-358_agent',
};
const IMITATED = { CLAUDE_PROJECT_DIR: '/shop' };

test.each([
  ['Claude Code', { ...IMITATED, CLAUDE_CODE_SESSION_ID: 's1' }, 'claude'],
  [
    'Claude Code, with a stale id',
    { CLAUDE_CODE_SESSION_ID: 'old', AI_AGENT: 'claude-code_2-1-358_harness' },
    'claude',
  ],
  ['an earlier Claude Code', { ...IMITATED, CLAUDE_CODE_ENTRYPOINT: 'cli' }, 'claude'],
  ['Copilot CLI', { ...IMITATED, COPILOT_PROJECT_DIR: '/shop' }, 'copilot'],
  ["Copilot CLI in Claude Code's shell", { ...IN_CLAUDE_SHELL, COPILOT_PROJECT_DIR: '/shop' }, 'copilot'],
  ['Cursor, Droid or Qwen Code', IMITATED, 'unknown'],
  ["one of those in Claude Code's shell", { ...IN_CLAUDE_SHELL, ...IMITATED }, 'unknown'],
])("Claude Code's hooks know %s", (_, env, program) => {
  expect(programOf({ session_id: 's1', hook_event_name: 'Stop' }, env)).toBe(program);
});

test.each([
  ['Edit', '*** Begin Patch\n*** Update File: a.js\n*** End Patch', { kind: 'edit', paths: ['a.js'] }],
  ['Write', { path: 'a.json', file_text: '{}' }, { kind: 'edit', paths: ['a.json'], content: '{}' }],
  ['Edit', { command: 'view', path: 'a.js' }, { kind: 'other' }],
  ['db-query', {}, { kind: 'extension' }],
])('the tool %s is understood', (tool_name, tool_input, tool) => {
  const payload = { session_id: 's1', hook_event_name: 'PreToolUse', tool_name, tool_input };
  expect(eventOf(payload, {}, '')).toMatchObject({ type: 'tool_start', tool });
});

test.each([
  ['Carry on', true],
  ['Goal not achieved. Remaining: [Tests pass].', false],
  ['<system_notification>\nA command has completed', false],
])('%j is from a person: %s', (prompt, human) => {
  expect(eventOf({ session_id: 's1', hook_event_name: 'UserPromptSubmit', prompt }, {}, '')).toMatchObject({ human });
});

test('an unknown program is held, as no host', async () => {
  const project = builtProject();
  await project.set();
  const more = { env: { CLAUDE_PROJECT_DIR: project.root } };
  await project.hook('SessionStart', { source: 'startup' }, more);
  expect((await project.stop({}, more)).hold).toContain('Goal not achieved');
  expect((await project.status()).sessions).toMatchObject([{ host: null }]);
});

test('a new session takes the goal over and is told it once, though its first prompt comes before its start', async () => {
  const project = builtProject();
  await project.set();
  await project.startWork();
  await project.hook('SessionEnd', { reason: 'prompt_input_exit' });
  const hook = async (hook_event_name: string) => {
    const input = JSON.stringify({ session_id: 'next', cwd: project.root, hook_event_name, prompt: 'Go on' });
    return (await project.run('goald-hook', ['copilot'], { input })).out;
  };
  expect(((await hook('UserPromptSubmit')) + (await hook('SessionStart'))).match(/## Active Goal/g)).toHaveLength(1);
  expect(await hook('Stop')).toContain('"decision":"block"');
});

test('doctor names what keeps Copilot CLI from being held', async () => {
  const project = builtProject();
  await project.ctl('init', '--host', 'copilot');
  writeFiles(project.home, { '.copilot/settings.json': '{"disableAllHooks": true, "sandbox": {"enabled": true}}' });
  expect((await project.ctl('doctor')).out).toMatch(/does not trust[\s\S]*disableAllHooks[\s\S]*--no-sandbox/);
});

test('a Copilot session is held unless it plans or awaits a subagent, as its transcript says', async () => {
  const project = await openProject();
  await project.set('Fix the app', '--check', './check.sh');
  const record = (type: string, data: object) => {
    const transcript = copilotTranscriptPath(copilotFolder(project.env), 's1');
    mkdirSync(dirname(transcript), { recursive: true });
    appendFileSync(transcript, `${JSON.stringify({ type, data })}\n`);
  };
  const hook = async (hook_event_name: string, more = {}) => {
    const now = new Date();
    record('hook.start', { input: { timestamp: now.getTime() } });
    const payload = { session_id: 's1', cwd: project.root, hook_event_name, timestamp: now.toISOString(), ...more };
    return (await runHook(copilotAdapter, JSON.stringify(payload), project.env, () => project.root)).stdout as any;
  };
  expect((await hook('UserPromptSubmit', { prompt: 'Go on' })).additionalContext).toContain('Fix the app');
  record('user.message', { content: 'Go on', agentMode: 'plan' });
  expect((await hook('Stop'))?.decision).toBeUndefined();

  record('session.mode_changed', { newMode: 'interactive' });
  await hook('UserPromptSubmit', { prompt: 'Do it' });
  expect(await hook('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining('FAIL') });

  record('subagent.started', { executionMode: 'background', toolCallId: 'call-1' });
  expect((await hook('Stop'))?.decision).toBeUndefined();
});
