import { readRuns } from '../../../shared/runs/files.ts';
import { findQueue } from '../../../shared/runs/moved.ts';
import { nextCommand, stateName } from '../../../shared/runs/summary.ts';
import { plural } from '../../../shared/text.ts';
import type { Connection } from '../../connection/client.ts';

/** For a checkout with no live goal, whose user probably meant a run. Undefined if no run is open. */
export function awaitingRunsAdvice({ paths, env }: Pick<Connection, 'paths' | 'env'>): string | undefined {
  const queue = findQueue(paths.root, env);
  const runs = (queue ? readRuns(queue).runs : []).filter(({ removed_at }) => !removed_at);
  const [run, ...others] = runs.filter(({ state }) => state === 'ready' || state === 'needs_you');
  if (!run) {
    const open = runs.filter(({ merged_at, worktree, checkout }) => worktree && !merged_at && checkout === paths.root);
    return open.length > 0
      ? `This repository has ${plural(open.length, 'run')}. See \`goalctl runs\`, or add --run RUN to this command.`
      : undefined;
  }
  if (others.length > 0) return `${others.length + 1} runs await you. \`goalctl runs\` gives the command for each.`;
  const state = `${run.state === 'ready' ? 'is ' : ''}${stateName(run)}`;
  return `The run ${run.id} ${state}. Type \`${nextCommand(run)}\`, or see \`goalctl runs\`.`;
}
