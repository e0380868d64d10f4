import { parse } from 'jsonc-parser';
import type { Host } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import type { Addition } from '../../shared/setup/additions.ts';
import { namesBundle } from '../../shared/setup/bundles.ts';
import { oneLine } from '../../shared/text.ts';
import type { Diagnosis, InstallTarget } from './host-setup.ts';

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

export const CANNOT_RUN = 'goald or its Node is missing, so no goal is held. Install it again and run `goalctl init`.';

/**
 * For a host that would hold the agent for ever, or refuse its every tool, if goald's program were missing.
 * `complaint` is printed in that case.
 */
export const hookThatCannotFail = (target: InstallTarget, host: Host, complaint?: object): string =>
  `export GOALD_HOST_PID=$PPID; (${target.launcher('goald-hook', host)}) ` +
  `2>/dev/null || ${complaint ? `echo '${JSON.stringify(complaint)}'` : 'true'}`;

export const readJsonc = (file: string) => parse(readTextFile(file) ?? '') ?? {};

/** Of a host's settings files, the strongest first: the one that turns a switch on, unless a stronger one turns it off. */
export function fileThatSets<Settings>(
  layers: { file: string; settings: Settings }[],
  switchOf: (settings: Settings) => unknown,
): string | undefined {
  const layer = layers.find(({ settings }) => switchOf(settings) !== undefined);
  return layer && switchOf(layer.settings) ? layer.file : undefined;
}

/** What `init` says of the faults that keep a session from being held. */
export const warningsAmong = (diagnoses: Diagnosis[]): string[] =>
  diagnoses.flatMap(({ state, detail, remedy }) => (state === 'fail' ? oneLine(`Warning: ${detail} ${remedy}`) : []));
