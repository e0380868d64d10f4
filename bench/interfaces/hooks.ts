import type { Part } from './timer.ts';

const SHELL = { tool_name: 'Bash', tool_use_id: 'call', tool_input: { command: 'ls' } };
const HOOKS: [string, string, object][] = [
  ['claude', 'SessionStart', { source: 'resume' }],
  ['claude', 'UserPromptExpansion', { command_name: 'goal', command_args: 'status' }],
  ['claude', 'UserPromptSubmit', { prompt: 'carry on' }],
  ['claude', 'PreToolUse', SHELL],
  ['claude', 'PostToolBatch', { tool_calls: [SHELL] }],
  ['claude', 'Stop', {}],
  ['codex', 'PreToolUse', SHELL],
  ['codex', 'PostToolUse', SHELL],
  ['codex', 'Stop', {}],
  ['gemini', 'BeforeTool', { ...SHELL, tool_name: 'run_shell_command' }],
  ['gemini', 'AfterTool', { ...SHELL, tool_name: 'run_shell_command' }],
  ['gemini', 'AfterAgent', {}],
  ['copilot', 'PreToolUse', SHELL],
  ['copilot', 'PostToolUse', SHELL],
  ['copilot', 'Stop', {}],
];

export const timeHooks: Part = async (timer) => {
  for (const [host, name, payload] of HOOKS) {
    await timer.record(`${host} ${name}`, () => timer.project.hook(name, payload, host));
  }
};
