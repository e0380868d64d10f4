import { attendedHooks, GOAL_SKILL, PLUGIN } from './claude-parts.ts';
import { MCP_SERVER } from './host-parts.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills it in.
const BUNDLES = '${CLAUDE_PLUGIN_ROOT}/dist';

/** With each list of words on one line, as the formatter has it. */
const json = (value: object) =>
  `${JSON.stringify(value, null, 2)}\n`.replace(/\[\s+"[^\]]+\]/g, (list) => `[${list.match(/".*"/g)?.join(', ')}]`);

/** The plugin's files, by path. The package's root is the plugin, so that Claude Code's copy of it has the bundles. */
export function pluginFiles(manifest: { version: string; description: string; license: string }) {
  const { version, description, license } = manifest;
  const owner = { name: PLUGIN };
  return {
    '.claude-plugin/plugin.json': json({
      name: PLUGIN,
      version,
      description,
      license,
      author: owner,
      hooks: './plugin/hooks.json',
      skills: './plugin/skills',
      mcpServers: { [MCP_SERVER]: { command: 'node', args: [`${BUNDLES}/goalctl.cjs`, 'mcp', '--host', 'claude'] } },
    }),
    '.claude-plugin/marketplace.json': json({
      name: PLUGIN,
      owner,
      description,
      plugins: [{ name: PLUGIN, source: './', description }],
    }),
    'plugin/hooks.json': json({
      hooks: attendedHooks((argument) => `exec node "${BUNDLES}/goald-hook.cjs" ${argument}`),
    }),
    'plugin/skills/goal/SKILL.md': GOAL_SKILL,
  };
}
