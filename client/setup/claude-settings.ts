import { join } from 'node:path';
import type { Env } from '../../shared/project/paths.ts';

export const SETTINGS = '.claude/settings.local.json';

export const MANAGED_FOLDER =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** The keys of Claude Code's settings that concern goald. */
export interface Settings {
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  allowManagedPermissionRulesOnly?: boolean;
  enabledPlugins?: Record<string, boolean>;
  disabledMcpjsonServers?: string[];
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[] };
  sandbox?: { enabled?: boolean; excludedCommands?: string[]; network?: { allowAllUnixSockets?: boolean } };
}

export const userFolder = (env: Env): string => env.CLAUDE_CONFIG_DIR || join(env.HOME ?? '/', '.claude');

/** The strongest first. */
export const settingsFiles = (root: string, env: Env): string[] => [
  join(MANAGED_FOLDER, 'managed-settings.json'),
  join(root, SETTINGS),
  join(root, '.claude/settings.json'),
  join(userFolder(env), 'settings.json'),
];

/** The rule by which `init` lets the agent run one of goalctl's commands without asking. */
export const allowRuleFor = (verb: string): string => `Bash(goalctl ${verb} *)`;
