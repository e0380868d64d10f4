import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { toolRefusal } from '../../shared/goal/guard.ts';
import { goalFor, isLive, isWorker } from '../../shared/goal/queries.ts';
import { waitForCheck } from '../../shared/goal/wording/refusals.ts';
import { realTarget } from '../../shared/project/config.ts';
import { ownPaths } from '../../shared/project/paths.ts';
import type { SessionReply, Tool } from '../../shared/rpc/events.ts';
import { methods } from '../../shared/rpc/methods.ts';
import { filesWrittenByHand } from '../../shared/shell/by-hand.ts';
import { isReadOnly } from '../../shared/shell/line.ts';
import { filesMaybeEdited } from '../../shared/shell/mentions.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { ToolCall } from '../workspace/actions.ts';
import { contentOf } from '../workspace/package-edits.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { EventOf, HookCall } from './hook-call.ts';
import { rewriteOf } from './rewriting.ts';

export interface ToolParts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  verifier: Verifier;
  runAhead: RunAhead;
}

const OWN_TOOLS = Object.values(methods).flatMap(({ tool }) => tool ?? []);

/** Hosts put the server's name in front of a tool's own. */
const isOwnTool = (name: string) => OWN_TOOLS.some((own) => name.endsWith(own));

type Call = ToolCall & { id: string };

/** The calls among some tools that concern the workspace. Reading and searching do not. */
export function callsAmong({ runtime, store, checks }: ToolParts, hook: HookCall, tools: Tool[]): Call[] {
  const goal = goalFor(store.state, hook.id);
  const byWorker = !!goal && isWorker(goal, hook.id);
  return tools.flatMap((tool): Call[] => {
    if (tool.kind === 'edit') return [{ id: tool.id ?? tool.paths.join(), kind: 'edit', byWorker }];
    if (tool.kind === 'extension' && !isOwnTool(tool.name))
      return [{ id: tool.id ?? tool.name, kind: 'command', byWorker }];
    if (tool.kind !== 'shell') return [];
    const line = { text: tool.command, cwd: relative(runtime.paths.root, hook.cwd) };
    return [
      {
        id: tool.id ?? tool.command,
        kind: isReadOnly(tool.command) ? 'read' : 'command',
        byWorker,
        line,
        mayMoveHead: checks.profiles.mayMoveHead(line),
      },
    ];
  });
}

/** Resolves when the call may go ahead, as it is or rewritten, or with the reason why it is refused. */
export async function startTool(parts: ToolParts, hook: HookCall, event: EventOf<'tool_start'>): Promise<SessionReply> {
  const { tool, can_rewrite } = event;
  const { runtime, store, workspace, checks } = parts;
  const place = { cwd: hook.cwd, ownPaths: ownPaths(runtime.paths, store.contextFile) };
  const refusal = toolRefusal(store.state, hook.id, tool, place);
  if (refusal) {
    void store.updateQuietly((change) => change.log(undefined, 'refused', refusal), hook.actor);
    return { deny: refusal };
  }
  const [call] = callsAmong(parts, hook, [tool]);
  if (!call) return {};
  const rewrite = can_rewrite && (await rewriteOf(parts, hook, call));
  if (rewrite) {
    workspace.actions.start(hook.id, call.id, { kind: 'read', byWorker: call.byWorker, original: call });
    return { rewrite };
  }
  const obstacle = await checks.queue.admit(call, hook.signal, () => workspace.actions.start(hook.id, call.id, call));
  hook.activity.lastEventAt = runtime.clock.steady();
  if (!obstacle && call.kind !== 'read')
    workspace.packageEdits.expect(`${hook.id} ${call.id}`, filesAtRisk(tool, hook.cwd));
  return { deny: obstacle && waitForCheck(obstacle) };
}

/** The files that a tool wrote with text of the model's own, as absolute paths. */
function filesEditedBy(tool: Tool, cwd: string): string[] {
  if (tool.kind === 'edit') return tool.paths.map((path) => resolve(cwd, path));
  return tool.kind === 'shell' ? filesWrittenByHand(tool.command, cwd, homedir()) : [];
}

/** Those files, and the ones that the tool may have written. */
function filesAtRisk(tool: Tool, cwd: string): string[] {
  const maybe =
    tool.kind === 'shell' ? filesMaybeEdited(tool.command, cwd, (path) => contentOf(path)?.toString() ?? '') : [];
  return [...filesEditedBy(tool, cwd), ...maybe];
}

function recordPackageEdits(parts: ToolParts, hook: HookCall, tool: Tool): void {
  const [call] = callsAmong(parts, hook, [tool]);
  if (!call || call.kind === 'read' || !parts.store.state.goals.some(isLive)) return;
  parts.workspace.packageEdits.record(
    `${hook.id} ${call.id}`,
    filesAtRisk(tool, hook.cwd),
    filesEditedBy(tool, hook.cwd),
  );
}

export function endTools(parts: ToolParts, hook: HookCall, tools: Tool[]): void {
  const { runtime, workspace, verifier, runAhead } = parts;
  const calls = callsAmong(parts, hook, tools);
  const writes = calls.filter(({ kind }) => kind !== 'read');
  for (const call of calls) {
    if (workspace.actions.end(hook.id, call.id, call).original) hook.activity.hasRewriteFailed = true;
  }
  for (const path of writes.length > 0 ? tools.flatMap((tool) => filesEditedBy(tool, hook.cwd)) : []) {
    // A path through a symlink is recorded both ways, since the tree may know the file by either name.
    for (const name of new Set([path, realTarget(path)])) {
      workspace.recordEdit(relative(runtime.paths.root, name), hook.id, !!writes[0]?.byWorker);
    }
  }
  for (const tool of tools) recordPackageEdits(parts, hook, tool);
  if (writes.length > 0) verifier.cancelStaleWork();
  // Any tool may have written a file or finished a task. If nothing has changed, this costs one scan.
  runAhead.schedule();
}
