import { existsSync } from 'node:fs';
import { isGoalError } from '../../shared/errors.ts';
import { isWorker } from '../../shared/goal/queries.ts';
import { progressText, termsText } from '../../shared/goal/wording/briefing.ts';
import type { Result } from '../../shared/rpc/methods.ts';
import { BRIEF_SILENCE_MS, type Connection, call } from './client.ts';
import { statusFromFiles } from './status.ts';

/** `terms` is for the system prompt. `standing` is the goal's progress, for the end of the conversation. */
export type ModelContext = Omit<Result<'goal.describe'>, 'text'>;

/** What a host tells its model about the goal. With no goal it starts no daemon, and with no daemon it reads the files. */
export async function readModelContext(connection: Connection): Promise<ModelContext> {
  if (!existsSync(connection.paths.live)) return { terms: null, standing: null };
  try {
    return await call(connection, 'goal.describe', {}, { repeatable: true, silenceMs: BRIEF_SILENCE_MS });
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    const { goal } = await statusFromFiles(connection);
    if (goal?.status !== 'active') return { terms: null, standing: null };
    const { session = '' } = connection.caller;
    const isHeld = isWorker(goal, session);
    return { terms: termsText(goal, isHeld), standing: isHeld ? progressText(goal, session) : null };
  }
}
