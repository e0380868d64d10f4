import { goalFor } from '../../shared/goal/queries.ts';
import { realTarget } from '../../shared/project/config.ts';
import { rewriteCheckIn } from '../../shared/shell/check-in-line.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { isWorkerCommand, type ToolCall } from '../workspace/actions.ts';
import type { HookCall } from './hook-call.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  checks: Checks;
}

/** The line to run in place of a worker's own run of a check, so that one run serves both the agent and goald. */
export async function rewriteOf({ runtime, store, checks }: Parts, hook: HookCall, call: ToolCall) {
  const goal = goalFor(store.state, hook.id);
  if (goal?.status !== 'active' || !isWorkerCommand(call) || !call.line || hook.activity.hasRewriteFailed) return;
  const found = rewriteCheckIn(call.line.text, goal, { root: runtime.paths.root, cwd: realTarget(hook.cwd) });
  // Where goald could not run the check, the agent's shell may well be able to.
  if (!found || found.check.result?.kind === 'unknown') return;
  // goald's run would wait for the other one, whose end a host may report only after this call.
  return (await checks.agentRuns.isAnyUnderWay()) ? undefined : found.line;
}
