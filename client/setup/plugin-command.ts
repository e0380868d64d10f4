import type { Env } from '../../shared/project/paths.ts';

/** Under the plugin, plain `/goal` is Claude Code's own, and would take "approve" for a goal. */
export const withPluginCommand = (text: string, env: Env): string =>
  env.CLAUDE_PLUGIN_ROOT ? text.replace(/(?<=^|[\s(`])\/goal(?![\w/-]|\.\w)/g, '/goald:goal') : text;
