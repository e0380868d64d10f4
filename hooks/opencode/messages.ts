import { call } from '../../client/connection/client.ts';
import { connectionOf } from '../../client/connection/session.ts';
import { liveStatus } from '../../client/connection/watch.ts';
import { messageOf } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import { PROMPT_CHARS } from '../../shared/rpc/protocol.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { runTyped } from '../adapter.ts';
import type { Part, UserMessage } from './api.ts';
import { append, forModel, forUser, isFor } from './parts.ts';
import { toast } from './screen.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';

/** Enough to see past the answers to `/goal` commands. */
const MESSAGES_READ = 20;

/** With the user's opt-in, makes a session's first message its own goal. It names no check, so it runs nothing. */
async function adoptFirstMessage({ host, identity }: Session, text: string): Promise<void> {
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

/** Thrown at OpenCode on purpose: it is the only way to keep a command from the model, or a tool from running. */
export class Refusal extends Error {}

/** Does what the user typed after `/goal`. If that starts a turn, the message becomes its prompt. */
async function answerCommand(session: Session, command: Part): Promise<string> {
  const typed = `/goal ${command.text}`.trim();
  await session.report({
    type: 'prompt',
    human: true,
    headless: session.isHeadless,
    text: typed.slice(0, PROMPT_CHARS),
  });
  const { text, prompt } = await runTyped(session.identity, command.text ?? '');
  const answer = `${typed}\n\n${text}`;
  if (prompt) {
    Object.assign(command, forUser(answer));
    return prompt;
  }
  session.keep(answer);
  if (session.turn.isUnderWay || session.host.isOneShot) await toast(session.host, text);
  await session.write();
  throw new Refusal('goald has answered /goal, and the model has nothing to do.');
}

/** Every new message: the user's, a command's, a subagent's, and goald's own. */
export async function onMessage(sessions: Sessions, message: UserMessage, parts: Part[]): Promise<void> {
  const { session, subagent } = await sessions.find(message.sessionID);
  const command = parts.find(isFor('command'));
  if ((subagent && !command) || (parts.length > 0 && parts.every(isFor('own')))) return;
  const { isCommandDue } = session;
  session.isCommandDue = false;
  if (!subagent) session.lastMessage = message;
  const prompt = command && (await answerCommand(session, command));

  const human = !command && parts.some(({ synthetic }) => !synthetic);
  const text = command ? '' : parts.flatMap((part) => (part.synthetic ? [] : (part.text ?? []))).join('\n');
  session.turn.prompted(message.time.created);
  session.wasHeld = false;
  await session.dropCheck();
  if (human && !isCommandDue && !session.isStarted && message.agent !== 'plan') {
    await adoptFirstMessage(session, text).catch((error) =>
      session.notify({ kind: 'fault', text: `goald could not make this message the goal: ${messageOf(error)}` }),
    );
  }
  await sessions.start(session);
  await session.report({ type: 'prompt', human, headless: session.isHeadless, text: text.slice(0, PROMPT_CHARS) });
  sessions.watchAlarms(session);
  const context = await session.context.take();
  // A command's prompt says all that the model needs.
  if (prompt || context) append(message, parts, forModel(prompt || context));
}
