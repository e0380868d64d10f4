import { existsSync, readdirSync } from 'node:fs';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Env } from '../../shared/project/paths.ts';
import { readRuns } from '../../shared/runs/files.ts';
import { queuePaths, queuesHome } from '../../shared/runs/paths.ts';
import { isParked, type Run } from '../../shared/runs/run.ts';
import { withoutRunner } from '../../shared/runs/summary.ts';
import { askRunner } from '../runner/connection.ts';
import { standingOf } from '../runner/next-step.ts';

async function hasRunner(checkout: string, env: Env): Promise<boolean> {
  const queue = existsSync(checkout) && queuePaths(checkout, env);
  return !!queue && !!(await askRunner({ queue, env }, 'follow', { after: -1 }).catch(() => undefined));
}

/** The runs of all the user's repositories, less those that are merged or removed. */
export async function allRuns(env: Env): Promise<Run[]> {
  const home = queuesHome(env);
  const queues = (existsSync(home) ? readdirSync(home) : []).map(async (name) => {
    const { runs } = readRuns({ runs: `${home}/${name}` });
    const open = runs.filter((run) => !run.merged_at && !run.removed_at && existsSync(run.checkout));
    return open[0] && (await hasRunner(open[0].checkout, env)) ? open : open.map(withoutRunner);
  });
  return (await Promise.all(queues)).flat();
}

/** Whether the run of an active goal goes on. The phone holds no sign-in, so it cannot start a runner. */
export async function runAdvice(goal: Goal, { id, checkout }: NonNullable<Goal['run']>, env: Env): Promise<string> {
  const queue = queuePaths(checkout, env);
  const run = queue && readRuns(queue).runs.find((each) => each.id === id);
  const goesOn = run && (!isParked(run) || run.parked_on !== standingOf(goal)) && (await hasRunner(checkout, env));
  return goesOn
    ? 'The run carries on by itself.'
    : `The run goes on once you type goalctl runs resume ${id} in a terminal.`;
}
