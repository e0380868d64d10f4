import { refused } from '../../shared/errors.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { guarded } from '../../shared/goal/wording/refusals.ts';
import { RUN } from '../../shared/project/environment.ts';
import type { Connection } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';

/** Setup changes files with no daemon to ask, so it keeps the agent out of a live goal's hooks by itself. */
export async function requireUser(connection: Connection): Promise<void> {
  const { via, host, session, pid } = connection.caller;
  if (connection.env[RUN]) throw refused(guarded("goald's setup"));
  if (via !== 'tool' && !host) return;
  const { goal, session_goals, sessions } = await readStatus(connection);
  const isKnown = sessions.some(
    (each) => each.heard && !each.ended && each.host === host && (!session || each.id === session || each.pid === pid),
  );
  if ((via === 'tool' || isKnown) && [goal, ...session_goals].some(isLive)) throw refused(guarded("goald's setup"));
}
