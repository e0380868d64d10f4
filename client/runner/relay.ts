import { isGoalError, messageOf } from '../../shared/errors.ts';
import { findRoot, projectPaths } from '../../shared/project/paths.ts';
import type { RelayedCall } from '../../shared/runs/relayed-call.ts';
import { placeOf } from '../commands/runs/place.ts';
import { runWithGoal, tellRunner } from '../commands/runs/pointed.ts';
import { type Connection, call } from '../connection/client.ts';
import { readAll, writeAll } from '../stdio.ts';

// goald-relay makes one call to a run's daemon for the dashboard, as `--run` does for a terminal.

async function relay({ run: id, method, params }: RelayedCall): Promise<unknown> {
  const { env } = process;
  const place = placeOf({ paths: projectPaths(findRoot(process.cwd()), env), env });
  const run = runWithGoal(place, id);
  const daemon: Connection = { paths: projectPaths(run.root, env), env, caller: { via: 'dashboard', cwd: run.root } };
  // The runner stops a run's daemon when it parks the run.
  const repeatable = method === 'goal.diff' || method === 'goal.review';
  const result = await call(daemon, method, params as never, { repeatable });
  // This environment has no sign-in, so the runner is not given it.
  await tellRunner(place, run, daemon, undefined);
  return result;
}

relay(JSON.parse(readAll(0).toString()))
  .catch((error) => ({ error: { kind: isGoalError(error) ? error.kind : 'refused', message: messageOf(error) } }))
  .then((answer) => {
    writeAll(1, JSON.stringify(answer));
    process.exit();
  });
