import { isGoalError, refused } from '../../shared/errors.ts';
import { userOnly } from '../../shared/goal/wording/refusals.ts';
import type { Connection } from '../connection/client.ts';
import { requireUser } from '../setup/agent-guard.ts';

/**
 * Where nobody can be asked, the user is told which flag to add.
 * No flag would help the agent, who gets the way out.
 */
export async function cannotAsk(connection: Connection, verb: string, advice: string): Promise<never> {
  await requireUser(connection).catch((error) => {
    throw isGoalError(error) && error.kind === 'refused' ? refused(userOnly(verb)) : error;
  });
  throw refused(advice);
}
