import { call } from '../../client/connection/client.ts';
import { connectionOf } from '../../client/connection/session.ts';
import { liveStatus } from '../../client/connection/watch.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { readUserConfig } from '../../shared/project/config.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Session } from './session.ts';

/** Enough to see past the answers to `/goal` commands. */
const MESSAGES_READ = 20;

/** With the user's opt-in, makes a session's first message its own goal. It names no check, so it runs nothing. */
export async function adoptFirstMessage({ host, identity }: Session, text: string): Promise<void> {
  const connection = connectionOf(identity, 'slash');
  if (!text.trim() || !readUserConfig(connection.paths.userConfig).opencode.firstMessageIsGoal) return;
  const { id } = identity;
  const { data: earlier } = await host.client.session.messages({ path: { id }, query: { limit: MESSAGES_READ } });
  if (!earlier?.every(({ parts }) => parts.every(({ ignored }) => ignored))) return;
  // The session's own goal would take the place of the one that the user has set.
  if (isLive((await liveStatus(connection))?.goal)) return;
  const statement = clip(oneLine(text), MAX.statement);
  const brief = statement === text.trim() ? undefined : text;
  await call(connection, 'goal.set', { statement, brief, session: id, env: host.env });
}
