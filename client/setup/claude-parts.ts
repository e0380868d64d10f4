import { STOP_HOOK_MS } from '../../shared/rpc/protocol.ts';
import { CLAUDE_WAITER } from '../../shared/setup/bundles.ts';

// What Claude Code is given, whether through `init` or through the plugin.

/** The plugin's name, and its marketplace's. */
export const PLUGIN = 'goald';

const EVENTS: Record<string, { matcher?: string; timeout?: number; statusMessage?: string }> = {
  SessionStart: {},
  UserPromptSubmit: {},
  // `/goal check` runs the checks from here.
  UserPromptExpansion: { timeout: STOP_HOOK_MS / 1_000 },
  PreToolUse: { matcher: 'Bash|Monitor|Edit|Write|MultiEdit|NotebookEdit|AskUserQuestion' },
  PostToolBatch: {},
  Stop: { timeout: STOP_HOOK_MS / 1_000, statusMessage: 'Checking the goal' },
  StopFailure: {},
  Notification: {},
  ConfigChange: {},
  SessionEnd: {},
};

/** Each event's list of hooks, all running one shell command. */
export const hooksRunning = (command: string): Record<string, object[]> =>
  Object.fromEntries(
    Object.entries(EVENTS).map(([event, { matcher, ...options }]) => [
      event,
      [{ ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...options }] }],
    ]),
  );

/** After each of these, a session may be idle. */
const BEFORE_IDLE = ['SessionStart', 'Stop', 'StopFailure'];
/** Claude Code would end a waiter after ten minutes, without a word. */
const WAITER_SECONDS = 7 * 24 * 60 * 60;

/** The hooks for a session that a person may attend: those above, and a waiter that can wake it. */
export function attendedHooks(commandFor: (argument: string) => string): Record<string, object[]> {
  const hooks = hooksRunning(commandFor('claude'));
  const waiter = { type: 'command', command: commandFor(CLAUDE_WAITER), asyncRewake: true, timeout: WAITER_SECONDS };
  for (const event of BEFORE_IDLE) hooks[event]?.push({ hooks: [waiter] });
  return hooks;
}

/** The hook acts on the command, so the skill only has to exist, and to be out of the model's reach. */
export const GOAL_SKILL = `---

name: goal
description: Set, show or steer the goal that goald holds this project to
argument-hint: "[statement] | status | check | start | pause | resume | approve | abandon | help"
disable-model-invocation: true
---

The user typed a /goal command. goald's hook has acted on it, and its message says what to do now.
If there is no message from goald, its hooks are not running: do nothing, and tell the user to run \`goalctl doctor\`.
`;
