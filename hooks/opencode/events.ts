import { clip } from '../../shared/text.ts';
import { questionEvent } from '../question.ts';
import type { AssistantMessage, HostEvent } from './api.ts';
import { afterTurn } from './continuation.ts';
import type { Found, Sessions } from './sessions.ts';
import { toolOf } from './tool-calls.ts';

type SessionEvent = Exclude<HostEvent, { type: 'session.deleted' }>;

/** Undefined for the many events that goald has no use for. */
function sessionIdOf(event: SessionEvent): string | undefined {
  if (event.type === 'session.updated') return event.properties.info.revert && event.properties.info.id;
  if (event.type === 'message.updated') return event.properties.info.sessionID;
  if (event.type === 'message.part.updated') {
    const { part } = event.properties;
    return part.type === 'tool' && part.state.status === 'error' ? part.sessionID : undefined;
  }
  return /^(session\.(status|error|compacted)|(permission|question)\.\w+)$/.test(event.type)
    ? event.properties.sessionID
    : undefined;
}

async function onStatus({ session, subagent }: Found, id: string, isIdle: boolean): Promise<void> {
  const { turn, subagents } = session;
  if (subagent) return void (isIdle ? subagents.delete(id) : subagents.add(id));
  if (!isIdle) return turn.busy();
  if (turn.isUnderWay) return afterTurn(session, turn.idle());
  // An idle that ends nothing is an abort of the idle session. To goald, a turn lasts until its stop is answered.
  if (!session.check) return;
  await session.dropCheck();
  if (!turn.isUnderWay) await session.report({ type: 'interrupt' });
}

async function onReply({ session, subagent }: Found, message: AssistantMessage): Promise<void> {
  // A fork replays old messages under new ids, in a session that is not busy.
  if (subagent ? !session.subagents.has(message.sessionID) : !session.turn.isBusy) return;
  if (!subagent) session.turn.replied(message);
  const { input, output, reasoning, cache } = message.tokens;
  const tokens = input + output + reasoning + cache.write;
  if (message.time.completed && tokens > 0) await session.report({ type: 'usage', id: message.id, tokens });
}

const waitsForUser = ({ session }: Found, detail: string) =>
  session.report({ type: 'attention', cause: 'permission', detail: clip(detail, 300) });

export async function onEvent(sessions: Sessions, event: HostEvent): Promise<unknown> {
  if (event.type === 'session.deleted') return sessions.delete(event.properties.info);
  const id = sessionIdOf(event);
  // A session that has just been deleted cannot be found.
  const found = id && (await sessions.find(id).catch(() => undefined));
  if (!found) return;
  const { session, subagent } = found;
  switch (event.type) {
    case 'session.status':
      return onStatus(found, id, event.properties.status.type === 'idle');
    case 'session.updated':
      return session.dropCheck();
    case 'session.error':
      if (subagent || !event.properties.error) return;
      session.turn.failed(event.properties.error);
      // A prompt that failed before its turn began has no idle.
      return session.turn.isBusy || afterTurn(session, session.turn.idle());
    case 'session.compacted':
      if (subagent) return;
      session.context.compacted();
      return;
    case 'message.updated':
      return event.properties.info.role === 'assistant' && onReply(found, event.properties.info);
    case 'message.part.updated': {
      // A call that fails gets no hook of its own. One cut off by an abort is reported after its idle.
      const { part } = event.properties;
      if (part.type !== 'tool' || !session.turn.isBusy) return;
      return session.report({ type: 'tool_end', tools: [toolOf(part, part.state.input)] }, { subagent });
    }
    case 'permission.asked':
      return waitsForUser(found, `${event.properties.permission}: ${event.properties.patterns.join(', ')}`);
    case 'question.asked':
      return session.report(questionEvent(event.properties.questions));
    case 'permission.replied':
    case 'question.replied':
    case 'question.rejected':
      return session.report({ type: 'tool_end', tools: [] }, { subagent });
  }
}
