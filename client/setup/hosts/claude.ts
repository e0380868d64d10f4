import { join } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { DEFAULT_LIMITS } from '../../../shared/goal/limits.ts';
import { readJsonFile } from '../../../shared/project/json-file.ts';
import { AGENT_VERBS } from '../../../shared/rpc/verbs.ts';
import type { Addition } from '../../../shared/setup/additions.ts';
import { TOOLS } from '../../mcp/tools.ts';
import { attendedHooks, GOAL_SKILL, hooksRunning, PLUGIN } from '../claude-parts.ts';
import { allowRuleFor, SETTINGS, type Settings, settingsFiles } from '../claude-settings.ts';
import { fileThatSets, MCP_SERVER, mcpServer, warningsAmong } from '../host-parts.ts';
import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';
import { hooksTurnedOff } from './diagnoses.ts';

export const SERVERS = '.mcp.json';

/** Past goald's own limit, so that it fires first. Not lifted, since the cap also bounds other Stop hooks. */
const STOP_CAP = String(DEFAULT_LIMITS.stops + 1);

/** As installed from its marketplace, and as loaded with --plugin-dir. */
const PLUGIN_IDS = [`${PLUGIN}@${PLUGIN}`, `${PLUGIN}@inline`];

const listed = (at: string[], items: unknown[], isOurs = (item: unknown) => items.includes(item)): Addition => ({
  kind: 'json-items',
  file: SETTINGS,
  at,
  items,
  isOurs,
});

function additions(target: InstallTarget): Addition[] {
  const commandFor = (argument: string) => target.launcher('goald-hook', argument);
  const hooks = Object.entries(target.isForTurn ? hooksRunning(commandFor('claude')) : attendedHooks(commandFor));
  const isOurHook = (item: unknown) =>
    (item as { hooks?: { command?: string }[] } | null)?.hooks?.every?.((hook) =>
      hook?.command?.includes('goald-hook'),
    ) === true && JSON.stringify(item).includes('goald-hook');
  return [
    ...hooks.map(([event, items]) => listed(['hooks', event], items, isOurHook)),
    listed(
      ['permissions', 'allow'],
      [...TOOLS.map(({ name }) => `mcp__${MCP_SERVER}__${name}`), ...AGENT_VERBS.map(allowRuleFor)],
    ),
    listed(['enabledMcpjsonServers'], [MCP_SERVER]),
    { kind: 'json-value', file: SETTINGS, at: ['env', 'CLAUDE_CODE_STOP_HOOK_BLOCK_CAP'], value: STOP_CAP },
    // With the plugin on as well, each Stop would count twice.
    ...PLUGIN_IDS.map(
      (id): Addition => ({ kind: 'json-value', file: SETTINGS, at: ['enabledPlugins', id], value: false }),
    ),
    { kind: 'json-value', file: SERVERS, at: ['mcpServers', MCP_SERVER], value: mcpServer(target, 'claude') },
    { kind: 'file', file: '.claude/skills/goal/SKILL.md', content: GOAL_SKILL },
  ];
}

function readLayers(target: InstallTarget) {
  const found: Diagnosis[] = [];
  const read = (file: string) => {
    try {
      return { file, settings: (readJsonFile(file) ?? {}) as Settings };
    } catch (error) {
      const state = file.endsWith(SETTINGS) || file.endsWith(SERVERS) ? 'fail' : 'warn';
      found.push({
        subject: 'settings',
        state,
        detail: messageOf(error),
        remedy: 'Claude Code ignores the whole file until then, even for a comment or a trailing comma.',
      });
      return [];
    }
  };
  read(join(target.paths.root, SERVERS));
  const layers = settingsFiles(target.paths.root, target.env).flatMap(read);
  const turnedOnIn = (switchOf: (settings: Settings) => unknown) => fileThatSets(layers, switchOf);
  return { found, turnedOnIn };
}

export const hasPlugin = (target: InstallTarget): boolean =>
  PLUGIN_IDS.some((id) => readLayers(target).turnedOnIn(({ enabledPlugins }) => enabledPlugins?.[id]));

function diagnose(target: InstallTarget): Diagnosis[] {
  const { found, turnedOnIn } = readLayers(target);
  for (const key of ['disableAllHooks', 'allowManagedHooksOnly'] as const) {
    const file = turnedOnIn((settings) => settings[key]);
    if (file) found.push(hooksTurnedOff(key, file));
  }
  const serverOff = turnedOnIn(({ disabledMcpjsonServers: off }) => off?.includes?.(MCP_SERVER) || undefined);
  if (serverOff) {
    const remedy = `Remove "${MCP_SERVER}" from disabledMcpjsonServers in ${serverOff}.`;
    found.push({ subject: 'tools', state: 'warn', detail: "goald's MCP server is turned off.", remedy });
  }
  const isLetThrough = turnedOnIn(
    ({ sandbox }) =>
      sandbox?.network?.allowAllUnixSockets || String(sandbox?.excludedCommands).includes('goalctl') || undefined,
  );
  found.push(
    turnedOnIn(({ sandbox }) => sandbox?.enabled) && !isLetThrough
      ? {
          subject: 'sandbox',
          state: 'warn',
          detail: "The sandbox keeps the agent's shell from goald's socket. Hooks and the MCP tools still work.",
          remedy: 'None is needed. To let the shell through too, add "goalctl *" to sandbox.excludedCommands.',
        }
      : { subject: 'sandbox', state: 'ok', detail: "Nothing keeps the agent's shell from goald's socket." },
  );
  return found;
}

export const claude: HostSetup = {
  title: 'Claude Code',
  program: 'claude',
  additions,
  notes: (target) => [
    "In Claude Code, /goal is now goald's and shadows the built-in /goal. Restart any open session.",
    ...warningsAmong(diagnose(target)),
  ],
  diagnose,
};
