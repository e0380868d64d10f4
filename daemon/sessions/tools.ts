import { relative, resolve } from 'node:path';
import { toolRefusal } from '../../shared/goal/guard.ts';
import { goalFor, isWorker } from '../../shared/goal/queries.ts';
import { ownPaths } from '../../shared/project/paths.ts';
import type { Tool } from '../../shared/rpc/events.ts';
import { isReadOnly } from '../../shared/shell/line.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import { isWorkerCommand, type ToolCall } from '../workspace/actions.ts';
import { mayMoveHead } from '../workspace/repository.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { HookCall } from './hook-call.ts';

export interface ToolParts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  runAhead: RunAhead;
}

/** The shell commands and edits among some tools. No other tool concerns the workspace. */
export function callsAmong(store: Store, session: string, tools: Tool[]): (ToolCall & { id: string })[] {
  const goal = goalFor(store.state, session);
  const byWorker = !!goal && isWorker(goal, session);
  return tools.flatMap((tool): (ToolCall & { id: string })[] => {
    if (tool.kind === 'edit') return [{ id: tool.id ?? tool.paths.join(), kind: 'edit', byWorker }];
    if (tool.kind !== 'shell') return [];
    return [
      {
        id: tool.id ?? tool.command,
        kind: isReadOnly(tool.command) ? 'read' : 'command',
        byWorker,
        mayMoveHead: mayMoveHead(tool.command),
      },
    ];
  });
}

/** Gives the reason if the call is refused. */
export function startTool({ runtime, store, workspace, checks }: ToolParts, hook: HookCall, tool: Tool) {
  const place = { cwd: hook.cwd, ownPaths: ownPaths(runtime.paths, store.contextFile) };
  const refusal = toolRefusal(store.state, hook.id, tool, place);
  if (refusal) {
    void store.updateQuietly((change) => change.log(undefined, 'refused', refusal), hook.actor);
    return refusal;
  }
  for (const call of callsAmong(store, hook.id, [tool])) {
    workspace.actions.start(hook.id, call.id, call);
    if (isWorkerCommand(call)) checks.cancelStaleRuns();
  }
  return undefined;
}

export function endTools({ runtime, store, workspace, checks, runAhead }: ToolParts, hook: HookCall, tools: Tool[]) {
  const calls = callsAmong(store, hook.id, tools);
  for (const call of calls) workspace.actions.end(hook.id, call.id, call);
  for (const path of tools.flatMap((tool) => (tool.kind === 'edit' ? tool.paths : []))) {
    workspace.recordEdit(relative(runtime.paths.root, resolve(hook.cwd, path)), hook.id);
  }
  if (calls.some(({ kind }) => kind !== 'read')) checks.cancelStaleRuns();
  // Any tool may have written a file or finished a task. If nothing has changed, this costs one scan.
  runAhead.schedule();
}
