import type { Host } from '../../shared/goal/schema.ts';
import type { Addition } from '../../shared/setup/additions.ts';
import { namesBundle } from '../../shared/setup/bundles.ts';
import type { InstallTarget } from './host-setup.ts';

// What the hosts whose hooks are programs have in common.

export const MCP_SERVER = 'goald';

export const mcpServer = (target: InstallTarget, host: Host) => ({
  command: '/bin/sh',
  args: ['-c', target.launcher('goalctl', 'mcp', '--host', host)],
});

/** A group that also holds a hook of the user's is theirs. */
function isOurs(group: unknown): boolean {
  const hooks = (group as { hooks?: unknown } | null)?.hooks;
  return Array.isArray(hooks) && hooks.length > 0 && hooks.every((hook) => namesBundle(String(hook?.command)));
}

/** One command hook for an event, in a JSON settings file. */
export const hookItems = (file: string, event: string, matcher: string | undefined, hook: object): Addition => ({
  kind: 'json-items',
  file,
  at: ['hooks', event],
  isOurs,
  items: [{ matcher, hooks: [{ type: 'command', ...hook }] }],
});
