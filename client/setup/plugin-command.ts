import type { Env } from '../../shared/project/paths.ts';
import { renameCommand } from '../commands/rename-command.ts';

const MENTION = /(?<=^|[\s(`])\/goal(?![\w/-]|\.\w)/;

/** Under the plugin, plain `/goal` is Claude Code's own, and would take "approve" for a goal. */
export const withPluginCommand = (text: string, env: Env): string =>
  env.CLAUDE_PLUGIN_ROOT ? renameCommand(text, MENTION, '/goald:goal') : text;
