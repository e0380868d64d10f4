import { statSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { messageOf } from '../../../shared/errors.ts';
import { STOP_HOOK_MS } from '../../../shared/rpc/protocol.ts';
import type { Addition } from '../../../shared/setup/additions.ts';
import { namesBundle } from '../../../shared/setup/bundles.ts';
import { TOOLS } from '../../mcp/tools.ts';
import { askCodex, type CodexView } from '../codex-server.ts';
import { hookItems, MCP_SERVER, mcpServer } from '../host-parts.ts';
import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';
import { findOnPath } from '../install-target.ts';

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
  'GOALD_RUNTIME_DIR',
  'GOALD_NO_DAEMON',
  'XDG_STATE_HOME',
  'XDG_CONFIG_HOME',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
  'PULSE_SERVER',
  'DISPLAY',
];

export const HOOKS = '.codex/hooks.json';
export const CONFIG = '.codex/config.toml';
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

function additions(target: InstallTarget): Addition[] {
  const command = target.launcher('goald-hook', 'codex');
  const server = {
    ...mcpServer(target, 'codex'),
    env_vars: PASSED_ON,
    // None of these runs a command that the user has not approved. No shell command is let out of the sandbox.
    enabled_tools: TOOLS.map(({ name }) => name),
    default_tools_approval_mode: 'approve',
    tool_timeout_sec: LONG,
  };
  const usersOnly = "# goald's commands are the user's.\npolicy:\n  allow_implicit_invocation: false\n";
  return [
    ...Object.entries(EVENTS).map(([event, { matcher, ...options }]) =>
      hookItems(HOOKS, event, matcher, { command, ...options }),
    ),
    { kind: 'block', file: CONFIG, content: stringify({ mcp_servers: { [MCP_SERVER]: server } }) },
    { kind: 'file', file: `${SKILL}/SKILL.md`, content: SKILL_TEXT },
    { kind: 'file', file: `${SKILL}/agents/openai.yaml`, content: usersOnly },
  ];
}

const TRUST_FOLDER = 'Start `codex` here and choose "Trust and continue".';
const TRUST_HOOKS = 'Start `codex` here and choose "Trust all and continue", or review them with /hooks.';
const IN_WORKTREE = "In a linked worktree, Codex reads the main checkout's hooks. Run `goalctl init` there too.";

const mayBeWorktree = ({ paths }: InstallTarget) => statSync(`${paths.root}/.git`, { throwIfNoEntry: false })?.isFile();

function diagnoseHooks({ hooks, config }: CodexView, target: InstallTarget): Diagnosis {
  const ours = hooks.filter(({ command = '' }) => namesBundle(command));
  const wanted = Object.keys(EVENTS).length;
  const fail = (why: string, remedy: string): Diagnosis => ({
    subject: 'hook trust',
    state: 'fail',
    detail: why,
    remedy,
  });
  if (config.features?.hooks === false) {
    return fail('Hooks are turned off, so no session is held.', "Remove features.hooks from Codex's config.toml.");
  }
  if (ours.length < wanted) {
    const remedy = mayBeWorktree(target) ? IN_WORKTREE : 'Update Codex, and run `goalctl init`.';
    return fail(`Codex finds ${ours.length} of goald's ${wanted} hooks.`, remedy);
  }
  const skipped = ours.filter(({ enabled, trustStatus }) => !enabled || !/^(trusted|managed)$/.test(trustStatus));
  if (skipped.length === 0) return { subject: 'hook trust', state: 'ok', detail: "You have approved goald's hooks." };
  return fail(`Codex skips ${skipped.length} of goald's hooks, which are new, changed or turned off.`, TRUST_HOOKS);
}

function diagnoseView(view: CodexView, target: InstallTarget): Diagnosis[] {
  const subject = 'folder trust';
  if (view.layers.some(({ name, disabledReason }) => name.type === 'project' && disabledReason)) {
    const detail = "Codex does not trust this folder, so it ignores goald's hooks and tools.";
    return [{ subject, state: 'fail', detail, remedy: TRUST_FOLDER }];
  }
  const found: Diagnosis[] = [
    { subject, state: 'ok', detail: 'Codex trusts this folder.' },
    diagnoseHooks(view, target),
  ];
  if (view.config.mcp_servers?.[MCP_SERVER]?.enabled === false) {
    const detail = "goald's MCP server is turned off, so a sandboxed agent cannot call for you.";
    found.push({ subject: 'tools', state: 'fail', detail, remedy: 'Remove "enabled = false" from mcp_servers.goald.' });
  }
  return found;
}

async function diagnose(target: InstallTarget): Promise<Diagnosis[]> {
  const unknown = (why: string, remedy: string): Diagnosis[] => [
    { subject: 'trust', state: 'warn', detail: `Whether Codex runs goald's hooks is not known: ${why}`, remedy },
  ];
  const program = findOnPath('codex', target.env);
  if (!program) return unknown('`codex` is not on PATH.', 'Run `goalctl doctor` where it is.');
  try {
    return diagnoseView(await askCodex(program, target), target);
  } catch (error) {
    return unknown(messageOf(error), 'See that `codex` starts here, and update it if it is old.');
  }
}

export const codex: HostSetup = {
  title: 'Codex',
  program: 'codex',
  additions,
  notes: (target) => [
    'Codex runs none of this until you have taken two steps, and `codex exec` does not say so. Start `codex` here, and:',
    '  1. choose "Trust and continue" for the folder, if it asks;',
    '  2. choose "Trust all and continue" for the hooks, or review them with /hooks.',
    "`goalctl doctor` checks both. In Codex, type $goal for goald's commands: /goal stays Codex's own.",
    ...(mayBeWorktree(target) ? [IN_WORKTREE] : []),
  ],
  diagnose,
};
