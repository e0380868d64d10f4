import { join } from 'node:path';
import { COPILOT_SETTINGS, copilotFolder } from '../../../shared/hosts/copilot-files.ts';
import { STOP_HOOK_MS } from '../../../shared/rpc/protocol.ts';
import type { Addition } from '../../../shared/setup/additions.ts';
import { namesBundle } from '../../../shared/setup/bundles.ts';
import {
  CANNOT_RUN,
  fileThatSets,
  hookThatCannotFail,
  MCP_SERVER,
  mcpServer,
  readJsonc,
  warningsAmong,
} from '../host-parts.ts';
import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';
import { coversProject, folderTrust, hooksTurnedOff, toolsTurnedOff } from './diagnoses.ts';

export const SERVERS = '.github/mcp.json';

const STOP_SECONDS = STOP_HOOK_MS / 1_000;

/** With these names, its hooks get payloads in Claude Code's shape. */
const EVENTS: Record<string, { matcher?: string; timeoutSec?: number; complains?: boolean }> = {
  SessionStart: { complains: true },
  // `$goal check` runs the checks from here.
  UserPromptSubmit: { timeoutSec: STOP_SECONDS },
  PreToolUse: { matcher: 'Bash|Edit|Write|AskUserQuestion', timeoutSec: 60 },
  PostToolUse: {},
  PostToolUseFailure: {},
  PreCompact: {},
  Stop: { timeoutSec: STOP_SECONDS, complains: true },
  Notification: {},
  SessionEnd: {},
};

const COMPLAINT = { type: 'progress', message: CANNOT_RUN };

function additions(target: InstallTarget): Addition[] {
  return [
    ...Object.entries(EVENTS).map(
      ([event, { complains, ...options }]): Addition => ({
        kind: 'json-items',
        file: COPILOT_SETTINGS,
        at: ['hooks', event],
        isOurs: (hook) => namesBundle(String((hook as { bash?: unknown } | null)?.bash)),
        items: [
          {
            type: 'command',
            bash: hookThatCannotFail(target, 'copilot', complains ? COMPLAINT : undefined),
            ...options,
          },
        ],
      }),
    ),
    { kind: 'json-value', file: SERVERS, at: ['mcpServers', MCP_SERVER], value: mcpServer(target, 'copilot') },
  ];
}

interface Settings {
  disableAllHooks?: boolean;
  disabledMcpServers?: string[];
  trustedFolders?: string[];
  sandbox?: { enabled?: boolean };
}

function isTrusted({ env, paths }: InstallTarget, layers: Settings[]): boolean {
  const covers = (folder: string) => coversProject(folder, paths.root);
  return env.COPILOT_ALLOW_ALL === 'true' || layers.some(({ trustedFolders }) => trustedFolders?.some?.(covers));
}

function diagnose(target: InstallTarget): Diagnosis[] {
  const own = [COPILOT_SETTINGS, '.github/copilot/settings.json'].map((file) => join(target.paths.root, file));
  const users = ['settings.json', 'config.json'].map((file) => join(copilotFolder(target.env), file));
  // The strongest first.
  const layers = [...own, ...users].map((file) => ({ file, settings: readJsonc(file) as Settings }));
  const hooksOff = fileThatSets(layers, ({ disableAllHooks }) => disableAllHooks);
  const toolsOff = fileThatSets(layers, ({ disabledMcpServers: off }) => off?.includes?.(MCP_SERVER) || undefined);
  const sandbox = fileThatSets(layers, (settings) => settings.sandbox?.enabled);
  const trust = isTrusted(
    target,
    layers.slice(own.length).map(({ settings }) => settings),
  );
  const found = [
    folderTrust('Copilot CLI', trust, '`copilot -p`', 'Start `copilot` here, and have it remember the folder.'),
  ];
  if (hooksOff) found.push(hooksTurnedOff('disableAllHooks', hooksOff));
  if (toolsOff) found.push(toolsTurnedOff(`Remove "${MCP_SERVER}" from disabledMcpServers in ${toolsOff}.`));
  if (sandbox) {
    const detail = `The sandbox that ${sandbox} turns on also confines hooks, which then cannot reach goald.`;
    found.push({ subject: 'sandbox', state: 'fail', detail, remedy: 'Start Copilot CLI here with --no-sandbox.' });
  }
  return found;
}

export const copilot: HostSetup = {
  title: 'Copilot CLI',
  program: 'copilot',
  additions,
  notes: (target) => [
    "In Copilot CLI, goald's commands start with $goal, since /goal is its own. Restart any open session.",
    ...warningsAmong(diagnose(target)),
  ],
  diagnose,
};
