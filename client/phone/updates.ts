import type { CallbackQuery, Message as Incoming, Update } from 'grammy/types';
import { messageOf } from '../../shared/errors.ts';
import type { Env } from '../../shared/project/paths.ts';
import { press, reply } from './actions.ts';
import type { Chat } from './chat.ts';
import type { Button, Message } from './messages.ts';
import { overview } from './overview.ts';

export const HELP =
  "goald's notices come here. Reply to one to answer its goal, or use its buttons. /status lists your projects and runs.";
const NO_REPLY = 'That message takes no reply, so nothing was done. Use its buttons, or open the goal from /status.';
const USED = 'That button has been used, or is too old. /status shows how things stand.';

const say = (text: string): Message => ({ text, buttons: [] });

/** In a private chat, the user's id is the chat's. */
export function isFromChat({ message, callback_query: pressed }: Update, chat: number): boolean {
  const place = (message ?? pressed?.message)?.chat;
  return place?.type === 'private' && place.id === chat && (message ?? pressed)?.from?.id === chat;
}

/** After a button that changes the goal, the message's others are about a state that is over. */
const usedUpBy = (button: Button, all: Button[]): Button[] =>
  /^(show|silence|ask_reason)$/.test(button.action.name) ? [button] : all.filter(({ action }) => 'shown' in action);

async function onPress(chat: Chat, { id, data, message }: CallbackQuery, env: Env): Promise<Message | undefined> {
  const buttons = (message && chat.offerOf(message.message_id)?.buttons) ?? [];
  const button = buttons.find((each, place) => String(place) === data && !each.is_used);
  void chat.acknowledge(id, button ? undefined : USED);
  if (!message || !button) return undefined;
  // A press that fails leaves its button, so that it can be tried again.
  const outcome = await press(button.action, env);
  await chat.useUp(message.message_id, usedUpBy(button, buttons));
  return outcome;
}

async function onMessage(chat: Chat, { text, reply_to_message: repliedTo }: Incoming, env: Env): Promise<Message> {
  if (text === undefined) return say('goald reads only text, so nothing was done.');
  if (/^\/status(@\w+)?$/i.test(text.trim())) return overview(env);
  if (!repliedTo) return say(HELP);
  const offer = chat.offerOf(repliedTo.message_id);
  if (!offer?.reply) return say(NO_REPLY);
  const outcome = await reply(offer.reply, text, env);
  await chat.useUp(
    repliedTo.message_id,
    offer.buttons.filter(({ action }) => 'shown' in action),
  );
  return outcome;
}

/** Does what the paired user asks. Gives the message that says what came of it, if one is due. */
export async function handleUpdate(chat: Chat, { message, callback_query }: Update, env: Env) {
  try {
    return callback_query ? await onPress(chat, callback_query, env) : message && (await onMessage(chat, message, env));
  } catch (error) {
    return say(`That failed. ${messageOf(error)}`);
  }
}
