import { stringify } from 'smol-toml';
import { messageOf } from '../../../shared/goal/errors.ts';
import { STOP_HOOK_MS } from '../../../shared/rpc/protocol.ts';
import { TOOLS } from '../../mcp/tools.ts';
import { namesBundle } from '../additions.ts';
import { hookItems, MCP_SERVER, mcpServer } from '../host-parts.ts';
import type { Addition, Diagnosis, HostSetup, Site } from '../host-setup.ts';
import { findOnPath } from '../site.ts';

/** In seconds. */
const [LONG, USUAL, LONGEST_AT_EXIT] = [STOP_HOOK_MS / 1_000, 60, 3];

/** The user's approval covers every byte of these, so a change here makes Codex ask them again. */
const EVENTS: Record<string, { matcher?: string; timeout: number; statusMessage?: string }> = {
  SessionStart: { timeout: USUAL },
  // `$goal check` runs the checks from here.
  UserPromptSubmit: { timeout: LONG },
  PreToolUse: { matcher: '^(Bash|apply_patch|update_goal)$', timeout: USUAL },
  PostToolUse: { timeout: USUAL },
  PostModelRequest: { timeout: USUAL },
  PermissionRequest: { timeout: USUAL },
  Stop: { timeout: LONG, statusMessage: 'Checking the goal' },
  Interrupt: { timeout: LONGEST_AT_EXIT },
  SessionEnd: { timeout: LONGEST_AT_EXIT },
};

/** Codex gives an MCP server hardly any variables. These find the daemon, and let one that it starts reach the user. */
const PASSED_ON = [
  ...['GOALD_RUNTIME_DIR', 'GOALD_NO_DAEMON', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME'],
  ...['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS', 'PULSE_SERVER', 'DISPLAY'],
];

/** Not under .agents/, where other hosts would find it too. */
const SKILL = '.codex/skills/goal';

const SKILL_TEXT = `---
name: goal
description: Set, show or steer the goal that goald holds this project to
---

goald's hook acts on a message that starts with $goal, and its own message says what to do now.
If there is no message from goald, nothing was done. Do not act in its place: tell the user to start the message
with $goal, and to run \`goalctl doctor\` if they did.
`;

function additions(site: Site): Addition[] {
  const command = site.launcher('goald-hook', 'codex');
  const server = {
    ...mcpServer(site, 'codex'),
    env_vars: PASSED_ON,
    // None of these runs a command that the user has not approved. No shell command is let out of the sandbox.
    enabled_tools: TOOLS.map(({ name }) => name),
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: LONG,
  };
  const usersOnly = "# goald's commands are the user's.\npolicy:\n  allow_implicit_invocation: false\n";
  return [
    ...Object.entries(EVENTS).map(([event, { matcher, ...options }]) =>
      hookItems('.codex/hooks.json', event, matcher, { command, ...options }),
    ),
    { kind: 'block', file: '.codex/config.toml', content: stringify({ mcp_servers: { [MCP_SERVER]: server } }) },
    { kind: 'file', file: `${SKILL}/SKILL.md`, content: SKILL_TEXT },
    { kind: 'file', file: `${SKILL}/agents/openai.yaml`, content: usersOnly },
  ];
}

export const codex: HostSetup = {
  title: 'Codex',
  program: 'codex',
  additions,
  notes: () => [],
  diagnose: () => [],
};
