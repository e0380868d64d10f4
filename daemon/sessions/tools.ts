import { relative, resolve } from 'node:path';
import { toolRefusal } from '../../shared/goal/guard.ts';
import { goalFor, isWorker } from '../../shared/goal/queries.ts';
import { ownPaths } from '../../shared/project/paths.ts';
import type { Tool } from '../../shared/rpc/events.ts';
import { isReadOnly } from '../../shared/shell/line.ts';
import type { Daemon } from '../daemon.ts';
import { noticeBranchSwitch } from './branch.ts';
import type { Visit } from './visit.ts';

function describe({ store }: Daemon, { id }: Visit, tool: Extract<Tool, { kind: 'shell' | 'edit' }>) {
  const goal = goalFor(store.state, id);
  const isShell = tool.kind === 'shell';
  return {
    key: tool.id ?? (isShell ? tool.command : tool.paths.join()),
    isShell,
    changes: !isShell || !isReadOnly(tool.command),
    byWorker: !!goal && isWorker(goal, id),
  };
}

/** Gives the reason if the call is refused. */
export function startTool(daemon: Daemon, visit: Visit, tool: Tool): string | undefined {
  const { store, activities, ahead, paths } = daemon;
  const refusal = toolRefusal(store.state, visit.id, tool, {
    cwd: visit.cwd,
    ownPaths: ownPaths(paths, store.contextFile),
  });
  if (refusal) void store.updateQuietly((change) => change.log(undefined, 'refused', refusal), visit.actor);
  if (refusal || (tool.kind !== 'shell' && tool.kind !== 'edit')) return refusal;
  const call = describe(daemon, visit, tool);
  visit.activity.tools.set(call.key, call);
  activities.count(call);
  if (call.isShell && call.changes && call.byWorker) ahead.giveWay();
  return undefined;
}

export async function endTools(daemon: Daemon, visit: Visit, tools: Tool[]): Promise<void> {
  const { activities, ahead, checker, paths } = daemon;
  const calls = tools.flatMap((tool) =>
    tool.kind === 'shell' || tool.kind === 'edit' ? [describe(daemon, visit, tool)] : [],
  );
  const ranCommand = calls.some(({ isShell, changes, byWorker }) => isShell && changes && byWorker);
  const switched = noticeBranchSwitch(daemon, ranCommand || activities.isWorkerInShell);
  for (const call of calls) {
    visit.activity.tools.delete(call.key);
    activities.count(call);
  }
  for (const path of tools.flatMap((tool) => (tool.kind === 'edit' ? tool.paths : []))) {
    const fromRoot = relative(paths.root, resolve(visit.cwd, path));
    activities.noteEdit(fromRoot, visit.id);
    checker.ledger.noteEdit(fromRoot);
  }
  await switched;
  if (calls.some(({ changes }) => changes)) ahead.giveWay();
  // Any tool may have written a file or finished a task. If nothing has changed, this costs one sweep.
  ahead.poke();
}
