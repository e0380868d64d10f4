import type { Env } from '../../shared/project/paths.ts';

/** The first group is the user's text, a check's output or its command, which must stay as they are. */
const QUOTED_OR_COMMAND = /(<data>[\s\S]*?<\/data>|^ +runs: .*)|(?<=^|[\s(`])\/goal(?![\w/-]|\.\w)/gm;

/** Under the plugin, plain `/goal` is Claude Code's own, and would take "approve" for a goal. */
export const withPluginCommand = (text: string, env: Env): string =>
  env.CLAUDE_PLUGIN_ROOT ? text.replace(QUOTED_OR_COMMAND, (_all, quoted) => quoted ?? '/goald:goal') : text;
