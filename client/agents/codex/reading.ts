import { realpathSync } from 'node:fs';
import type { Env } from '../../../shared/project/paths.ts';
import { findOnPath } from '../../setup/install-target.ts';
import { type Launch, modelFlag, type ReadingSession } from '../agent.ts';
import { readUserConfig } from './user-config.ts';

/** Each of these gives the model a way round the sandbox, or something else to do. */
const FEATURES_OFF = [
  'hooks',
  'plugins',
  'apps',
  'multi_agent',
  'goals',
  'memories',
  'view_image',
  'image_generation',
  'browser_use',
  'computer_use',
  'shell_snapshot',
  'unbounded_connection_retries',
];

/** MCP servers run outside the sandbox, and can be turned off only by name. */
function serversOff(env: Env): string {
  const entries = Object.keys(readUserConfig(env).mcp_servers ?? {}).map(
    (name) => `${JSON.stringify(name)}={enabled=false}`,
  );
  return `mcp_servers={${entries.join(',')}}`;
}

/**
 * The read-only sandbox could read every file of the user's. This one shows only the folder, the system, and Codex
 * itself, which starts each command inside it. npm puts Codex's real program in a second package of the same scope.
 */
function readableOnly(env: Env): string {
  const program = findOnPath('codex', env);
  const own = [program && realpathSync(program), env.CODEX_MANAGED_PACKAGE_ROOT];
  const paths = new Set(own.flatMap((path) => path?.replace(/(?<=\/node_modules\/@openai)\/.*/, '') ?? []));
  const entries = [':minimal', ':workspace_roots', ...paths].map((path) => `${JSON.stringify(path)}="read"`);
  return `permissions.goald.filesystem={${entries.join(',')}}`;
}

export function launchReading({ model, instructions, prompt, env }: ReadingSession): Launch {
  const settings = [
    'approval_policy="never"',
    'default_permissions="goald"',
    readableOnly(env),
    'shell_environment_policy.inherit="core"',
    'project_doc_max_bytes=0',
    'web_search="disabled"',
    'notify=[]',
    serversOff(env),
    `developer_instructions=${JSON.stringify(instructions)}`,
    ...FEATURES_OFF.map((name) => `features.${name}=false`),
  ];
  const flags = ['--json', '--ephemeral', '--skip-git-repo-check', '--ignore-rules', ...modelFlag(model)];
  return { args: ['exec', ...flags, ...settings.flatMap((setting) => ['-c', setting]), '-'], input: prompt };
}
