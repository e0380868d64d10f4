import { badInput, refused } from '../../../shared/errors.ts';
import { RUN, UNDER_CHECK } from '../../../shared/project/environment.ts';
import { findRun, readRuns } from '../../../shared/runs/files.ts';
import { findQueue } from '../../../shared/runs/moved.ts';
import type { Connection } from '../../connection/client.ts';
import type { RunnerPlace } from '../../runner/connection.ts';
import { requireUser } from '../../setup/agent-guard.ts';
import type { Context } from '../command.ts';

export function placeOf({ paths, env }: Pick<Connection, 'paths' | 'env'>): RunnerPlace {
  const queue = findQueue(paths.root, env);
  if (queue) return { queue, env };
  throw badInput(
    `${paths.root} is not in a git repository, and runs need one. Run \`git init\`, and commit your files.`,
  );
}

/** For a command that starts, stops or merges runs, which no agent may. */
export async function placeOfUser({ connection }: Context): Promise<RunnerPlace> {
  const { env, paths } = connection;
  if (env[RUN] || env[UNDER_CHECK] === paths.root) {
    throw refused(
      'Only the user can start, stop or merge runs. You can keep working, or ask for them with: goalctl block "why"',
    );
  }
  await requireUser(connection);
  return placeOf(connection);
}

export const runNamed = ({ queue }: RunnerPlace, name = '') => findRun(readRuns(queue).runs, name);
