import { dirname, join } from 'node:path';
import { STOP_HOOK_MS } from '../../../shared/rpc/protocol.ts';
import type { Addition } from '../../../shared/setup/additions.ts';
import {
  CANNOT_RUN,
  fileThatSets,
  hookItems,
  hookThatCannotFail,
  MCP_SERVER,
  mcpServer,
  readJsonc,
} from '../host-parts.ts';
import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';
import { coversProject, folderTrust, hooksTurnedOff, toolsTurnedOff } from './diagnoses.ts';

export const SETTINGS = '.gemini/settings.json';
const HOOK_NAME = 'goald';

const EVENTS: Record<string, { matcher?: string; timeout?: number; complains?: boolean }> = {
  SessionStart: { complains: true },
  // `/goal check` runs the checks from here.
  BeforeAgent: { timeout: STOP_HOOK_MS },
  BeforeTool: { matcher: '^(run_shell_command|write_file|replace|ask_user)$' },
  AfterTool: {},
  AfterAgent: { timeout: STOP_HOOK_MS, complains: true },
  Notification: {},
  SessionEnd: {},
};

const hookCommand = (target: InstallTarget, complains?: boolean) =>
  hookThatCannotFail(target, 'gemini', complains ? { systemMessage: CANNOT_RUN } : undefined);

const COMMAND = `# goald's hook acts on this prompt before the model sees it.
description = "Set, show or steer the goal that goald holds this project to"
prompt = "/goal {{args}}"
`;

function additions(target: InstallTarget): Addition[] {
  const server = { ...mcpServer(target, 'gemini'), trust: true };
  return [
    ...Object.entries(EVENTS).map(([event, { matcher, timeout, complains }]) =>
      hookItems(SETTINGS, event, matcher, { name: HOOK_NAME, command: hookCommand(target, complains), timeout }),
    ),
    { kind: 'json-value', file: SETTINGS, at: ['mcpServers', MCP_SERVER], value: server },
    { kind: 'file', file: '.gemini/commands/goal.toml', content: COMMAND },
  ];
}

interface Settings {
  hooksConfig?: { enabled?: boolean; disabled?: string[] };
  security?: { folderTrust?: { enabled?: boolean } };
  mcp?: { allowed?: string[]; excluded?: string[] };
  tools?: { sandbox?: unknown };
}

export const userFolder = ({ env }: Pick<InstallTarget, 'env'>) =>
  join(env.GEMINI_CLI_HOME || env.HOME || '/', '.gemini');

/** The longest rule that covers the project decides. */
export function isTrusted(target: InstallTarget, userSettings: Settings): boolean {
  const { env, paths } = target;
  if (env.GEMINI_CLI_TRUST_WORKSPACE) return env.GEMINI_CLI_TRUST_WORKSPACE === 'true';
  if (userSettings.security?.folderTrust?.enabled === false) return true;
  const rules = readJsonc(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(target), 'trustedFolders.json'));
  const covering = Object.entries(rules).filter(([path, level]) =>
    coversProject(level === 'TRUST_PARENT' ? dirname(path) : path, paths.root),
  );
  return /^TRUST_/.test(String(covering.sort(([a], [b]) => b.length - a.length)[0]?.[1]));
}

function diagnose(target: InstallTarget): Diagnosis[] {
  const files = [join(target.paths.root, SETTINGS), join(userFolder(target), 'settings.json')];
  const layers = files.map((file) => ({ file, settings: readJsonc(file) as Settings }));
  const setIn = (read: (settings: Settings) => unknown) => fileThatSets(layers, read);
  const hooksOff =
    setIn(({ hooksConfig }) => (hooksConfig?.enabled === undefined ? undefined : !hooksConfig.enabled)) ??
    setIn(({ hooksConfig }) => hooksConfig?.disabled?.includes?.(HOOK_NAME) || undefined);
  const toolsOff = setIn(
    ({ mcp }) =>
      mcp?.excluded?.includes?.(MCP_SERVER) || (mcp?.allowed?.length && !mcp.allowed.includes(MCP_SERVER)) || undefined,
  );
  const sandbox = /^(?!0$|false$)./.test(target.env.GEMINI_SANDBOX ?? '')
    ? 'GEMINI_SANDBOX'
    : setIn(({ tools }) => (tools?.sandbox as { enabled?: boolean })?.enabled ?? tools?.sandbox);
  const trust = isTrusted(target, layers[1]?.settings ?? {});
  const found = [folderTrust('Gemini CLI', trust, 'it', 'Start `gemini` here and choose "Trust folder".')];
  if (hooksOff) found.push(hooksTurnedOff('hooksConfig', hooksOff));
  if (toolsOff) found.push(toolsTurnedOff(`Allow "${MCP_SERVER}" under mcp in ${toolsOff}.`));
  if (sandbox) {
    const detail = `${sandbox} puts all of Gemini CLI in a sandbox, from which its hooks may not reach goald.`;
    found.push({ subject: 'sandbox', state: 'warn', detail, remedy: 'Turn it off for this project.' });
  }
  return found;
}

export const gemini: HostSetup = {
  title: 'Gemini CLI',
  program: 'gemini',
  additions,
  notes: () => [
    'Start Gemini CLI in this very folder, since it finds no hooks from a subfolder, and trust the folder when it asks.',
  ],
  diagnose,
};
