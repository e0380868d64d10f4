import { readRuns } from '../../../shared/runs/files.ts';
import { queuePaths } from '../../../shared/runs/paths.ts';
import { nextCommand, stateName } from '../../../shared/runs/summary.ts';
import type { Connection } from '../../connection/client.ts';

/** For a checkout with no live goal, whose user probably meant a run. Undefined if no run awaits them. */
export function awaitingRunsAdvice({ paths, env }: Pick<Connection, 'paths' | 'env'>): string | undefined {
  const queue = queuePaths(paths.root, env);
  const runs = queue ? readRuns(queue).runs : [];
  const [run, ...others] = runs.filter(
    ({ state, removed_at }) => !removed_at && (state === 'ready' || state === 'needs_you'),
  );
  if (!run) return undefined;
  if (others.length > 0) return `${others.length + 1} runs await you. \`goalctl runs\` gives the command for each.`;
  const state = `${run.state === 'ready' ? 'is ' : ''}${stateName(run)}`;
  return `The run ${run.id} ${state}. Type \`${nextCommand(run)}\`, or see \`goalctl runs\`.`;
}
