import { mkdirSync } from 'node:fs';
import { parse } from 'smol-toml';
import { askCodex } from '../../setup/codex-server.ts';
import { MCP_SERVER } from '../../setup/host-parts.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { CONFIG, codex, HOOKS } from '../../setup/hosts/codex.ts';
import { type Launch, modelFlag } from '../agent.ts';
import { goaldVariables, textOf } from '../goald-settings.ts';
import type { TurnRequest } from '../turn.ts';
import { transcriptOf } from './transcript.ts';

/** A value as TOML on one line, which is all that `-c` takes. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, each]) => `${JSON.stringify(key)}=${inlineToml(each)}`)
    .join(',')}}`;
}

const configFlags = (settings: object) =>
  Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);

/** Codex skips a hook that the user has not approved. This approves goald's, and no other, for one start. */
async function trustedHooks(hooks: object, goald: InstallTarget): Promise<object> {
  const view = await askCodex('codex', goald, configFlags({ hooks, 'features.hooks': true }));
  const ours = view.hooks.filter(({ source }) => source === 'sessionFlags');
  return { ...hooks, state: Object.fromEntries(ours.map((hook) => [hook.key, { trusted_hash: hook.currentHash }])) };
}

/** By default the sandbox can write to all of /tmp, where goald's sockets and other people's checkouts may be. */
function sandboxSettings(spare: string): object {
  const temporary = `${spare}/tmp`;
  mkdirSync(temporary, { recursive: true });
  return {
    sandbox_workspace_write: {
      network_access: false,
      exclude_slash_tmp: true,
      exclude_tmpdir_env_var: true,
      writable_roots: [temporary],
    },
    'shell_environment_policy.set.TMPDIR': temporary,
  };
}

export async function launchWorking(request: TurnRequest, goald: InstallTarget): Promise<Launch> {
  const { spare, session, isConfined, env } = request;
  const additions = codex.additions(goald);
  const servers = parse(textOf(additions, CONFIG)).mcp_servers as Record<string, { env_vars: string[] }>;
  const server = servers[MCP_SERVER];
  const settings = {
    approval_policy: 'never',
    'features.hooks': true,
    // Codex's own goals would compete with goald's.
    'features.goals': false,
    hooks: await trustedHooks(JSON.parse(textOf(additions, HOOKS)).hooks, goald),
    [`mcp_servers.${MCP_SERVER}`]: {
      ...server,
      enabled: true,
      env_vars: [...new Set([...(server?.env_vars ?? []), ...goaldVariables(env)])],
    },
    ...(isConfined && sandboxSettings(spare)),
  };
  return {
    args: [
      ...['exec', '--json', `--sandbox=${isConfined ? 'workspace-write' : 'danger-full-access'}`],
      ...modelFlag(request.model),
      ...configFlags(settings),
      ...(session ? ['resume', session] : []),
      '-',
    ],
    input: request.prompt,
    transcript: transcriptOf(env),
  };
}
