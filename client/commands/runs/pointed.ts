import { existsSync } from 'node:fs';
import { badInput, refused } from '../../../shared/errors.ts';
import { RUN } from '../../../shared/project/environment.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { isDone, isParked, type Run } from '../../../shared/runs/run.ts';
import type { Connection } from '../../connection/client.ts';
import { readStatus } from '../../connection/status.ts';
import { callRunner, type RunnerPlace } from '../../runner/connection.ts';
import { standingOf } from '../../runner/next-step.ts';
import type { Command } from '../command.ts';
import { placeOf, runNamed } from './place.ts';

/** The run, if it has a goal that can be reached. */
export function runWithGoal(place: RunnerPlace, name: string): Run {
  const run = runNamed(place, name);
  const { id, root, goal_id } = run;
  if (!goal_id) throw refused(`${id} has no goal yet: ${run.reason.replace(/\.$/, '')}. See \`goalctl runs\`.`);
  if (run.removed_at || !existsSync(root)) {
    throw refused(
      `The worktree of ${id} is gone. \`goalctl history ${goal_id}\` shows what happened there, and \`goalctl receipt ${goal_id}\` the proof.`,
    );
  }
  return run;
}

/** For after a call to the run's daemon. `signIn` is for a runner that has none. Says whether the run carries on. */
export async function tellRunner(place: RunnerPlace, run: Run, daemon: Connection, signIn: Env | undefined) {
  if (!isParked(run) || isDone(run) || daemon.env[RUN]) return false;
  const { goal } = await readStatus(daemon);
  if (standingOf(goal ?? undefined) === run.parked_on) return false;
  // After a restart of the machine, no runner is there to see the change.
  await callRunner(place, 'notice', { id: run.id, env: signIn });
  return goal?.status === 'active';
}

/** For `--run RUN`: where the run's goal is, and what must follow a command that was given there. */
export function pointAtRun(here: Pick<Connection, 'paths' | 'env'>, command: Command, name: string) {
  if (/^(runs?|set|import|propose|init|uninstall)\b/.test(command.name)) {
    throw badInput(`--run points a command at a run's goal, and \`${command.name}\` is not about one. Leave it out.`);
  }
  const place = placeOf(here);
  const run = runWithGoal(place, name);
  const { id, root } = run;

  /** Gives a line for the user, if the command has moved the run. */
  async function afterCommand(connection: Connection): Promise<string | undefined> {
    const carriesOn = await tellRunner(place, run, connection, place.env);
    return carriesOn ? `${id} carries on. \`goalctl runs --watch\` follows it.` : undefined;
  }

  return { id, root, afterCommand };
}
